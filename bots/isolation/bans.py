"""Keeps an entry from leaning on the built-in bots and the models that we ship."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from bots.catalog import BUILT_IN
from bots.isolation.sandbox import Sandbox
from engine.errors import ArenaError, quote

HOME = Path(__file__).resolve().parents[2]
MODEL_FOLDERS = HOME / "bots/ml/models", HOME / "tournaments/ratings/judges"


class NoBuiltIns:
    """An import hook that refuses the built-in bots, except those that are named."""

    def __init__(self, *allowed: str) -> None:
        targets = [target for name, target in BUILT_IN.items() if name not in allowed]
        self.barred = tuple(target.partition(":")[0] for target in targets)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith(self.barred):
            raise ImportError(f"this contest bars the built-in bots, and {name} is one")


def bar_built_ins(sandbox: Sandbox) -> None:
    """Call this in a bot's own process, before its code is loaded."""
    hook = NoBuiltIns("llm")
    if sandbox.allows_own_models:
        hook = NoBuiltIns("llm", "ml")
        import_module("bots.ml.game_batch")  # which a network needs, and which brings the heuristic
        for name in [name for name in sys.modules if name.startswith(hook.barred)]:
            del sys.modules[name]
        del vars(sys.modules["bots"])["heuristic"]
    sys.meta_path.insert(0, hook)
    sys.addaudithook(refuse_shipped_models)


def refuse_shipped_models(event: str, arguments: tuple[object, ...]) -> None:
    if event == "open" and isinstance(arguments[0], str | os.PathLike):
        path = Path(arguments[0])
        if path.suffix == ".npz" and path.resolve().parent in MODEL_FOLDERS:
            raise ArenaError(f"this contest bars the shipped models, and {path.name} is one")


@cache
def shipped_models() -> set[bytes]:
    return {path.read_bytes() for folder in MODEL_FOLDERS for path in folder.glob("*.npz")}


def check_has_no_shipped_model(files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        if data in shipped_models():
            raise ArenaError(f"This contest bars the shipped models, and {quote(name)} is a copy.")
