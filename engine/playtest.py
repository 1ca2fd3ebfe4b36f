"""What a game's designers want noted about each play-test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from engine.game import Game
    from engine.state import State


@dataclass(frozen=True)
class CardType:
    """Cards that are reported on together. A game numbers its cards as it likes, from 0."""

    name: str
    kind: str
    cards: tuple[int, ...]
    is_total: bool = False
    """Whether it only adds up cards that other types have too."""


@dataclass(frozen=True)
class Breakdown:
    """A whole that each game divides into parts."""

    title: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    cards: tuple[str, ...] = ()
    """The cards or Roles that it is about."""


class Draw(NamedTuple):
    """Cards that came to a seat by pure chance: nobody knew or chose them."""

    seat: int
    cards: Sequence[int]
    pile: Sequence[int]
    """How many of each card they were drawn from."""


class Stock(NamedTuple):
    """How many of a card are in play, and all that it costs and does, in words."""

    copies: int
    text: str


class Career(NamedTuple):
    """A seat's Roles, by their place in `Playtest.roles`."""

    first: int
    last: int
    has_personal_victory: bool


@dataclass
class Sheet:
    """The notes on one finished game."""

    length: int
    margins: Sequence[float]
    """How well each seat did, more finely than by winning."""
    amounts: Mapping[str, Mapping[str, float]]
    """For each of `Playtest.breakdowns`, its parts."""
    drawn: list[tuple[int, int]] = field(default_factory=list)
    """Each seat and card that came to it, by any means."""
    draws: list[Draw] = field(default_factory=list)
    careers: Sequence[Career] = ()


class Playtest:
    """Serves any game, with no word on its cards. `arena balance` reports what it notes."""

    length_unit = "moves"
    margin_unit = "score"
    card_count = 0
    card_types: Sequence[CardType] = ()
    roles: Sequence[str] = ()

    def __init__(self) -> None:
        self.plays: dict[int, int] = {}
        """The card that a move plays, by the move's id."""
        self.breakdowns = {"endings": Breakdown("How games end", ("a win", "a draw or a loss"))}

    def observe(self, start: State, end: State, moves: int) -> Sheet:
        """From the same game as it was dealt, and as it ended so many moves later."""
        is_won = any(end.game.win(end, seat) == 1 for seat in range(end.players))
        return Sheet(
            moves, end.scores(), {"endings": {"a win" if is_won else "a draw or a loss": 1}}
        )

    def stock(self) -> dict[str, Stock]:
        """Each kind of card, by name."""
        return {}

    def proofread(self) -> list[Finding]:
        """What can be found from the cards alone."""
        return []

    def tables(self) -> list[Game]:
        """The same game for each number of players that it can seat, if that can vary."""
        return []
