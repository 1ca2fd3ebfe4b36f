"""OpenSpiel's turn-based games, as a plug-in: `--game openspiel:NAME`."""

from collections.abc import Sequence

from arena import Game
from engine.family import GameFamily


class OpenSpielGames(GameFamily):
    name = "openspiel"
    title = "OpenSpiel"
    summary = "Chess, Go, Othello, poker and more, from Google DeepMind's OpenSpiel."
    bots = (
        "arena_openspiel.mcts",
        "open_spiel.python",
        "pyspiel:ISMCTSBot",
        "pyspiel:MCTSBot",
        "pyspiel:load_bot",
        "pyspiel:make_simple_gin_rummy_bot",
    )

    @classmethod
    def members(cls) -> Sequence[str]:
        from arena_openspiel.listings import LISTINGS

        return list(LISTINGS)

    @classmethod
    def member(cls, name: str) -> type[Game]:
        from arena_openspiel.game import class_for
        from arena_openspiel.library import refusal
        from arena_openspiel.listings import LISTINGS

        short_name = name.replace("-", "_")
        if short_name not in LISTINGS:
            raise refusal(short_name, LISTINGS)
        return class_for(short_name)
