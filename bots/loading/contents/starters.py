"""Recognises the first bots that we hand out, where nobody has changed them."""

import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from bots.loading.manifest import MANIFEST, Files
from engine.catalog import game_classes
from engine.game import Game
from engine.parts import folder_of_module

STARTERS = "arena.starters"
"""The package with a folder for each other language. Like a game's starter, it is found by name."""
ITS_GAME = re.compile(rb'games = \("[^"\n]*",\)')
"""The one line that is filled in, in the starter for any game."""


def plain(data: bytes) -> bytes:
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").strip()


def starter_of(game: type[Game]) -> Path | None:
    """Return the game's own starter, if it names one."""
    if game.parts.starter is None:
        return None
    package, _, name = game.parts.starter.partition(":")
    return folder_of_module(package) / name


def general_starter() -> Path:
    """Return the starter for a game that names none."""
    return folder_of_module(STARTERS) / "any_game.txt"


def python_starters() -> list[Path]:
    found = [general_starter()]
    for game in game_classes():
        with suppress(OSError, ImportError):  # a faulty plugin must not stop another game's bots
            if (path := starter_of(game)) and path.is_file():
                found.append(path)
    return found


def python_starters_among(names: Collection[str], files: Files) -> set[str]:
    def wording(data: bytes) -> bytes:
        return ITS_GAME.sub(b"", plain(data), count=1)

    given = {wording(path.read_bytes()) for path in python_starters()} if names else set()
    return {name for name in names if wording(files[name]) in given}


def is_a_starter(manifest: str, files: Files) -> bool:
    """Whether a `bot.toml` starts one of our bots in another language."""
    home = posixpath.dirname(manifest)
    for ours in folder_of_module(STARTERS).glob(f"*/{MANIFEST}"):
        if plain(files[manifest]).startswith(plain(ours.read_bytes())):  # it may add its game
            return all(
                plain(files.get(posixpath.join(home, path.name), b"")) == plain(path.read_bytes())
                for path in ours.parent.iterdir()
                if path != ours and path.is_file()
            )
    return False
