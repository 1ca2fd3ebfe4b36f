"""Keeps an entry's own imports to its contest's libraries, whatever else is installed.

It makes a bot fare alike on every machine, and is no defence: the files can still be read.
Libraries import what they please, since many probe for optional ones in ways that hiding breaks.
"""

import builtins
import importlib
import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from bots.loading.manifest import OUR_PACKAGES
from bots.loading.missing import advice_on_uninstalled, advice_on_unlisted
from bots.loading.python_file import AUTHORS_PATHS
from engine.game import Game

# These import for a bot: what its model is made of, and an extra that a site may not have.
ON_ITS_BEHALF = ("pickle.", "arena.environments.")


class ImportGuard:
    """It wraps `import` itself, since a finder is not asked about a module that is loaded."""

    def __init__(self, allowed: Sequence[str], game: Game) -> None:
        self._allowed = allowed
        self._own_folders = tuple(f"{each}{os.sep}" for each in (Path.cwd(), os.environ["TMPDIR"]))
        games_package = type(game).__module__.partition(".")[0]
        self._passed = {"", "__main__", games_package, *OUR_PACKAGES, *sys.stdlib_module_names}
        self._import = builtins.__import__
        self._import_module = importlib.import_module

    def install(self) -> None:
        """Call this in a bot's own process and folder, before its code is loaded."""
        vars(builtins)["__import__"] = self.checked_import
        vars(importlib)["import_module"] = self.checked_import_module

    def checked_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if level == 0 and (top := name.partition(".")[0]) not in self._passed:
            self._check(top, sys._getframe().f_back)
        return self._import(name, globals, locals, fromlist, level)

    def checked_import_module(self, name: str, package: str | None = None) -> ModuleType:
        if (top := name.partition(".")[0]) not in self._passed:
            self._check(top, sys._getframe().f_back)
        return self._import_module(name, package)

    def _check(self, name: str, caller: FrameType | None) -> None:
        file = str(caller and caller.f_globals.get("__file__"))
        module = str(caller and caller.f_globals.get("__name__"))
        if not (file.startswith(self._own_folders) or f"{module}.".startswith(ON_ITS_BEHALF)):
            return
        places = places_of(name)
        if name in self._allowed:
            advice = advice_on_uninstalled(name) if places is None else None
        elif places is None or (places and not any(map(self._is_own, places))):
            advice = advice_on_unlisted(name, self._allowed, file in AUTHORS_PATHS, bool(places))
        else:
            advice = None
        if advice is None:
            self._passed.add(name)
            return
        # Just what a machine without it would raise, so that a bot can fall back on something else.
        error = ModuleNotFoundError(f"No module named {name!r}", name=name)
        error.add_note(advice)
        raise error

    def _is_own(self, place: str) -> bool:
        return os.path.abspath(place).startswith(self._own_folders)  # noqa: PTH100


def places_of(name: str) -> list[str] | None:
    """Return the file or folders of a top-level module, or None if there is no such module."""
    if module := sys.modules.get(name):
        facts = getattr(module, "__dict__", {})
        return [facts["__file__"]] if facts.get("__file__") else list(facts.get("__path__", ()))
    spec = find_spec(name)
    if spec is None:
        return None
    if spec.has_location and spec.origin:
        return [spec.origin]
    return list(spec.submodule_search_locations or ())
