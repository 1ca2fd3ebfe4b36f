"""The built-in bots, by name. Each is imported only when asked for, since a contest may bar it."""

from pkgutil import resolve_name

from bots.base import Bot
from engine.game import Game

BUILT_IN = {
    "random": "bots.uniform:RandomBot",
    "novice": "bots.heuristic.novice:NoviceBot",
    "casual": "bots.heuristic.casual:CasualBot",
    "heuristic": "bots.heuristic:HeuristicBot",
    "mcts": "bots.mcts:MctsBot",
    "ml": "bots.ml:MlBot",
    "champion": "bots.champion:ChampionBot",
    "llm": "bots.llm:LlmBot",
}
EARLIER = {
    ("champion", "1"): "bots.champion:ChampionVersion1",
    ("mcts", "1"): "bots.mcts:MctsVersion1",
    ("champion", "2"): "bots.champion:ChampionVersion2",
    ("ml", "1"): "bots.ml:MlVersion1",
    ("llm", "1"): "bots.llm:ForgetfulLlmBot",
}
"""By name and version, the classes that stored identities stand for, where a later one differs."""
CLASSES = frozenset([*BUILT_IN.values(), *EARLIER.values()])
SEARCHING = ("mcts", "ml", "champion")
"""Those that take milliseconds over a move, and remember nothing from one to the next."""
QUICK = ("random", "novice", "casual", "heuristic", "ml")
"""Those that take a millisecond or two over a whole game."""
NEED_A_POLICY = ("novice", "casual", "heuristic")
NEWER_THAN_ENTRIES = ("novice",)
"""Entries and people may have these names too, as some already did. An entry then comes first."""
RESERVED_NAMES = frozenset(BUILT_IN) - frozenset(NEWER_THAN_ENTRIES)
PLUGINS = "arena.bots"


def built_in_class(name: str, version: str = "") -> type[Bot]:
    cls: type[Bot] = resolve_name(EARLIER.get((name, version), BUILT_IN[name]))
    return cls


def latest_version(name: str) -> int:
    """A class's own `version` stays as it is, since plugins that inherit it must not change."""
    return 1 + sum(each == name for each, _ in EARLIER)


def is_built_in(cls: type[Bot]) -> bool:
    """Built-in bots keep their own budgets, and their faults are our errors, not forfeits."""
    return f"{cls.__module__}:{cls.__qualname__}" in CLASSES


def can_play(name: str, game: Game) -> bool:
    return name not in NEED_A_POLICY or game.parts.policy is not None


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
