"""Runs tournaments, and rates, amends and exports their results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.api.base import Methods, takes
from arena.requests.tournaments import (
    AddRequest,
    CompareRequest,
    ExcludeRequest,
    ExportRequest,
    ExtendRequest,
    GameListRequest,
    LeaderboardRequest,
    RateRequest,
    ReplayForfeitsRequest,
    ReportRequest,
    ResumeRequest,
    ShowRequest,
    SprtRequest,
    StoredTournamentRequest,
    TournamentRequest,
)

if TYPE_CHECKING:
    from arena.documents.tournaments.comparison import ComparisonDocument
    from arena.documents.tournaments.games import GameListDocument
    from arena.documents.tournaments.standings import LeaderboardDocument, RatingsDocument
    from arena.documents.tournaments.tournament import (
        DeletionDocument,
        ReportFileDocument,
        SprtDocument,
        TournamentDocument,
        TournamentListDocument,
    )
    from arena.service.tournaments.export import Export


class TournamentMethods(Methods):
    @takes(TournamentRequest)
    def run_tournament(self, request: TournamentRequest) -> TournamentDocument:
        """Play a tournament, store its games and rate the bots: `arena tournament run`."""
        from arena.service.tournaments.run import run_tournament

        return run_tournament(self._workspace, request)

    @takes(ResumeRequest)
    def resume(self, request: ResumeRequest) -> TournamentDocument:
        """Play the rest of a tournament that was stopped: `arena tournament resume`."""
        from arena.service.tournaments.run import resume_tournament

        return resume_tournament(self._workspace, request)

    @takes(ExtendRequest)
    def extend(self, request: ExtendRequest) -> TournamentDocument:
        """Play more deals, or on to a margin or for a time: `arena tournament extend`."""
        from arena.service.tournaments.run import extend_tournament

        return extend_tournament(self._workspace, request)

    @takes(AddRequest)
    def add(self, request: AddRequest) -> TournamentDocument:
        """Enter more bots, and play only their games: `arena tournament add`."""
        from arena.service.tournaments.run import add_to_tournament

        return add_to_tournament(self._workspace, request)

    @takes(ShowRequest)
    def tournament(self, request: ShowRequest) -> TournamentDocument:
        """Return a tournament's standings: `arena tournament show`."""
        from arena.service.tournaments.results import show_tournament

        return show_tournament(self._workspace, request)

    @takes(CompareRequest)
    def compare(self, request: CompareRequest) -> ComparisonDocument:
        """Compare two tournaments that had the same deals: `arena tournament compare`."""
        from arena.service.tournaments.compare import compare_tournaments

        return compare_tournaments(self._workspace, request)

    @takes(GameListRequest)
    def tournament_games(self, request: GameListRequest) -> GameListDocument:
        """Return the id and outcome of each game: `arena tournament show --games`."""
        from arena.service.tournaments.export import list_games

        return list_games(self._workspace, request)

    def tournaments(self) -> TournamentListDocument:
        """List the stored tournaments: `arena tournament list`."""
        from arena.service.tournaments.results import list_tournaments

        return list_tournaments(self._workspace)

    @takes(ShowRequest)
    def watch(self, request: ShowRequest) -> TournamentDocument:
        """Follow someone else's run until it ends: `arena tournament watch`."""
        from arena.service.tournaments.results import watch_tournament

        return watch_tournament(self._workspace, request)

    @takes(ShowRequest)
    def close_tournament(self, request: ShowRequest) -> TournamentDocument:
        """Reveal a tournament's seed, and end additions to it: `arena tournament close`."""
        from arena.service.tournaments.results import close_tournament

        return close_tournament(self._workspace, request)

    @takes(StoredTournamentRequest)
    def delete(self, request: StoredTournamentRequest) -> DeletionDocument:
        """Delete a tournament and its games: `arena tournament delete`."""
        from arena.service.tournaments.results import delete_tournament

        return delete_tournament(self._workspace, request.name)

    @takes(ReplayForfeitsRequest)
    def replay_forfeits(self, request: ReplayForfeitsRequest) -> TournamentDocument:
        """Play an entrant's forfeited games again, keeping the old: `arena tournament replay`."""
        from arena.service.course.appeals import replay_forfeits

        return replay_forfeits(self._workspace, request)

    @takes(ExcludeRequest)
    def exclude(self, request: ExcludeRequest) -> TournamentDocument:
        """Rate a finished tournament without an entrant: `arena tournament exclude`."""
        from arena.service.course.appeals import exclude_entrant

        return exclude_entrant(self._workspace, request)

    @takes(SprtRequest)
    def sprt(self, request: SprtRequest) -> SprtDocument:
        """Play until it is clear whether a change made a bot stronger: `arena sprt`."""
        from arena.service.tournaments.sprt import run_sprt

        return run_sprt(self._workspace, request)

    @takes(LeaderboardRequest)
    def leaderboard(self, request: LeaderboardRequest) -> LeaderboardDocument:
        """Rate bots over all the stored games of a pool: `arena leaderboard`."""
        from arena.service.tournaments.leaderboard import leaderboard

        return leaderboard(self._workspace, request)

    @takes(RateRequest)
    def rate(self, request: RateRequest) -> RatingsDocument:
        """Rate a CSV file of results from elsewhere: `arena rate`."""
        from arena.service.tournaments.leaderboard import rate_file

        return rate_file(request)

    @takes(ExportRequest)
    def export(self, request: ExportRequest) -> Export:
        """Return a tournament's games, marks or calls, and write any `out`: `arena export`."""
        from arena.service.tournaments.export import export

        return export(self._workspace, request)

    @takes(ReportRequest)
    def report(self, request: ReportRequest) -> ReportFileDocument:
        """Write a tournament as one web page: `arena report`."""
        from arena.html.reports.tournament import write_report

        return write_report(self._workspace, request)
