"""The MMOIST table: two labs, the journals, and a hand."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from arena.tabletop.pieces import Face, button, card, chip, joined, kept, macros, recap
from arena.tabletop.scene import Offers, Option, Scene, capital
from engine.game import Game
from engine.mmoist.cards import GOAL, SUBMISSION_FEE
from engine.mmoist.guide import LabGuide
from engine.mmoist.view import Card, Lab, Odds, Reaction, Staff, Table
from engine.state import State
from engine.words import count

FIELD_ICONS = {
    "physics": "atom",
    "chemistry": "flask",
    "biology": "leaf",
    "maths": "sigma",
    "computer science": "code",
    "crackpot science": "saucer",
}
KIND_LOOKS = {
    "conference": ("talk", "amber"),
    "grant": ("bank", "teal"),
    "attack": ("bolt", "wine"),
    "reaction": ("shield", "purple"),
}
QUESTIONS = {
    "main": "Play cards, then end your turn.",
    "payroll": "Pay your staff, or pick someone to let go.",
    "hand limit": "Your hand is too full. Pick a card to discard.",
}
HIDDEN = Face("Face-down reaction", "", "Only its price is known.", "shield", "purple")


class LabPanel(NamedTuple):
    name: str
    lab: Lab
    is_active: bool
    is_mine: bool
    staff: Markup
    others: Markup
    """Its reactions and perks, and the cards that its hand is known to hold."""


def open_table(state: State) -> Table:
    table: Table = state.game.table(state, 0)
    other: Table = state.game.table(state, 1)
    return replace(table, opponent=other.me, odds=(other if table.active else table).odds)


@lru_cache(maxsize=32)
def faces_of(game: Game) -> dict[str, Face]:
    guide, faces = game.guide, {}
    assert isinstance(guide, LabGuide)
    for name, shown in guide.faces.items():
        rules = guide.cards_by_name[name]
        if shown.kind == "staff":
            title, kind = rules.rank, f"{rules.field} staff"
            icon, colour = FIELD_ICONS.get(rules.field, "person"), rules.colour
        else:
            title, kind, (icon, colour) = name, shown.kind, KIND_LOOKS[shown.kind]
        coin = f"{shown.bp}{'+' * rules.is_bid}" if shown.bp else ""
        faces[name] = Face(title, kind, shown.text, icon, colour, coin, str(shown.ap or ""))
    return faces


def board(scene: Scene) -> Markup:
    table: Table = scene.table
    offers, near = Offers(scene), scene.seat or 0
    far_lab = lab_panel(scene, 1 - near, table.opponent, offers)
    near_lab = lab_panel(scene, near, table.me, offers)
    hand = [hand_card(scene, each, offers) for each in table.me.hand]
    question = ""
    if offers.view:
        question = scene.game.guide.question(offers.view)
        if table.step != "payroll" or offers.moves[0].kind == "pay":
            question = QUESTIONS.get(table.step, question)
    html: Markup = macros("mmoist.html").board(
        scene,
        lab_html(far_lab),
        lab_html(near_lab),
        headline(scene),
        question,
        joined(hand),
        joined(actions(offers)),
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


def lab_html(panel: LabPanel) -> Markup:
    html: Markup = macros("mmoist.html").lab(*panel, GOAL)
    return html


def lab_panel(scene: Scene, seat: int, lab: Lab, offers: Offers) -> LabPanel:
    faces, is_mine = faces_of(scene.game), seat == scene.seat
    kind = "fire" if is_mine else "target"
    staff = []
    for member in lab.staff:
        notation = f"{kind} {member.name}{condition(member)}"
        moves = [move for move in offers.on(member.name, kind) if move.text == notation]
        staff.append(staff_chip(faces[member.name], member, offers.place_bare(moves)))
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
    return LabPanel(scene.name(seat), lab, is_active, is_mine, joined(staff), joined(others))


def condition(member: Staff) -> str:
    """Return how a move's notation tells this person from healthy colleagues."""
    words = ["ill"] * member.is_ill + ["distracted"] * member.is_distracted
    return f" ({', '.join(words)})" if words else ""


@kept
def staff_chip(face: Face, member: Staff, options: tuple[Option, ...]) -> Markup:
    spells = {
        "Ill for": member.turns_ill,
        "Distracted for": member.turns_distracted,
        "Stays for": member.turns_to_stay,
    }
    more = "".join(f" {words} {count(turns, 'turn')}." for words, turns in spells.items() if turns)
    shown = face._replace(coin="", work=str(member.ap), text=face.text + more)
    is_hurt = member.is_ill or member.is_distracted
    return chip(shown, face.title + condition(member), "hurt" if is_hurt else "", options)


def reaction_chip(face: Face | None, reaction: Reaction) -> Markup:
    price = {"coin": str(reaction.bp or ""), "work": str(reaction.ap or "")}
    if face is None:
        return chip(HIDDEN._replace(**price), "", "back")
    return chip(face._replace(**price), face.title)


def hand_card(scene: Scene, held: Card, offers: Offers) -> Markup:
    guide, face, me = scene.game.guide, faces_of(scene.game)[held.name], scene.table.me
    assert isinstance(guide, LabGuide)
    if held.ap:
        face = face._replace(work=str(guide.ap_cost(me, held.name)))
    options = offers.place_bare(offers.on(held.name, "hire", "play", "set", "discard"))
    note = ""
    if offers.view and scene.table.step == "main":
        left = me.bp - held.bp + guide.cards_by_name[held.name].gain_bp
        if not options:
            note = capital(guide.hindrance(offers.view, held.name).removeprefix("it "))
        elif held.bp and left < SUBMISSION_FEE:
            note = "Leaves no BP for a paper"
    elif options:
        note = "Discard"
    return card(face, options, note)


def actions(offers: Offers) -> list[Markup]:
    """Return the buttons, with the one that usually ends the step last, and standing out."""
    options = list(offers.place(offers.rest()))
    kinds = ("End turn and submit", "End turn", "Pay wages", "Submit a paper", "Draw new cards")
    usual = [each._replace(is_default=True) for each in options if each.label in kinds]
    others = [each._replace(is_default=False) for each in options if each.label not in kinds]
    return [button(each) for each in (*others, *usual)]


@kept
def journals(odds: tuple[Odds, ...], is_own: bool) -> Markup:
    html: Markup = macros("mmoist.html").journals(odds, is_own, any(each.chance for each in odds))
    return html
