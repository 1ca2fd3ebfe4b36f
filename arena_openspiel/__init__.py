"""OpenSpiel's turn-based games, as a plug-in: `--game openspiel:NAME`."""

from collections.abc import Sequence

from engine.family import GameFamily
from engine.game import Game


class OpenSpielGames(GameFamily):
    name = "openspiel"
    title = "OpenSpiel"
    summary = "Board and card games from OpenSpiel."

    @classmethod
    def members(cls) -> Sequence[str]:
        return ["othello", "connect_four", "tic_tac_toe"]

    @classmethod
    def member(cls, name: str) -> type[Game]:
        from arena_openspiel.game import game_class

        return game_class(name)
