"""First bots, for `arena bot new`. Each game names its own in Python, and the others are here."""

from pathlib import Path

from engine.catalog import game_class
from engine.errors import UsageError
from engine.parts import folder_of_module
from engine.text_files import write_new_text


def starter_for(game: str) -> Path | None:
    starter = game_class(game).parts.starter
    if starter is None:
        return None
    package, _, name = starter.partition(":")
    return folder_of_module(package) / name


def write_starter(path: Path, game: str, force: bool = False) -> None:
    starter = starter_for(game)
    if starter is None:
        raise UsageError(f"There is no starter bot for {game}. Begin from one for another game.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if force:
        path.unlink(missing_ok=True)
    write_new_text(path, starter.read_text(encoding="utf-8"))
