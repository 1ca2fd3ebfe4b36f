"""Hints as plain values, which a worker process can work out and send back."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.appraisal import advise
from engine.game import Game
from engine.view import PackedView
from tournaments.referee.session import HINT_GUESSES

HINTS = 3


@dataclass(frozen=True)
class Hint:
    move: int
    """The move's id."""
    verdict: str
    reason: str


def hints(game: Game, packed: bytes, names: Sequence[str]) -> list[Hint]:
    """Return the best moves in a packed view, best first, each with what speaks for it."""
    view = PackedView(game, packed)
    guide = game.guide
    return [
        Hint(each.move.id, each.verdict, guide.reason(view, each.move, names))
        for each in advise(view, HINT_GUESSES)[:HINTS]
    ]
