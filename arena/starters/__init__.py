"""First bots, for `arena bot new`. Each game names its own in Python, and the others are here."""

from pathlib import Path

from bots.loading.contents.starters import starter_of
from engine.catalog import game_class
from engine.errors import UsageError
from engine.text_files import write_new_text


def starter_for(game: str) -> Path | None:
    return starter_of(game_class(game))


def write_starter(path: Path, game: str, force: bool = False) -> None:
    starter = starter_for(game)
    if starter is None:
        raise UsageError(f"There is no starter bot for {game}. Begin from one for another game.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if force:
        path.unlink(missing_ok=True)
    write_new_text(path, starter.read_text(encoding="utf-8"))
