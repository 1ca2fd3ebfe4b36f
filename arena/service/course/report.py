"""Gathers what a tournament's web page shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from arena.documents.tournaments.tournament import TournamentDocument
from arena.requests.tournaments import ReportRequest
from arena.service.course.results import load_class_tournament, load_contest_tournaments
from arena.service.files import check_page
from arena.service.progress import Controls, Progress
from arena.service.tournaments.games import FinishedGame, shown_to, stored_game
from arena.service.tournaments.luck import settle_luck
from arena.service.tournaments.results import find_tournament, load_results, load_tally
from arena.service.tournaments.terms import anchor_in
from arena.service.visibility import (
    Viewer,
    access_for,
    public_labels,
    relabelled,
    without_authors,
    without_reasons,
)
from arena.service.workspace import Workspace
from engine.catalog import build_game
from engine.errors import ArenaError
from engine.game import Chapter
from tournaments.ladder.movement import movements, places_by_owner
from tournaments.ratings.tally import Tally
from tournaments.record import distinct_names
from tournaments.schedule.exclusion import counts
from tournaments.schedule.tournament import Tournament

SAMPLE = 6  # games to step through
CHECKPOINTS = 24


@dataclass(frozen=True)
class TournamentReport:
    results: TournamentDocument
    history: list[tuple[int, dict[str, float]]]
    """After so many games, each bot's Elo about a mean of 1500; in the mixed seating, its score."""
    chapters: list[Chapter]
    games: dict[int, FinishedGame]
    """A spread of them, by id."""
    labels: dict[str, str]
    """What each bot is shown as."""
    since: str | None
    movement: dict[str, int | None]
    """The places that each entry has risen since then. None for a new one."""


def gather_report(
    workspace: Workspace, request: ReportRequest, controls: Controls[Progress]
) -> TournamentReport:
    """Return what a spectator may see of a tournament."""
    tournament = find_tournament(workspace, request.name)
    check_page(workspace, request.out, request.force)
    anchor = anchor_in(tournament, request.anchor)
    earlier = tournament_before(workspace, tournament, request.since)
    adjusts_luck = settle_luck(workspace, tournament, request.adjust_luck, controls)
    labels = {bot.label: bot.label for bot in tournament.bots}
    if tournament.has_entries and not request.real_names:
        labels = public_labels(workspace, tournament)
    public = relabelled(tournament, labels)
    history, sample, tally = read_games(workspace, public, adjusts_luck)
    if not access_for(Viewer.SPECTATOR, tournament).cards:
        sample = []
    try:
        chapters = list(build_game(tournament.terms.setup).rulebook())
        games = {each: public_game(workspace, each, labels, request.real_names) for each in sample}
    except ArenaError:  # results outlive the rules that they were played by
        chapters = []
        games = {}
    held = (labels[anchor[0]], anchor[1]) if anchor else None
    results = load_results(
        workspace, public, tally, held, Viewer.SPECTATOR, has_aliases=not request.real_names
    )
    if tournament.has_entries and not request.real_names:
        rows = [without_reasons(row) for row in results.standings]
        results = results.changed(standings=rows)
    movement: dict[str, int | None] = {}
    if earlier:
        before = load_tally(workspace, earlier, earlier.rates_by_luck(None)).standings().rows
        now = latest_entries(public)
        moved = movements(
            before=places_by_owner(before, latest_entries(earlier)),
            now=places_by_owner(results.standings, now),
        )
        played = (row.bot for row in results.standings if row.games and row.bot in now)
        movement = {label: moved.get(now[label]) for label in played}
    since = earlier.name if earlier else None
    return TournamentReport(results, history, chapters, games, labels, since, movement)


def public_game(
    workspace: Workspace, number: int, labels: Mapping[str, str], has_real_names: bool
) -> FinishedGame:
    stored = stored_game(workspace, str(number))
    game = shown_to(Viewer.SPECTATOR, stored, workspace)
    if has_real_names or not stored.tournament.has_entries:
        return game
    names = distinct_names([labels[bot.label] for bot in stored.bots])
    return replace(game, record=without_authors(game.record), names=names)


def tournament_before(
    workspace: Workspace, later: Tournament, name: str | None
) -> Tournament | None:
    if name is not None:
        return None if name.casefold() == "none" else load_class_tournament(workspace, name)
    if not later.is_contest:
        return None
    others = takewhile(lambda each: each.id != later.id, load_contest_tournaments(workspace))
    alike = [each for each in others if each.terms.setup.name == later.terms.setup.name]
    return alike[-1] if alike else None


def latest_entries(tournament: Tournament) -> dict[str, str]:
    """Return each contestant's name, by the label of their latest version."""
    bots = sorted((bot for bot in tournament.entrants if bot.entry), key=lambda bot: bot.number)
    labels = {bot.owner: bot.label for bot in bots}
    return {label: owner for owner, label in labels.items()}


def read_games(
    workspace: Workspace, tournament: Tournament, adjusts_luck: bool
) -> tuple[list[tuple[int, dict[str, float]]], list[int], Tally]:
    """In one pass: the ratings as games came in, a spread of games' ids, and the whole tally."""
    tally = Tally.of(tournament, adjusts_luck=adjusts_luck)
    history = []
    sample: list[int] = []
    total = workspace.store.games.count(tournament)
    deal = max(2, tournament.terms.games_a_deal)
    step = max(1, total // CHECKPOINTS // deal) * deal  # so that it falls after whole deals
    stride = total // SAMPLE // deal * deal + 1  # so that each bot is seen in every seat
    for place, (game_id, game) in enumerate(workspace.store.games.packed(tournament)):
        tally.add(game.summary)
        if place % stride == 0 and len(sample) < SAMPLE and counts(tournament, game.summary.seats):
            sample.append(game_id)
        if tally.games % step == 0 or tally.games == total:
            history.append((tally.games, tally.merits()))
    return history, sample, tally
