"""Finds the mistakes that a bot makes again and again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tournaments.analysis.review import Decision, likely_mistakes
from tournaments.record import Record

GUESSES = 15
MOST_HABITS = 4


class GameToReview(NamedTuple):
    id: int
    record: Record
    seat: int
    names: Sequence[str]


@dataclass(frozen=True)
class Habit:
    """One kind of move, made where another was clearly better.

    The fields from `game` on describe its costliest case.
    """

    kind: str
    better_kind: str
    times: int
    games: int
    game: int
    move: int
    """Its number, from 1."""
    played: str
    better: str
    reason: str
    chance: float
    chance_lost: float


def habits_in(games: Sequence[GameToReview]) -> list[Habit]:
    """Return the kinds of mistake that come in more than one game, the costliest in all first."""
    kinds: defaultdict[tuple[str, str], list[tuple[GameToReview, Decision]]] = defaultdict(list)
    for game in games:
        for each in likely_mistakes(game.record, game.seat, GUESSES):
            assert each.better is not None
            kinds[each.played.kind, each.better.kind].append((game, each))
    recurring = [cases for cases in kinds.values() if len({game.id for game, _ in cases}) > 1]
    recurring.sort(key=lambda cases: -sum(each.loss for _, each in cases))
    return [habit_of(cases) for cases in recurring[:MOST_HABITS]]


def habit_of(cases: Sequence[tuple[GameToReview, Decision]]) -> Habit:
    game, worst = max(cases, key=lambda case: case[1].loss)
    guide = game.record.game.guide
    view = worst.view
    better = worst.better
    assert better is not None
    return Habit(
        kind=worst.played.kind,
        better_kind=better.kind,
        times=len(cases),
        games=len({each.id for each, _ in cases}),
        game=game.id,
        move=worst.number + 1,
        played=guide.label(view, worst.played, game.names),
        better=guide.label(view, better, game.names),
        reason=guide.reason(view, better, game.names),
        chance=worst.chance,
        chance_lost=worst.chance_lost,
    )
