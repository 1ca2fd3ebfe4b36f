"""Recognises the first bots that we hand out, where nobody has changed them."""

import posixpath
from codecs import BOM_UTF8
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from bots.loading.manifest import MANIFEST, Files
from engine.catalog import game_classes
from engine.game import Game
from engine.parts import folder_of_module

OTHER_LANGUAGES = "arena.starters"
"""The package with a folder for each. Like a game's starter, it is found by its name."""


def plain(data: bytes) -> bytes:
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").strip()


def starter_of(game: type[Game]) -> Path | None:
    if game.parts.starter is None:
        return None
    package, _, name = game.parts.starter.partition(":")
    return folder_of_module(package) / name


def python_starters_among(names: Collection[str], files: Files) -> set[str]:
    given = set()
    for game in game_classes() if names else ():
        with suppress(OSError, ImportError):  # a faulty plugin must not stop another game's bots
            if path := starter_of(game):
                given.add(plain(path.read_bytes()))
    return {name for name in names if plain(files[name]) in given}


def is_a_starter(manifest: str, files: Files) -> bool:
    """Whether a `bot.toml` starts one of our bots in another language."""
    home = posixpath.dirname(manifest)
    for ours in folder_of_module(OTHER_LANGUAGES).glob(f"*/{MANIFEST}"):
        if plain(files[manifest]).startswith(plain(ours.read_bytes())):  # it may add its game
            return all(
                plain(files.get(posixpath.join(home, path.name), b"")) == plain(path.read_bytes())
                for path in ours.parent.iterdir()
                if path != ours and path.is_file()
            )
    return False
