"""Academia Arena: two academic card games, bots that play them, and tournaments to rate the bots.

>>> from arena import load_game, play_game
>>> play_game(load_game("mmoist"), ["heuristic", "random"], seed=1).scores
(1.0, 0.0)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.api import Arena as Arena
    from arena.api import evaluate as evaluate
    from arena.service.play.table import Table as Table
    from bots.appraisal import evaluator_for as evaluator_for
    from bots.base import Bot
    from bots.evaluators import Evaluator as Evaluator
    from bots.llm import LlmBot
    from bots.loading.loader import load_bot
    from engine.catalog import load_game
    from engine.errors import (
        ArenaError,
        Conflict,
        DeckError,
        Forbidden,
        IllegalMove,
        MachineError,
        NotFound,
        NotYourTurn,
        UsageError,
    )
    from engine.game import Game
    from engine.mmoist.view import MmoistView as MmoistView
    from engine.move import Move
    from engine.open_science.view import OpenScienceView as OpenScienceView
    from engine.state import State
    from engine.talk import Message as Message
    from engine.view import Event, View
    from tournaments.record import Forfeit, Record
    from tournaments.referee.referee import play_game

# `from arena import *` in a bot must load no database and no built-in bot, so it lacks some names.
__all__ = [
    "ArenaError",
    "Bot",
    "Conflict",
    "DeckError",
    "Event",
    "Forbidden",
    "Forfeit",
    "Game",
    "IllegalMove",
    "LlmBot",
    "MachineError",
    "Move",
    "NotFound",
    "NotYourTurn",
    "Record",
    "State",
    "UsageError",
    "View",
    "load_bot",
    "load_game",
    "play_game",
]

# Each name is imported when first used, so that `arena --help` and a bot's process start quickly.
_HOMES = {
    "arena.api": ["Arena", "evaluate"],
    "arena.service.play.table": ["Table"],
    "bots.appraisal": ["evaluator_for"],
    "bots.base": ["Bot"],
    "bots.evaluators": ["Evaluator"],
    "bots.llm": ["LlmBot"],
    "bots.loading.loader": ["load_bot"],
    "engine.catalog": ["load_game"],
    "engine.errors": [
        "ArenaError",
        "Conflict",
        "DeckError",
        "Forbidden",
        "MachineError",
        "IllegalMove",
        "NotFound",
        "NotYourTurn",
        "UsageError",
    ],
    "engine.game": ["Game"],
    "engine.mmoist.view": ["MmoistView"],
    "engine.move": ["Move"],
    "engine.open_science.view": ["OpenScienceView"],
    "engine.state": ["State"],
    "engine.talk": ["Message"],
    "engine.view": ["Event", "View"],
    "tournaments.record": ["Forfeit", "Record"],
    "tournaments.referee.referee": ["play_game"],
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(module), name)
                return globals()[name]
        raise AttributeError(f"module 'arena' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *(name for names in _HOMES.values() for name in names)})
