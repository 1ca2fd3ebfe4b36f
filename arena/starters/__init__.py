"""First bots, for `arena bot new`. A game may name its own in Python, and the others are here."""

import json
from pathlib import Path

from bots.loading.contents.starters import general_starter, starter_of
from engine.catalog import game_class
from engine.errors import ArenaError
from engine.text_files import write_new_text


def python_starter(game: str) -> str:
    """Return the code of a game's first bot."""
    cls = game_class(game)
    try:
        if own := starter_of(cls):
            return own.read_text(encoding="utf-8")
    except (OSError, ImportError) as error:
        raise ArenaError(
            f"{cls.title} names the starter {cls.parts.starter!r}, which cannot be read: {error}. "
            'It must be "package:file", and be installed with the package.'
        ) from error
    code = general_starter().read_text(encoding="utf-8")
    return code.replace('"GAME"', json.dumps(cls.name))


def write_starter(path: Path, game: str, force: bool = False) -> None:
    code = python_starter(game)
    path.parent.mkdir(parents=True, exist_ok=True)
    if force:
        path.unlink(missing_ok=True)
    write_new_text(path, code)
