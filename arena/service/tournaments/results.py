"""Looks after stored tournaments: listing, showing, following, closing and deleting them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from arena.documents.tournaments.standings import StandingsDocument, standings_fields
from arena.documents.tournaments.tournament import (
    AmendmentDocument,
    DeletionDocument,
    ListingDocument,
    SprtDocument,
    SprtTournamentDocument,
    TournamentDocument,
    TournamentListDocument,
    sprt_fields,
    tournament_fields,
)
from arena.requests.tournaments import ShowRequest
from arena.service.progress import Controls, Progress
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.provenance import fields_of, provenance_of
from arena.service.tournaments.terms import anchor_in
from arena.service.visibility import Viewer, access_for
from engine.errors import warn
from engine.words import count
from tournaments.schedule.exclusion import with_no_game
from tournaments.schedule.fixtures import game_count, stages_of

if TYPE_CHECKING:
    from arena.service.workspace import Workspace
    from tournaments.ratings.standings import Standings
    from tournaments.ratings.tally import Tally
    from tournaments.runner.forecast import Forecast
    from tournaments.schedule.tournament import Tournament

WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class TournamentProgress(Progress):
    """A tournament in mid-run. Call its methods during the callback, since the run moves on."""

    name: str
    pool_title: str
    entrants: list[str]
    _tournament: Tournament = field(repr=False)
    _tally: Tally = field(repr=False)

    @classmethod
    def of(
        cls, tournament: Tournament, tally: Tally, pool_title: str, forecast: Forecast | None = None
    ) -> TournamentProgress:
        goal = tournament.open_goal
        return cls(
            games=tally.games,
            scheduled=tally.games + forecast.games if goal and forecast else game_count(tournament),
            seconds_left=forecast.seconds if forecast and not tournament.sprt else None,
            is_exact=goal is None,
            name=tournament.name,
            pool_title=pool_title,
            entrants=tournament.labels,
            _tournament=tournament,
            _tally=tally,
        )

    def __str__(self) -> str:
        return f"{self.name}: {super().__str__()}"

    def standings(self) -> StandingsDocument:
        """Rate the games so far, which takes a moment in a large field."""
        return StandingsDocument(**standings_fields(self._tally.standings()))

    def sprt(self) -> SprtDocument | None:
        """Return where a sequential test stands, if this is one."""
        test = self._tournament.sprt
        return SprtDocument(**sprt_fields(test, self._tally.pairs)) if test else None

    def dropped(self) -> dict[str, str]:
        """Return the bots that are no longer waited for, with the reasons."""
        return dict(self._tally.dropped)


def list_tournaments(workspace: Workspace) -> TournamentListDocument:
    listings = workspace.store.tournaments.listings()
    return TournamentListDocument(tournaments=[ListingDocument.of(each) for each in listings])


def tournament_names(workspace: Workspace) -> list[str]:
    return workspace.store.tournaments.names()


def find_tournament(workspace: Workspace, name: str) -> Tournament:
    return workspace.store.tournaments.named(name)


def show_tournament(workspace: Workspace, request: ShowRequest) -> TournamentDocument:
    controls = Controls.of(request)
    tournament = find_tournament(workspace, request.name)
    anchor = anchor_in(tournament, request.anchor)
    adjusts_luck = settle_luck(workspace, tournament, request.adjust_luck, controls)
    tally = load_tally(workspace, tournament, adjusts_luck)
    return load_results(workspace, tournament, tally, anchor)


def watch_tournament(workspace: Workspace, request: ShowRequest) -> TournamentDocument:
    """Follow someone else's run until it ends, and return the standings."""
    from tournaments.ratings.tally import Tally

    controls = Controls.of(request)
    store = workspace.store
    tournament = find_tournament(workspace, request.name)
    anchor_in(tournament, request.anchor)
    tally = Tally.of(tournament, adjusts_luck=tournament.rates_by_luck(request.adjust_luck))
    last_id = 0
    pool_title = str(tournament.terms)
    # It waits first, since a run that has only just begun may not hold the tournament yet.
    while not controls.stop.wait(WATCH_SECONDS) and store.tournaments.is_running(tournament):
        for game_id, game in store.games.summaries_since(tournament, last_id):
            tally.add(game)
            last_id = game_id
        if tournament.open_goal:  # whose schedule grows
            tournament = store.tournaments.refreshed(tournament)
        controls.on_progress(TournamentProgress.of(tournament, tally, pool_title))
    return show_tournament(workspace, request.changed(on_progress=None))


def close_tournament(workspace: Workspace, request: ShowRequest) -> TournamentDocument:
    """Reveal a tournament's seed, and end additions to it."""
    controls = Controls.of(request)
    tournament = find_tournament(workspace, request.name)
    anchor_in(tournament, request.anchor)
    warn_if_unfinished(workspace, tournament)
    settle_luck(workspace, tournament, request.adjust_luck, controls)  # which may be refused
    workspace.store.tournaments.close(tournament)
    return show_tournament(workspace, request)


def delete_tournament(workspace: Workspace, name: str) -> DeletionDocument:
    games = workspace.store.tournaments.delete(find_tournament(workspace, name))
    return DeletionDocument(deleted=name, games=games)


def games_left(workspace: Workspace, tournament: Tournament) -> int:
    return game_count(tournament) - workspace.store.games.count(tournament)


def left_with_no_game(workspace: Workspace, tournament: Tournament, places: set[int]) -> list[str]:
    """Return the labels of those whose every game would stop counting without these entrants."""
    games = {tuple(seats) for _, seats, _ in workspace.store.games.scores(tournament)}
    without = replace(tournament, excluded=tournament.excluded | places)
    stranded = with_no_game(without, games) - with_no_game(tournament, games)
    return [tournament.labels[place] for place in sorted(stranded)]


def warn_if_unfinished(workspace: Workspace, tournament: Tournament) -> None:
    if left := games_left(workspace, tournament):
        warn(f"{tournament.name} is unfinished, with {count(left, 'game')} to play.")


def load_tally(workspace: Workspace, tournament: Tournament, adjusts_luck: bool) -> Tally:
    from tournaments.ratings.tally import Tally  # which brings NumPy, and a list needs none

    return Tally.of(tournament, workspace.store.games.summaries(tournament), adjusts_luck)


def with_all_calls(workspace: Workspace, tournament: Tournament, standings: Standings) -> Standings:
    """Return standings whose usage has the calls of unfinished games too."""
    from tournaments.ratings.standings import with_paid

    paid = workspace.store.calls.of_tournament(tournament.id).paid_by_bot()
    stored = workspace.store.tournaments.refreshed(tournament).labels  # a report shows aliases
    labels = dict(zip(tournament.labels, stored, strict=False))
    rows = [
        row.changed(llm=with_paid(row.llm, paid.get(labels[row.bot]))) for row in standings.rows
    ]
    return replace(standings, rows=rows)


def load_results(
    workspace: Workspace,
    tournament: Tournament,
    tally: Tally,
    anchor: tuple[str, float] | None,
    viewer: Viewer = Viewer.STRANGER,
    has_aliases: bool = False,
) -> TournamentDocument:
    """Return a tournament's standings, with its stages or its test."""
    stages = stages_of(tournament, workspace.store.games.scores(tournament))
    standings = tally.standings(anchor)
    if tournament.asks_models:
        standings = with_all_calls(workspace, tournament, standings)
    fields = tournament_fields(tournament, standings, stages)
    fields |= fields_of(provenance_of(workspace, tournament, has_aliases))
    fields["seed"] = tournament.seed if access_for(viewer, tournament).seed else None
    if amendments := workspace.store.amendments.of(tournament):
        fields["amendments"] = list(map(AmendmentDocument.of, amendments))
    if tournament.sprt:
        return SprtTournamentDocument(**fields, **sprt_fields(tournament.sprt, tally.pairs))
    return TournamentDocument(**fields)
