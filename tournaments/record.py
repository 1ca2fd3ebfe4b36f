"""A game as it was played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.game import Game
from engine.move import Move
from engine.state import State


@dataclass(frozen=True)
class Forfeit:
    seat: int
    reason: str
    after: int = 0
    """How many moves had been made."""

    def sentence(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} forfeits: it {self.reason}."


def score_line(names: Sequence[str], scores: Sequence[float]) -> str:
    gap = ": " if any(name[-1:].isdigit() for name in names) else " "
    return ", ".join(f"{name}{gap}{score:g}" for name, score in zip(names, scores, strict=True))


@dataclass(frozen=True)
class Record:
    """The rules, the deal and the moves: enough to play a game again. Valid after any move."""

    game: Game
    seed: int
    """What was given to `game.deal`."""
    moves: tuple[Move, ...]
    scores: tuple[float, ...]
    """One for each seat, forfeits allowed for; none while the game goes on."""
    forfeits: tuple[Forfeit, ...] = ()
    result: Mapping[str, Any] = field(default_factory=dict)
    """How the game came out, in its own terms, if it was played to the end."""
    notes: Mapping[int, str] = field(default_factory=dict, compare=False)
    """What bots remarked, by the move's place in `moves`."""
    seconds: tuple[float, ...] = field(default=(), compare=False)
    """The CPU time that each seat took."""
    decisions: tuple[int, ...] = field(default=(), compare=False)
    """How many moves each seat's bot was asked for."""
    outputs: Mapping[int, str] = field(default_factory=dict, compare=False)
    """What isolated bots printed, by seat."""
    usage: Mapping[int, Mapping[str, float]] = field(default_factory=dict, compare=False)
    """The calls, tokens, cost and failings of each seat that asked a language model."""

    @property
    def forfeit(self) -> Forfeit | None:
        return self.forfeits[0] if self.forfeits else None

    def steps(self) -> list[State]:
        """The state before each move, and after the last."""
        steps = [self.game.deal(self.seed)]
        for move in self.moves:
            steps.append(steps[-1].clone())
            steps[-1].play(move)
        return steps

    def replay(self, moves: int | None = None) -> State:
        """The state after the first `moves` moves, or after them all."""
        state = self.game.deal(self.seed)
        for move in self.moves[:moves]:
            state.play(move)
        return state
