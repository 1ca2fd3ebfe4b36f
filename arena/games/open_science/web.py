"""The Open Science table: the Insights and the deck, the players, the chains, and a hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup, escape

from arena.games.open_science.chains import Chains
from arena.games.open_science.faces import faces_of
from arena.games.open_science.hand import Cards
from arena.games.open_science.seats import TEMPLATE, listed, seat_looks, seats
from arena.html.tabletop.pieces import (
    MOST_CACHED,
    Face,
    actions,
    fill,
    joined,
    layout,
    load_macros,
    resting,
    whole_card,
    worth_telling,
)
from arena.html.tabletop.scene import NOTHING, Offers, Scene
from engine.guide import Line
from engine.open_science.game import OpenScience
from engine.open_science.guide import StudyGuide
from engine.open_science.text import third_person
from engine.open_science.view import Table
from engine.state import State
from tournaments.referee.conversation import REASON, TALK

BLURB = (
    "You all win or lose together. Research ideas, publish them, and build on each other's work "
    "before the ideas run out."
)
ENDS_A_STEP = ("end", "decline")  # kinds of move
SHOWS_A_CARD = ("research", "publish", "proxy", "flip", "retract", "learn", "teach", "event")
QUESTIONS = {
    "action": "",
    "arrange": "Put the top cards in order. Pick the one to be drawn first.",
    "search": "Pick an Idea to take from the deck.",
}
ROOMY = 3  # seats that have room for their Roles
HINTS = {"ponder": "ponder", "search": "search", "look": "look", "proxy": "publish for others"}


def card_faces(game: OpenScience) -> dict[str, Face]:
    return faces_of(game.guide)


def open_table(state: State) -> Table:
    tables: list[Table] = [state.game.table(state, seat) for seat in range(state.game.players)]
    return replace(tables[0], players=tuple(each.me for each in tables), deck_top=())


def shown_card(game: OpenScience, line: Line) -> Markup:
    if line.kind not in SHOWS_A_CARD or line.card is None:
        return Markup()
    return whole_card(faces_of(game.guide)[line.card])


def board(scene: Scene) -> Markup:
    game = scene.game
    assert isinstance(game, OpenScience)
    guide = game.guide
    table: Table = scene.table
    offers = Offers(scene)
    told = worth_telling(scene)
    cards = Cards(scene, guide, offers)
    hand = cards.hand()
    choices = cards.choices()
    tools, can_use_tools = cards.tools()
    known = [
        listed(faces_of(guide)[each.id], f"In place {place}")
        for place, each in enumerate(table.deck_top, 1)
    ]
    is_spending = offers.view is not None and table.step == "action"
    purse = points(table.points, table.research_points) if is_spending else NOTHING
    about = lesson_is_about(table, offers) if scene.lesson else ""
    shape = scene.is_replay, game.players > ROOMY, bool(scene.lesson), about
    return fill(
        layout(load_macros(TEMPLATE).board, *shape, bool(choices), can_use_tools),
        progress=progress(table.insights, table.target, table.deck_size, joined(known)),
        seats=seats(scene, guide),
        bubble=bubble(scene, guide, offers, told),
        lesson=escape(scene.lesson),
        choices=choices,
        chains=Chains(scene, guide, offers).draw(),
        resting=resting(scene, told, shown_card),
        hand=hand,
        buttons=purse + buttons(table, offers) if offers.view else scene.notice,
        tools=tools,
    )


@lru_cache(maxsize=MOST_CACHED)
def progress(insights: int, target: int, deck_size: int, known: Markup) -> Markup:
    html: Markup = load_macros(TEMPLATE).progress(insights, target, deck_size, known)
    return html


@lru_cache(maxsize=MOST_CACHED)
def points(left: int, for_research: int) -> Markup:
    html: Markup = load_macros(TEMPLATE).points(left, for_research)
    return html


def bubble(scene: Scene, guide: StudyGuide, offers: Offers, told: Sequence[Line]) -> Markup:
    """What the viewer is asked; or else what a partner wants or has said; or else the news."""
    table: Table = scene.table

    def by(seat: int, text: str, look: str = "") -> Markup:
        return said(text, look, *seat_looks(scene)[seat])

    if offers.view and (question := QUESTIONS.get(table.step, guide.question(offers.view))):
        cause = f"{table.event.name}. " if table.event else ""
        return said(cause + question, "question")
    if table.event:
        is_mine = table.active == scene.seat
        text = table.event.text if is_mine else third_person(table.event.text)
        return by(table.active, f"{table.event.name}. {text}")
    for request in scene.asking:
        if request.seat != scene.seat:
            return by(request.seat, request.text, "says")
    if sayings := [line for line in told if line.kind in (REASON, TALK)]:
        return by(sayings[-1].seat, sayings[-1].text, "says chatter")
    return by(told[-1].seat, told[-1].text, "chatter") if told else said("", "chatter")


@lru_cache(maxsize=MOST_CACHED)
def said(text: str, look: str, face: str = "", colour: str = "") -> Markup:
    html: Markup = load_macros(TEMPLATE).said(text, look, face, colour)
    return html


def lesson_is_about(table: Table, offers: Offers) -> str:
    """Name the part of the table at which a beginner should look."""
    kinds = {move.kind for move in offers.moves}
    if table.step == "search" or (
        "research" in kinds and "publish" not in kinds and table.me.outputs
    ):
        return "chains"
    if table.step == "action" and not kinds & {"research", "publish"}:
        return "tools"
    return "hand" if table.step == "offer" else "seats" if table.step == "meet" else "card"


def buttons(table: Table, offers: Offers) -> Markup:
    options = offers.place(offers.rest())
    main = next((each for each in options if each.kind in ENDS_A_STEP), None)
    others = tuple([each for each in options if each is not main])
    hints = dict.fromkeys(HINTS[each.kind] for each in others if each.kind in HINTS)
    if main:
        is_wasteful = main.kind == "end" and table.points
        main = main._replace(remark="Points are not saved" if is_wasteful else "")
    return actions(
        main, others, ", ".join(list(hints)[:2]), "End" if table.step == "action" else ""
    )
