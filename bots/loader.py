"""From a bot's spec to a blueprint, from which any process can build that bot."""

import hashlib
import inspect
import json
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from bots.arguments import arguments_for
from bots.base import Bot
from bots.files import class_in, explain, read_bot_file
from bots.spec import Spec, parse_spec
from engine.errors import ArenaError, UsageError, quote, unknown
from engine.game import Game
from engine.plugins import installed, load_plugin

BUILT_IN = {
    "random": "bots.uniform:RandomBot",
    "heuristic": "bots.heuristic:HeuristicBot",
    "mcts": "bots.mcts:MctsBot",
}
PLUGINS = "arena.bots"


@dataclass(frozen=True)
class Blueprint:
    """A bot's code and options. Its label is only what it is shown as."""

    label: str
    identity: str
    kind: str
    """"built-in", "plugin" or "file"."""
    source: str
    version: str
    options: tuple[tuple[str, str], ...]
    code: bytes | None = None

    @property
    def spec(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in self.options)
        return f"{self.source}:{options}" if options else self.source

    def build(self) -> Bot:
        cls, arguments = prepare(self)
        return cls(**arguments)


def load_bot(spec: str) -> Bot:
    """A new bot from its spec, `[LABEL=]SOURCE[:KEY=VALUE,...]`: "mcts:sims=200", "eager.py"."""
    return resolve(spec).build()


def resolve(text: str, game: Game | None = None) -> Blueprint:
    """Find a spec's bot, take a copy of its file, and check that it starts and plays the game."""
    spec = parse_spec(text)
    kind, source = locate(spec)
    code = read_bot_file(source) if kind == "file" else None
    cls = find_class(kind, source, code)
    version = version_of(cls, kind, code)
    arguments = arguments_for(cls, spec.options, quote(source))
    # A default that is no plain value is fixed by the code, which the version covers.
    plain = {
        key: float(value) if type(value) is int and abs(value) < 2**53 else value
        for key, value in arguments.items()
        if isinstance(value, int | float | str | Path | Enum | None)
    }
    essence = [kind, "" if code else source, version, plain]
    identity = hashlib.sha256(json.dumps(essence, sort_keys=True, default=str).encode()).hexdigest()
    options = tuple(spec.options.items())
    blueprint = Blueprint(spec.label, identity[:32], kind, source, version, options, code)
    try:
        bot = blueprint.build()
    except ValueError as error:
        raise UsageError(f"{quote(text)} refuses its options: {error}.") from error
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise ArenaError(f"{quote(text)} failed to start: {explain(error)}.") from error
    if game is not None:
        check_plays(bot, spec.label, game)
    return blueprint


def locate(spec: Spec) -> tuple[str, str]:
    if spec.is_path:
        return "file", spec.source
    if spec.source.casefold() in BUILT_IN:
        return "built-in", spec.source.casefold()
    if spec.source in installed(PLUGINS):
        return "plugin", spec.source
    files = [path.name for path in Path().glob("*.py") if path.stem == spec.source]
    raise unknown("bot", spec.source, [*BUILT_IN, *installed(PLUGINS), *files])


def find_class(kind: str, source: str, code: bytes | None) -> type[Bot]:
    if code is not None:
        return class_in(code, source)
    if kind == "plugin":
        return load_plugin(PLUGINS, source, Bot)  # type: ignore[type-abstract]
    cls: type[Bot] = resolve_name(BUILT_IN[source])
    return cls


def version_of(cls: type[Bot], kind: str, code: bytes | None) -> str:
    if code is not None:
        return hashlib.sha256(code).hexdigest()[:16]
    if kind == "built-in":
        return str(cls.version)
    module = Path(inspect.getfile(cls)).read_bytes()
    return f"{cls.version}-{hashlib.sha256(module).hexdigest()[:16]}"


@lru_cache(maxsize=256)
def prepare(blueprint: Blueprint) -> tuple[type[Bot], dict[str, Any]]:
    """The class and its arguments, unless the installed code is no longer the blueprint's."""
    cls = find_class(blueprint.kind, blueprint.source, blueprint.code)
    if version_of(cls, blueprint.kind, blueprint.code) != blueprint.version:
        raise ArenaError(
            f"The {blueprint.kind} bot {quote(blueprint.source)} has changed since it was entered. "
            "Go back to that version of it, or start a new tournament."
        )
    options = dict(blueprint.options)
    arguments = arguments_for(cls, options, quote(blueprint.source))
    return cls, {key: arguments[key] for key in options}


def can_play(bot: Bot | type[Bot], game: Game) -> bool:
    # ("mmoist") without its comma is a string, and an easy slip.
    games = (bot.games,) if isinstance(bot.games, str) else bot.games
    return games is None or game.name in games


def check_plays(bot: Bot, label: str, game: Game) -> None:
    if not can_play(bot, game):
        raise UsageError(f"{quote(label)} does not play {game.name}: its games are {bot.games}.")


def default_line_up(game: Game) -> list[str]:
    """The built-in bots that can play a game with no set-up."""
    return [name for name in BUILT_IN if can_play(find_class("built-in", name, None), game)]


def is_built_in(cls: type[Bot]) -> bool:
    """Built-in bots keep their own budgets, and their faults are our errors, not forfeits."""
    return f"{cls.__module__}:{cls.__qualname__}" in BUILT_IN.values()
