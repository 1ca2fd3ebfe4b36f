"""Fits a network with scikit-learn, a batch at a time."""

import warnings

import numpy as np
from sklearn.neural_network import MLPRegressor

from bots.ml.network import Bytes, Floats, Network
from engine.features import ONE

HIDDEN = (128, 32)
ROWS_A_STEP = 256
# The learning rate falls from one to the other.
FASTEST = 1e-3
SLOWEST = 3e-5
MEMORY = 0.95  # of the running mean of the weights, which is steadier than the latest


class Learner:
    """The regressor sees centred features in units of 1; its networks take the bare bytes."""

    def __init__(
        self,
        width: int,
        seed: int,
        start: Network | None,
        hidden: tuple[int, ...] = HIDDEN,
        gives_log_odds: bool = False,
    ) -> None:
        """With `gives_log_odds`, its targets are chances, and its networks give their log odds."""
        hidden = hidden if start is None else tuple(map(len, start.biases[:-1]))
        self._regressor = regressor = MLPRegressor(
            hidden_layer_sizes=hidden,
            batch_size=ROWS_A_STEP,
            alpha=1e-5,
            random_state=np.random.RandomState(seed % 2**32),
        )
        # It has no weights until it has been fitted once.
        nothing = np.zeros((ROWS_A_STEP, width), np.float32)
        regressor.partial_fit(nothing, nothing[:, 0])
        regressor.coefs_[-1] *= 0.1
        if gives_log_odds:
            regressor.out_activation_ = "logistic"
        if start is not None:
            given = (start.weights[0] * ONE, *start.weights[1:], *start.biases)
            for own, array in zip(regressor.coefs_ + regressor.intercepts_, given, strict=True):
                own[...] = array
        self._centre = nothing[0]
        self.mean = self.latest()

    def latest(self) -> Network:
        (first, *weights) = self._regressor.coefs_
        (bias, *biases) = self._regressor.intercepts_
        return Network(
            (first / ONE, *(each.copy() for each in weights)),
            (bias - self._centre @ first, *(each.copy() for each in biases)),
        )

    def learn(self, rows: Bytes, targets: Floats, share_done: float) -> None:
        regressor = self._regressor
        features = rows.astype(np.float32) / ONE
        # Moving the centre must not change what the network says.
        centre = features.mean(axis=0)
        regressor.intercepts_[0] += (centre - self._centre) @ regressor.coefs_[0]
        self._centre = centre
        features -= centre
        # It has no public way to change the rate once fitting has begun.
        regressor._optimizer.learning_rate_init = FASTEST + (SLOWEST - FASTEST) * share_done
        regressor.batch_size = min(ROWS_A_STEP, len(rows))
        with warnings.catch_warnings():
            # It swallows Ctrl-C, and only warns of it.
            warnings.filterwarnings("error", "Training interrupted")
            try:
                regressor.partial_fit(features, targets)
            except UserWarning:
                raise KeyboardInterrupt from None
        latest = self.latest()
        self.mean = Network(
            blend(self.mean.weights, latest.weights), blend(self.mean.biases, latest.biases)
        )


def blend(old: tuple[Floats, ...], new: tuple[Floats, ...]) -> tuple[Floats, ...]:
    return tuple(MEMORY * a + (1 - MEMORY) * b for a, b in zip(old, new, strict=True))
