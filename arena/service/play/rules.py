"""The installed games, and their rules."""

from arena.documents.rules import (
    CatalogDocument,
    CatalogEntry,
    DeckFileDocument,
    FamilyEntry,
    RulebookDocument,
    catalog_fields,
)
from arena.requests.options import NoticeOption
from arena.requests.play import DeckRequest, RulebookRequest
from arena.service.files import check_file
from engine.catalog import game_families, game_names, load_game
from engine.errors import ArenaError


def list_games(request: NoticeOption) -> CatalogDocument:
    """Return every game that loads. One broken plugin gets a notice, and hides no other."""
    entries = []
    for name in game_names():
        try:
            entries.append(CatalogEntry(**catalog_fields(load_game(name))))
        except ArenaError as error:
            request.tell(str(error))
    families = [
        FamilyEntry(
            name=name,
            title=family.title,
            summary=family.summary,
            games=[f"{name}:{member}" for member in family.members()],
        )
        for name, family in game_families().items()
    ]
    return CatalogDocument(games=entries, families=families)


def write_deck(request: DeckRequest) -> DeckFileDocument:
    """Write a game's deck to a file, for a designer to edit."""
    game = request.rules()
    path = request.path
    check_file(path, request.force, request.deck, keyword="export_deck")
    if request.force and game.setup.deck:
        path.unlink(missing_ok=True)
    game.write_deck(path)
    return DeckFileDocument(game=game.name, deck=str(path))


def show_rules(request: RulebookRequest) -> RulebookDocument:
    return RulebookDocument.of(request.rules())
