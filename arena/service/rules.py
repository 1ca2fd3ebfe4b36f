"""The installed games, and their rules."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator

from arena.documents.rules import CatalogDocument, CatalogEntry, DeckFileDocument, catalog_fields
from arena.service.progress import ignore
from arena.service.requests import RulesOptions
from engine.catalog import game_names, load_game
from engine.errors import ArenaError
from engine.game import Game

Paper = Annotated[Literal["a4", "letter"], BeforeValidator(lambda name: str(name).casefold())]


class PrintRequest(RulesOptions):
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


def write_deck(game: Game, path: Path) -> DeckFileDocument:
    """Write a game's deck to a new file, for a designer to edit."""
    game.write_deck(path)
    return DeckFileDocument(game=game.name, deck=str(path))
