"""Hints and reviews as plain values, which a worker process can work out and send back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from arena.service.tournaments.luck import luck_by_seat
from bots.appraisal import advise
from engine.game import Game
from engine.view import PackedView
from tournaments.analysis.review import review
from tournaments.record import Record
from tournaments.referee.session import HINT_GUESSES

HINTS = 3
REVIEW_GUESSES = 60


@dataclass(frozen=True)
class Hint:
    move: int
    """The move's id."""
    chance: float
    reason: str


@dataclass(frozen=True)
class Mistake:
    decision: int
    """Its place among the seat's decisions, from 0."""
    move_number: int
    played: str
    better: str
    reason: str
    chance: float
    chance_lost: float


@dataclass(frozen=True)
class SeatReview:
    chances: list[float]
    chances_by_luck_alone: list[float]
    play: float
    luck: float
    mistakes: list[Mistake]
    """The costliest first."""
    game_luck: float | None
    """What the cards and the rolls alone added to the seat's score."""


def hints(game: Game, packed: tuple[Any, ...], names: Sequence[str]) -> list[Hint]:
    """Return the best moves in a packed view, best first, each with what speaks for it."""
    view, guide = PackedView(game, *packed), game.guide
    return [
        Hint(each.move.id, each.chance, guide.reason(view, each.move, names))
        for each in advise(view, HINT_GUESSES)[:HINTS]
    ]


def review_seat(record: Record, seat: int, names: Sequence[str]) -> SeatReview:
    found, guide = review(record, seat, REVIEW_GUESSES), record.game.guide
    mistakes = [
        Mistake(
            place,
            each.number,
            guide.label(each.view, each.played, names),
            guide.label(each.view, each.better, names),
            guide.reason(each.view, each.better, names),
            each.chance,
            each.chance_lost,
        )
        for place, each in enumerate(found.decisions)
        if each.better
    ]
    mistakes.sort(key=lambda each: -each.chance_lost)
    lucks = luck_by_seat(record)
    curves = found.chances, found.chances_by_luck_alone
    return SeatReview(*curves, found.play, found.luck, mistakes, lucks[seat] if lucks else None)
