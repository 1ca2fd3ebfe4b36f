"""One network for many variants of a game. It reads a wider row, which they all share."""

import numpy as np

from bots.ml.network import Bytes, Network
from engine.features import Features


def widened(rows: Bytes, features: Features) -> Bytes:
    """Return a variant's rows as a shared network reads them."""
    places, rest = features.shared_layout()
    wide = np.tile(np.frombuffer(rest, np.uint8), (len(rows), 1))
    wide[:, places] = rows
    return wide


def narrowed(shared: Network, features: Features) -> Network:
    """Return the network that gives the same values from a variant's own rows."""
    places, rest = features.shared_layout()
    (first, *weights) = shared.weights
    (bias, *biases) = shared.biases
    constant = np.frombuffer(rest, np.uint8).astype(np.float32) @ first
    return Network((first[places], *weights), (bias + constant, *biases))
