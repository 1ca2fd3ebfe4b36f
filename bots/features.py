"""A game's features, for whatever learns it. A contest that bars `bots.ml` leaves this open."""

from engine.errors import UsageError
from engine.features import Features
from engine.game import Game


def features_of(game: Game) -> Features:
    if game.features is None:
        raise UsageError(f"{game.title} supplies no features, so no bot can learn it.")
    return game.features
