"""First bots, for `arena bot new`."""

from pathlib import Path

from engine.errors import UsageError


def starter_for(game: str) -> Path:
    return Path(__file__).with_name(f"{game}.txt")


def write_starter(path: Path, game: str) -> None:
    starter = starter_for(game)
    if not starter.is_file():
        raise UsageError(f"There is no starter bot for {game}. Begin from one for another game.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter.read_text(encoding="utf-8"))
    except FileExistsError:
        raise UsageError(f"{path} already exists. Choose another name, or delete it.") from None
