"""A game as pages to print and cut: its rules, its cards with their backs, and its tokens."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from arena.html.tabletop.art import drawings, outlined
from arena.html.tabletop.pieces import TEMPLATES, Face
from arena.html.tabletop.type_size import type_size
from arena.html.tabletop.viewer import inlined
from arena.requests.play import Paper
from engine.catalog import departures, variant
from engine.errors import UsageError
from engine.game import Chapter, Game

CARDS_A_PAGE = 9


class Back(NamedTuple):
    """The back of a card, which names the pile that it belongs to."""

    title: str
    icon: str
    colour: str


class PrintedCard(NamedTuple):
    """A kind of card on paper."""

    face: Face
    copies: int
    back: Back


class PrintedToken(NamedTuple):
    label: str
    icon: str
    colour: str
    copies: int


class Track(NamedTuple):
    """Numbered squares, on which a token keeps count."""

    title: str
    highest: int


class Kit(NamedTuple):
    """All that is printed but the cards."""

    tokens: Sequence[PrintedToken]
    tracks: Sequence[Track]
    """For each of two players, or none."""
    rules: Sequence[Chapter]
    """For the first page of rules."""
    reference: Chapter
    """For the second page of rules."""


class PrintKit(Protocol):
    """The module that a game's `Parts.print_kit` names. A `print.css` beside it joins ours."""

    @property
    def ALSO_NEEDS(self) -> str:
        """Anything that players must find for themselves."""

    def cards(self, game: Any) -> dict[str, PrintedCard]:
        """Return the cards, by their names in `Playtest.stock`."""

    def kit(self, game: Any) -> Kit: ...


def print_kit(game: Game) -> PrintKit:
    if game.parts.print_kit is None:
        raise UsageError(f"{game.title} has no cards to print.")
    return import_module(game.parts.print_kit)


def printed_cards(game: Game) -> dict[str, PrintedCard]:
    return print_kit(game).cards(game) if game.parts.print_kit else {}


def print_and_play(game: Game, paper: Paper, saves_ink: bool, styles: str = "") -> str:
    """Return the pages as HTML, which holds its own style sheets unless `styles` says where."""
    cards = [card for card in printed_cards(game).values() for _ in range(card.copies)]
    held = drawings((card.face.art for card in cards), game)
    return TEMPLATES.get_template("print.html").render(
        game=game,
        rules=variant(game.setup),
        departures=departures(game.setup),
        kit=print_kit(game).kit(game),
        pages=[cards[at : at + CARDS_A_PAGE] for at in range(0, len(cards), CARDS_A_PAGE)],
        held_drawings=outlined(held) if saves_ink else held,
        type_size=cache(type_size),
        paper=paper,
        saves_ink=saves_ink,
        styles=styles,
        inlined=inlined,
    )
