"""Finds where chance acted in a game, and writes down what else might have come of it.

It is compiled, since one game makes hundreds of positions.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import nan
from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64, u64

from engine.chance import OtherLuck, branch
from engine.features import NO_MOVE, Features, Rows
from engine.game import Game
from engine.move import Move
from engine.state import NOBODY, State


@final
class Outcomes:
    """What chance made of a game, and other ways that it could have fallen at each step."""

    def __init__(self, seed: u64, ways: i64) -> None:
        """`ways` is how many other shuffles are tried at a step: a prime number."""
        self.seed: u64 = seed
        self.ways: i64 = ways
        self.weights: list[float] = []
        """For each state so far. Its value times this, summed over them all, is the luck."""

    def states(self, game: Game, deal: int, moves: Sequence[Move]) -> Iterator[State]:
        """Each must be valued before the next is asked for."""
        state = game.deal(deal)
        self.weights.append(1.0)
        yield state
        for way in range(self.ways):
            self.weights.append(-1 / float(self.ways))
            yield game.deal(branch(branch(self.seed, 0), way))
        chance_events = game.chance_events
        chances: i64 = 0
        before = state.copy()  # which follows a move behind
        before.is_logging = False
        for move in moves:
            mark = state.event_count
            state.play(move)
            if state.has_logged(chance_events, mark):
                self.weights.append(1.0)
                yield state
                chances += 1
                ways = i64(1) if state.has_logged(game.roll_events, mark) else self.ways
                yield from self._others(before, move.id, branch(self.seed, chances), ways)
            before.apply(move.id)

    def _others(self, before: State, move: i64, seed: u64, ways: i64) -> list[State]:
        others: list[State] = []
        for way in range(ways):
            misses: i64 = 0
            while True:
                luck = OtherLuck(seed, way, ways, misses)
                other = before.copy()
                other.is_logging = False
                other.reshuffle(luck)
                other.apply(move)
                others.append(other)
                self.weights.append(-luck.weight / float(ways))
                if not luck.has_hit:
                    break
                misses += 1
        return others


def final_value(end: State) -> float:
    """Return a finished game's worth to a duel's first seat, or to a group."""
    return sum(end.scores()) / float(end.players) if end.game.is_cooperative else end.score(0)


@final
class PositionRows:
    """Each position as every seat's features in turn, from the seat to move on."""

    def __init__(self, features: Features, states: Iterable[State]) -> None:
        self.rows = Rows()
        self.movers = vec[i64]()
        self.results = vec[float]()
        """Of finished games, and otherwise NaN."""
        for state in states:
            mover = state.to_move
            players = state.players
            self.movers = append(self.movers, mover)
            self.results = append(self.results, final_value(state) if mover == NOBODY else nan)
            self.rows.reserve(features.width * players)
            for step in range(players):
                features.write(state, (mover + step) % players, NO_MOVE, self.rows)
