"""The MMOIST table: two labs, the journals, and a hand."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from arena.games.mmoist.faces import UNITS, faces_of
from arena.html.tabletop.pieces import (
    MOST_CACHED,
    NO_OPTIONS,
    Face,
    button,
    card,
    chip,
    joined,
    load_macros,
    recap,
)
from arena.html.tabletop.scene import BoardOption, Offers, Scene
from engine.mmoist.cards import GOAL
from engine.mmoist.guide import PLAYS_A_CARD, LabGuide
from engine.mmoist.view import Card, Lab, Odds, Reaction, Staff, Table
from engine.state import State
from engine.words import capital, count

BLURB = (
    "A duel between two labs. Hire staff, win grants, spoil your rival's plans, and be first to "
    "30 Impact Factor."
)
FAN = (("blue", "atom"), ("amber", "talk"), ("wine", "bolt"), ("purple", "shield"))
TEMPLATE = Path(__file__).with_name("board.html")
ENDS_A_STEP = ("done", "pay", "submit", "draw")  # kinds of move
QUESTIONS = {
    "payroll": "Pay your staff, or pick someone to let go.",
    "hand limit": "Your hand is too full. Pick a card to discard.",
}
HIDDEN = Face("Face-down reaction", "", "Only its price is known.", "shield", "purple", **UNITS)


def open_table(state: State) -> Table:
    table: Table = state.game.table(state, 0)
    other: Table = state.game.table(state, 1)
    return replace(table, opponent=other.me, odds=(other if table.active else table).odds)


def board(scene: Scene) -> Markup:
    table: Table = scene.table
    offers = Offers(scene)
    near = scene.seat or 0
    far_lab = lab_panel(scene, 1 - near, table.opponent, offers)
    near_lab = lab_panel(scene, near, table.me, offers)
    hand = [hand_card(scene, each, offers) for each in table.me.hand]
    question = ""
    if offers.view:
        question = scene.game.guide.brisk_question(offers.view)
        if table.step != "payroll" or offers.moves[0].kind == "pay":
            question = QUESTIONS.get(table.step, question)
    html: Markup = load_macros(TEMPLATE).board(
        scene,
        far_lab,
        near_lab,
        headline(scene),
        question,
        joined(hand),
        joined(actions(table, offers)),
        journals(table.odds, scene.seat is not None),
        recap(scene),
    )
    return html


def headline(scene: Scene) -> str:
    table: Table = scene.table
    if scene.mover is None:
        return "The game is over"
    lab = table.me if table.active == (scene.seat or 0) else table.opponent
    whose = "Your" if scene.is_deciding else f"{scene.names[table.active]}\u2019s"
    return f"{whose} turn {lab.turn}"


def lab_panel(scene: Scene, seat: int, lab: Lab, offers: Offers) -> Markup:
    faces = faces_of(scene.game)
    is_mine = seat == scene.seat
    kind = "fire" if is_mine else "target"
    staff = []
    for member in lab.staff:
        options = NO_OPTIONS
        if scene.table.step in ("payroll", "target"):
            moves = [m for m in offers.on(member.name, kind) if m.text == notation(kind, member)]
            options = offers.place_bare(moves)
        staff.append(staff_chip(faces[member.name], member, options))
    others = [
        chip(
            faces[each.name]._replace(coin="", work=""), f"{each.name}, {count(each.turns, 'turn')}"
        )
        for each in lab.perks
    ]
    others += [reaction_chip(faces.get(each.name or ""), each) for each in lab.reactions]
    if seat != (scene.seat or 0):
        others += [
            chip(faces[each.name], f"{faces[each.name].title}, in hand", "held")
            for each in lab.hand
        ]
    is_active = scene.mover is not None and scene.table.active == seat
    held = None if is_mine else lab.hand_size
    return joined(
        [
            lab_heading(scene.name(seat), lab.slots, held, lab.impact),
            bench(tuple(staff), tuple(others), (lab.bp, lab.ap) if is_active else None),
        ]
    )


@lru_cache(maxsize=MOST_CACHED)
def lab_heading(name: str, slots: int, held: int | None, impact: int) -> Markup:
    html: Markup = load_macros(TEMPLATE).heading(name, slots, held, impact, GOAL)
    return html


@lru_cache(maxsize=512)
def bench(
    staff: tuple[Markup, ...], others: tuple[Markup, ...], purse: tuple[int, int] | None
) -> Markup:
    """A lab's staff; its reactions, perks and known cards; and, in its turn, its BP and AP."""
    html: Markup = load_macros(TEMPLATE).bench(joined(staff), joined(others), purse)
    return html


def conditions(member: Staff) -> list[str]:
    return (["ill"] if member.is_ill else []) + (["distracted"] if member.is_distracted else [])


def notation(kind: str, member: Staff) -> str:
    """Return the text of the move that fires or targets someone."""
    troubles = conditions(member)
    return f"{kind} {member.name}" + (f" ({', '.join(troubles)})" if troubles else "")


@lru_cache(maxsize=MOST_CACHED)
def staff_chip(face: Face, member: Staff, options: tuple[BoardOption, ...]) -> Markup:
    spells = {
        "Ill for": member.turns_ill,
        "Distracted for": member.turns_distracted,
        "Stays for": member.turns_to_stay,
    }
    more = "".join(f" {words} {count(turns, 'turn')}." for words, turns in spells.items() if turns)
    shown = face._replace(coin="", work=str(member.ap), text=face.text + more)
    troubles = conditions(member)
    return chip(shown, ", ".join([face.title, *troubles]), "hurt" if troubles else "", options)


@lru_cache(maxsize=MOST_CACHED)
def reaction_chip(face: Face | None, reaction: Reaction) -> Markup:
    price = {"coin": str(reaction.bp or ""), "work": str(reaction.ap or "")}
    if face is None:
        return chip(HIDDEN._replace(**price), "", "back")
    return chip(face._replace(**price), face.title)


def hand_card(scene: Scene, held: Card, offers: Offers) -> Markup:
    guide = scene.game.guide
    face = faces_of(scene.game)[held.name]
    me = scene.table.me
    assert isinstance(guide, LabGuide)
    if held.ap:
        face = face._replace(work=str(guide.ap_cost(me, held.name)))
    options = offers.place_bare(offers.on(held.name, *PLAYS_A_CARD, "discard"))
    note = ""
    if offers.view and scene.table.step == "main":
        if not options:
            note = capital(guide.hindrance(offers.view, held.name).removeprefix("it "))
        elif held.bp and guide.leaves_no_fee(me, held.name):
            note = "Leaves no BP for a paper"
    elif options:
        note = "Discard"
    return card(face, options, note)


def actions(table: Table, offers: Offers) -> list[Markup]:
    """Return the buttons, with the one that usually ends the step last, and standing out."""
    usual = []
    others = []
    for option in offers.place(offers.rest()):
        if option.kind in ENDS_A_STEP:
            is_shortcut = option.kind == "submit" and table.step == "main"
            usual.append(option._replace(is_default=not offers.is_puzzle, is_explained=is_shortcut))
        else:
            others.append(option._replace(is_default=False))
    return [button(each) for each in (*others, *usual)]


@lru_cache(maxsize=MOST_CACHED)
def journals(odds: tuple[Odds, ...], is_own: bool) -> Markup:
    html: Markup = load_macros(TEMPLATE).journals(odds, is_own, any(each.chance for each in odds))
    return html


card_faces = faces_of
