"""Writes a first bot."""

from pathlib import Path

from arena.documents.lab.check import StarterDocument
from arena.requests.lab import NewBotRequest
from arena.service.files import check_free, write_folder
from arena.starters import write_starter
from arena.starters.languages import (
    BY_WORD,
    NAMES,
    PYTHON,
    Language,
    language_named,
    starter_files,
)
from engine.catalog import game_class
from engine.errors import UsageError, quote

LONGEST_ENDING = 5


def new_bot(request: NewBotRequest) -> StarterDocument:
    """Write a Python bot as a file, or a bot in another language as a folder."""
    game = game_class(request.game).name
    path = request.path
    of_file = language_of_file(path, is_named=bool(request.language))
    language = language_named(request.language) if request.language else of_file or PYTHON
    if of_file not in (None, language):
        raise UsageError(f"{quote(path.name)} is no name for {language.name}. Give a folder's.")
    if language is PYTHON:
        path = path.with_suffix(".py") if of_file else path / PYTHON.main
        write_starter(path, game, request.force)
        return StarterDocument(path=str(path), game=game, language=language.name, main=str(path))
    folder = path.with_suffix("") if of_file else path
    files = starter_files(language, game if "game" in request.given else None)
    for name in files:  # so that it writes all of them, or none
        check_free(folder / name, request.force)
    write_folder({name: text.encode() for name, text in files.items()}, folder)
    main = str(folder / language.main)
    return StarterDocument(path=str(folder), game=game, language=language.name, main=main)


def language_of_file(path: Path, is_named: bool) -> Language | None:
    """Return the language that a path's ending names, or None if the path is a folder's."""
    ending = path.suffix.casefold().removeprefix(".")
    if path.is_dir():
        return None
    if ending in BY_WORD:
        return BY_WORD[ending]
    if ending.isalpha() and len(ending) <= LONGEST_ENDING and not is_named:
        raise UsageError(
            f"There is no starter for a file that ends in {quote(path.suffix)}. "
            f"Give a folder's name, and as `language` one of {', '.join(NAMES)}."
        )
    return None
