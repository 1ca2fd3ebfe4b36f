"""The MMOIST table: the race, two labs, a raised card and a hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup, escape

from arena.games.mmoist.faces import faces_of
from arena.games.mmoist.hand import own_hand, rivals_hand, staged_rethink
from arena.games.mmoist.labs import TEMPLATE, lab_panel
from arena.html.tabletop.faces import seat_faces
from arena.html.tabletop.pieces import (
    MOST_CACHED,
    Stage,
    actions,
    fill,
    layout,
    load_macros,
    macros,
    resting,
    stage,
    whole_card,
    worth_telling,
)
from arena.html.tabletop.scene import NOTHING, BoardOption, Offers, Scene
from engine.guide import Line
from engine.mmoist import coaching
from engine.mmoist.cards import GOAL
from engine.mmoist.game import Mmoist
from engine.mmoist.guide import LabGuide
from engine.mmoist.view import Odds, Table, mean_impact
from engine.state import State

BLURB = (
    "A duel between two labs. Hire staff, win grants, spoil your rival's plans, and be first to "
    "30 Impact Factor."
)
ENDS_A_STEP = ("done", "pay", "submit", "draw")  # kinds of move
SHOWS_A_CARD = ("hire", "play", "set", "react", "suffer", "fire", "turn up")  # kinds of event
QUESTIONS = {
    "payroll": "Pay your staff, or pick someone to let go.",
    "hand limit": "Your hand is too full. Pick a card to discard.",
    "target": "Pick one of your rival\u2019s staff.",
    "main": "",
}
HINTS = {"rethink": "rethink", "buy": "buy a card", "pass": "no paper"}  # by kind of move
STOP = BoardOption(
    "Stop at payroll and papers", "To let staff go, or hold a paper back.", "yes", "stop"
)
GO_ON = BoardOption(
    "Pay and submit for me", "From now on, unless there is a real choice.", "", "stop"
)
RETHINK = Stage(
    "Rethink: pick a card to discard. You draw one fewer than you discard.",
    "Discard",
    "and play nothing this turn",
)
NO_LESSON = coaching.Lesson("")

card_faces = faces_of


def open_table(state: State) -> Table:
    table: Table = state.game.table(state, 0)
    other: Table = state.game.table(state, 1)
    return replace(table, opponent=other.me, odds=(other if table.active else table).odds)


def shown_card(game: Mmoist, line: Line) -> Markup:
    if line.kind == "paper":
        return verdict(game, line.card)
    if line.kind not in SHOWS_A_CARD:
        return NOTHING
    return whole_card(faces_of(game)[line.card]) if line.card else face_down()


@lru_cache(maxsize=256)
def verdict(game: Mmoist, accepted_by: str | None) -> Markup:
    """A paper's way down the journals."""
    html: Markup = load_macros(TEMPLATE).verdict(game.box.journals, accepted_by)
    return html


@lru_cache(maxsize=1)
def face_down() -> Markup:
    html: Markup = load_macros(TEMPLATE).face_down()
    return html


def board(scene: Scene) -> Markup:
    table: Table = scene.table
    game = scene.game
    assert isinstance(game, Mmoist)
    offers = Offers(scene)
    near = scene.seat or 0
    far = 1 - near
    faces = seat_faces(scene.names, scene.seat)
    lesson = coaching.lesson(offers.view) if scene.lesson and offers.view else NO_LESSON
    told = worth_telling(scene)
    asked = question(scene, offers)
    shape = near, scene.is_replay, bool(asked), bool(lesson.text), lesson.about, GOAL
    purse, paper = beside_the_card(scene)
    return fill(
        layout(load_macros(TEMPLATE).board, *shape),
        my_score=score(scene.name(near), table.me.impact, faces[near], "me", near),
        their_score=score(scene.names[far], table.opponent.impact, faces[far], "them", far),
        my_runner=runner("me", table.me.impact, faces[near]),
        their_runner=runner("them", table.opponent.impact, faces[far]),
        headline=headline(*whose_turn(scene)),
        far_hand=rivals_hand(scene, table.opponent) if scene.is_replay else NOTHING,
        far_lab=lab_panel(scene, far, table.opponent, offers),
        news=escape(asked) or news(told, faces, near),
        lesson=escape(lesson.text),
        near_lab=lab_panel(scene, near, table.me, offers),
        purse=purse,
        resting=resting(scene, told, shown_card),
        paper=paper,
        hand=own_hand(scene, offers, lesson.card),
        buttons=buttons(scene, offers) if offers.view else scene.notice,  # for the moves left over
        journals=journals(table.odds, scene.seat is not None),
    )


def whose_turn(scene: Scene) -> tuple[str, str]:
    table: Table = scene.table
    lab = table.me if table.active == (scene.seat or 0) else table.opponent
    if scene.mover is None:
        return f"Turn {lab.turn}", "Game over"
    whose = "Your move" if scene.is_deciding else scene.names[table.active]
    return f"Turn {lab.turn}", whose


def question(scene: Scene, offers: Offers) -> str:
    if offers.view is None:
        return ""
    step = scene.table.step
    cannot_pay = step == "payroll" and offers.moves[0].kind != "pay"
    if step in QUESTIONS and not cannot_pay:
        return QUESTIONS[step]
    return scene.game.guide.question(offers.view)


@lru_cache(maxsize=MOST_CACHED)
def headline(turn: str, whose: str) -> Markup:
    html: Markup = load_macros(TEMPLATE).headline(turn, whose)
    return html


@lru_cache(maxsize=MOST_CACHED)
def score(name: str, impact: int, face: str, look: str, seat: int) -> Markup:
    html: Markup = load_macros(TEMPLATE).score(name, impact, face, look, seat, GOAL)
    return html


@lru_cache(maxsize=MOST_CACHED)
def runner(look: str, impact: int, face: str) -> Markup:
    html: Markup = macros("cards.html").runner(look, impact, GOAL, face)
    return html


def news(told: Sequence[Line], faces: Sequence[str], near: int) -> Markup:
    if not told:
        return NOTHING
    line = told[-1]
    places = layout(load_macros(TEMPLATE).news, "me" if line.seat == near else "them")
    return fill(places, face=escape(faces[line.seat]), text=escape(line.text))


def beside_the_card(scene: Scene) -> tuple[Markup, Markup]:
    """Return the purse and the paper of the lab whose turn it is."""
    table: Table = scene.table
    guide = scene.game.guide
    assert isinstance(guide, LabGuide)
    is_near = table.active == (scene.seat or 0)
    lab = table.me if is_near else table.opponent
    has_paper = lab.ap > 0 and (scene.is_replay or scene.is_deciding)
    worth = f"{mean_impact(table):.1f}" if has_paper else ""
    return (
        purse(lab.bp, lab.ap, is_near or scene.is_replay),
        paper(guide.strength(lab) if has_paper else 0, worth, lab.bp > 0),
    )


@lru_cache(maxsize=MOST_CACHED)
def purse(bp: int, ap: int, is_own: bool) -> Markup:
    html: Markup = load_macros(TEMPLATE).purse(bp, ap, is_own)
    return html


@lru_cache(maxsize=MOST_CACHED)
def paper(strength: int, worth: str, has_fee: bool) -> Markup:
    html: Markup = load_macros(TEMPLATE).paper(strength, worth, has_fee)
    return html


def buttons(scene: Scene, offers: Offers) -> Markup:
    """The one that usually ends the step is gold, and the rest are a tap away."""
    options = offers.place(offers.rest())
    main = next((each for each in options if each.kind in ENDS_A_STEP), None)
    others = [each for each in options if each is not main]
    hint = next((HINTS[each.kind] for each in reversed(others) if each.kind in HINTS), "")
    if main:
        if main.kind == "submit":
            main = main._replace(remark=f"A paper worth about {mean_impact(scene.table):.1f} IF")
        elif main.kind == "done" and not scene.is_puzzle:
            main = main._replace(remark="A paper would need 1 BP and some AP")
    if scene.stops is not None and main:
        others.append(GO_ON if scene.stops else STOP)
    ending = "End turn" if scene.table.step == "main" else ""
    if not staged_rethink(scene, offers):
        return actions(main, tuple(others), hint, ending)
    others = [each._replace(do="stage") if each.kind == "rethink" else each for each in others]
    return actions(main, tuple(others), hint, ending) + stage(RETHINK)


@lru_cache(maxsize=MOST_CACHED)
def journals(odds: tuple[Odds, ...], is_own: bool) -> Markup:
    html: Markup = load_macros(TEMPLATE).journals(odds, is_own, any(each.chance for each in odds))
    return html
