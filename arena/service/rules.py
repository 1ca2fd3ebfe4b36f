"""The installed games, and their rules."""

from collections.abc import Callable
from pathlib import Path

from arena.documents.rules import CatalogDocument, CatalogEntry, DeckFileDocument, catalog_fields
from arena.service.progress import ignore
from engine.catalog import game_names, load_game
from engine.errors import ArenaError
from engine.game import Game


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
