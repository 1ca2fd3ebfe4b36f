"""First bots, for `arena bot new`."""

from pathlib import Path

from engine.errors import UsageError
from engine.text_files import write_new_text


def starter_for(game: str) -> Path:
    return Path(__file__).with_name(f"{game}.txt")


def write_starter(path: Path, game: str, force: bool = False) -> None:
    starter = starter_for(game)
    if not starter.is_file():
        raise UsageError(f"There is no starter bot for {game}. Begin from one for another game.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if force:
        path.unlink(missing_ok=True)
    write_new_text(path, starter.read_text(encoding="utf-8"))
