"""Keeps an entry from leaning on the built-in bots, and on each game's policy and data."""

import os
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from importlib import import_module
from itertools import chain
from pathlib import Path

from bots.catalog import BUILT_IN
from bots.isolation.sandbox import Sandbox
from engine.catalog import family_of, game_classes
from engine.errors import ArenaError, quote
from engine.game import Game

DATA_SUFFIXES = (".npz", ".json")


class NoBuiltIns:
    """An import hook that refuses the modules of some import strings, and all within them."""

    def __init__(self, targets: Iterable[str]) -> None:
        self._prefixes = tuple(f"{target.partition(':')[0]}." for target in targets)

    def bars(self, name: str) -> bool:
        return f"{name}.".startswith(self._prefixes)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if self.bars(name):
            raise ImportError(f"this contest bars the built-in bots, and {name} is one")


def bar_built_ins(sandbox: Sandbox, game: Game) -> None:
    """Call this in a bot's own process, before its code is loaded."""
    allowed = ["llm"]
    if sandbox.allows_own_models:
        allowed.append("ml")
        import_module("bots.ml.game_batch")  # which a network needs, and which brings the heuristic
    parts = [game.parts, *(each.parts for each in game_classes())]
    bots = [target for name, target in BUILT_IN.items() if name not in allowed]
    family = family_of(game.name)
    for target in family.bots if family else ():
        module, _, name = target.partition(":")
        if name:  # the rules need the rest of that module
            vars(import_module(module)).pop(name, None)
        else:
            bots.append(module)
    hook = NoBuiltIns([*bots, *(each.policy for each in parts if each.policy)])
    for name in list(filter(hook.bars, sys.modules)):
        forget_module(name)
    sys.meta_path.insert(0, hook)
    sys.addaudithook(partial(refuse_data, [each.data.resolve() for each in parts if each.data]))


def forget_module(name: str) -> None:
    """Undo an import, so that the next must pass the hook."""
    del sys.modules[name]
    package, _, attribute = name.rpartition(".")
    if package in sys.modules:
        vars(sys.modules[package]).pop(attribute, None)


def refuse_data(folders: list[Path], event: str, arguments: tuple[object, ...]) -> None:
    if event != "open" or not isinstance(arguments[0], str | bytes | os.PathLike):
        return
    path = Path(os.fsdecode(arguments[0]))
    if path.suffix in DATA_SUFFIXES and any(map(path.resolve().is_relative_to, folders)):
        raise ArenaError(
            f"this contest bars the shipped models and other data, such as {path.name}"
        )


@lru_cache(maxsize=1)
def read_files(paths: tuple[Path, ...]) -> set[bytes]:
    return {path.read_bytes() for path in paths}


def check_has_no_shipped_model(files: Mapping[str, bytes]) -> None:
    parts = [game.parts for game in game_classes()]
    kinds = [(*each.models(), *each.retired_models(), *each.judges()) for each in parts]
    shipped = read_files(tuple(chain(*kinds)))
    for name, data in files.items():
        if data in shipped:
            raise ArenaError(f"This contest bars the shipped models, and {quote(name)} is a copy.")
