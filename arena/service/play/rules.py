"""The installed games, and their rules."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator

from arena.documents.rules import CatalogDocument, CatalogEntry, DeckFileDocument, catalog_fields
from arena.service.files import ForceOption, check_file
from arena.service.options import RulesOptions
from arena.service.progress import ignore
from engine.catalog import game_names, load_game
from engine.errors import ArenaError

Paper = Annotated[Literal["a4", "letter"], BeforeValidator(lambda name: str(name).casefold())]


class DeckRequest(RulesOptions, ForceOption):
    export_deck: Path


class PrintRequest(RulesOptions, ForceOption):
    print: Path
    paper: Paper = "a4"
    save_ink: bool = False


def list_games(on_notice: Callable[[str], object] = ignore) -> CatalogDocument:
    """Return every game that loads. One broken plugin gets a notice, and hides no other."""
    entries = []
    for name in game_names():
        try:
            entries.append(CatalogEntry(**catalog_fields(load_game(name))))
        except ArenaError as error:
            on_notice(str(error))
    return CatalogDocument(games=entries)


def write_deck(request: DeckRequest) -> DeckFileDocument:
    """Write a game's deck to a file, for a designer to edit."""
    game, path = request.rules(), request.export_deck
    check_file(path, request.force, request.deck, keyword="export_deck")
    if request.force and game.setup.deck:
        path.unlink(missing_ok=True)
    game.write_deck(path)
    return DeckFileDocument(game=game.name, deck=str(path))
