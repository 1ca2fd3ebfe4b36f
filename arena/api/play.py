"""Plays, serves, replays and explains single games."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.api.base import Methods, takes
from arena.requests.options import NoticeOption
from arena.requests.play import (
    DeckRequest,
    GameRequest,
    MatchRequest,
    PrintRequest,
    ResumeTableRequest,
    ReviewRequest,
    RulebookRequest,
    ServeRequest,
    TableRequest,
)

if TYPE_CHECKING:
    from arena.documents.play.review import ReviewDocument
    from arena.documents.rules import (
        CatalogDocument,
        DeckFileDocument,
        PrintFileDocument,
        RulebookDocument,
    )
    from arena.documents.tournaments.games import GameDocument, MatchDocument, SavedGameDocument
    from arena.service.play.table import Table


class PlayMethods(Methods):
    @takes(ServeRequest)
    def serve(self, request: ServeRequest) -> None:
        """Serve the site until `stop` is set. `on_ready` gets its addresses once it serves."""
        from arena.web.server import serve

        serve(self._workspace, request)

    @takes(TableRequest)
    def open_table(self, request: TableRequest) -> Table:
        """Seat people ("human") and bots, and deal: `arena play`."""
        from arena.service.play.table import open_table

        return open_table(self._workspace, request)

    def unfinished(self) -> list[SavedGameDocument]:
        """List the saved games that can be resumed, latest first."""
        from arena.service.play.table import saved_games

        return saved_games(self._workspace)

    @takes(ResumeTableRequest)
    def resume_table(self, request: ResumeTableRequest) -> Table:
        """Go on with a saved game: `arena play --resume`."""
        from arena.service.play.table import resume_table

        return resume_table(self._workspace, request.id, request)

    @takes(MatchRequest)
    def match(self, request: MatchRequest) -> MatchDocument:
        """Play one game between bots, and store it unrated: `arena match`."""
        from arena.service.play.match import play_match

        return play_match(self._workspace, request)

    @takes(GameRequest)
    def replay(self, request: GameRequest) -> GameDocument:
        """Return a finished game, by its id or from a file of exported games: `arena replay`."""
        from arena.service.tournaments.games import show_game

        return show_game(self._workspace, request)

    @takes(ReviewRequest)
    def review(self, request: ReviewRequest) -> ReviewDocument:
        """Find a player's costliest decisions in a finished game: `arena review`."""
        from arena.service.play.review import review_game

        return review_game(self._workspace, request)

    @takes(NoticeOption)
    def games(self, request: NoticeOption) -> CatalogDocument:
        """List the installed games, with a notice for each that is broken: `arena games`."""
        from arena.service.play.rules import list_games

        return list_games(request)

    @takes(RulebookRequest)
    def rules(self, request: RulebookRequest) -> RulebookDocument:
        """Return a game's rules, cards and options: `arena rules`."""
        from arena.service.play.rules import show_rules

        return show_rules(request)

    @takes(DeckRequest)
    def export_deck(self, request: DeckRequest) -> DeckFileDocument:
        """Write a game's deck to a file: `arena rules --export-deck`."""
        from arena.service.play.rules import write_deck

        return write_deck(request)

    @takes(PrintRequest)
    def print_deck(self, request: PrintRequest) -> PrintFileDocument:
        """Write a game's cards, tokens and rules as pages to print: `arena rules --print`."""
        from arena.html.reports.printing import write_print

        return write_print(request)
