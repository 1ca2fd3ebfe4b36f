"""A small neural network as plain arrays."""

import threading
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import LibController, ThreadpoolController

from bots.ml.game_batch import GameBatch
from engine.features import Features, Rows
from engine.move import Move
from engine.state import State
from engine.view import View

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]
SLICE = 512  # rows at a time, which stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Network:
    """From a row of features to what the seat can expect. Its hidden layers are rectified."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    chances: tuple[tuple[float, float], ...] = ()
    """Values in rising order, each with how often self-play went on to win from there."""

    def chance(self, value: float) -> float:
        values, chances = zip(*self.chances, strict=True)
        return float(np.interp(value, values, chances))

    def __call__(self, rows: Bytes, at_once: int = SLICE) -> NDArray[np.float64]:
        values = np.empty(len(rows))
        for start in range(0, len(rows), at_once):
            values[start : start + at_once] = self._forward(rows[start : start + at_once])
        return values

    def _forward(self, rows: Bytes) -> Floats:
        # For a few rows, NumPy's own overhead is most of the cost, and `dot` has the least.
        layer = rows.astype(np.float32)
        for weights, biases, zeros in self._hidden_layers:
            layer = layer.dot(weights)
            layer += biases
            np.maximum(layer, zeros, out=layer)
        values: Floats = layer.dot(self.weights[-1][:, 0])
        values += self.biases[-1]
        return values

    @cached_property
    def _hidden_layers(self) -> list[tuple[Floats, Floats, Floats]]:
        layers = zip(self.weights[:-1], self.biases, strict=False)
        return [(weights, biases, np.zeros_like(biases)) for weights, biases in layers]

    def weigh(self, view: View) -> dict[Move, float]:
        """Each legal move's value."""
        state = view.sample(0)  # features read nothing hidden, so any sample serves
        return dict(zip(view.moves, self.values_after(state, view.moves).tolist(), strict=True))

    def pick(self, state: State) -> int:
        """Return the id of the move that it values most."""
        moves = state.moves()
        best = self.values_after(state, moves).argmax() if len(moves) > 1 else 0
        return moves[best].id

    def values_after(self, state: State, moves: tuple[Move, ...]) -> Floats:
        features = state.game.features
        assert features is not None
        with ONE_THREAD:
            return self._forward(as_array(features.rows_after(state, moves), features))

    def lead(self, batch: GameBatch) -> None:
        """Choose every move, until all the batch's games have stopped."""
        while batch.ask():
            batch.answer(self(as_array(batch.rows, batch.features)).tolist())


def as_array(rows: Rows, features: Features) -> Bytes:
    data: Any = rows.data
    return np.frombuffer(data, np.uint8, rows.at).reshape(-1, features.width)


class OneThread:
    """Holds NumPy to one thread while any caller is inside, and then puts its setting back.

    Products this small only lose by more threads, and other cores have games of their own.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limited: list[tuple[LibController, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if self._callers == 0:
                for library in thread_pools():
                    if (threads := library.get_num_threads()) != 1:
                        self._limited.append((library, threads))
                        library.set_num_threads(1)
            self._callers += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._callers -= 1
            while self._callers == 0 and self._limited:
                library, threads = self._limited.pop()
                library.set_num_threads(threads)


@cache
def thread_pools() -> list[LibController]:
    return list(ThreadpoolController().lib_controllers)


ONE_THREAD = OneThread()
