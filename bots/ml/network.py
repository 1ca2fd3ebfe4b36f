"""A small neural network as plain arrays."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from bots.ml.game_batch import GameBatch
from engine.features import Features, Rows
from engine.move import Move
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

    def __call__(self, rows: Bytes) -> NDArray[np.float64]:
        values = np.empty(len(rows))
        for start in range(0, len(rows), SLICE):
            layer = rows[start : start + SLICE].astype(np.float32)
            for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
                layer = layer @ weights
                layer += biases
                np.maximum(layer, np.zeros_like(biases), out=layer)
            values[start : start + SLICE] = layer @ self.weights[-1][:, 0] + self.biases[-1][0]
        return values

    def weigh(self, view: View) -> dict[Move, float]:
        """Each legal move's value."""
        features = view.game.features
        assert features is not None
        state = view.sample(0)  # features read nothing hidden, so any sample serves
        rows = Rows()
        rows.reserve(features.width * len(view.moves))
        for move in view.moves:
            features.write(state, view.seat, move.id, rows)
        with ONE_THREAD:
            return dict(zip(view.moves, self(as_array(rows, features)).tolist(), strict=True))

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
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._callers == 0:
                self._limit.enter_context(thread_pools().limit(limits=1))
            self._callers += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._callers -= 1
            if self._callers == 0:
                self._limit.close()


@cache
def thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


ONE_THREAD = OneThread()
