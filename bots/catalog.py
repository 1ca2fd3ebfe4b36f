"""The built-in bots, by name. Each is imported only when asked for, since a contest may bar it."""

from pkgutil import resolve_name

from bots.base import Bot, games_of
from engine.game import Game

BUILT_IN = {
    "random": "bots.uniform:RandomBot",
    "casual": "bots.heuristic.casual:CasualBot",
    "heuristic": "bots.heuristic:HeuristicBot",
    "mcts": "bots.mcts:MctsBot",
    "ml": "bots.ml:MlBot",
    "champion": "bots.champion:ChampionBot",
    "llm": "bots.llm:LlmBot",
}
EARLIER = {
    ("champion", "1"): "bots.champion:FirstChampionBot",
    ("llm", "1"): "bots.llm:ForgetfulLlmBot",
}
"""By name and version, those that now play differently, for the games that they were entered in."""
SEARCHING = ("mcts", "ml", "champion")
"""Those that take milliseconds over a move, and remember nothing from one to the next."""
PLUGINS = "arena.bots"


def built_in_class(name: str, version: str = "") -> type[Bot]:
    cls: type[Bot] = resolve_name(EARLIER.get((name, version), BUILT_IN[name]))
    return cls


def is_built_in(cls: type[Bot]) -> bool:
    """Built-in bots keep their own budgets, and their faults are our errors, not forfeits."""
    return f"{cls.__module__}:{cls.__qualname__}" in (*BUILT_IN.values(), *EARLIER.values())


def can_play(name: str, game: Game) -> bool:
    games = games_of(built_in_class(name))
    return games is None or game.name in games


def plain_player(game: Game, otherwise: str = "random") -> str:
    """Return the spec of a quick, sensible bot, where the game has one."""
    return "heuristic" if can_play("heuristic", game) else otherwise


def default_line_up(game: Game) -> list[str]:
    """Return the built-in bots that can play a game with no set-up, weakest first."""
    from bots.ml import network_for

    names = ["random", "heuristic", "mcts"]
    if network_for(game, None):
        names += ["ml", "champion"]
    return [name for name in names if can_play(name, game)]
