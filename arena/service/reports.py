"""Gathers what a tournament's web page shows."""

from dataclasses import dataclass
from pathlib import Path

from arena.documents.tournaments import TournamentDocument
from arena.service.games import FinishedGame, shown_to, stored_game
from arena.service.luck import measure_luck
from arena.service.out_files import check_page
from arena.service.progress import Controls, Progress
from arena.service.requests import read_anchor
from arena.service.stored import ShowRequest, find_tournament, results_of
from arena.service.visibility import Viewer, access_for
from arena.service.workspace import Workspace
from engine.catalog import build_game
from engine.errors import ArenaError
from engine.game import Chapter
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament

SAMPLE = 6  # games to step through
CHECKPOINTS = 24


class ReportRequest(ShowRequest):
    out: Path


@dataclass(frozen=True)
class TournamentReport:
    results: TournamentDocument
    history: list[tuple[int, dict[str, float]]]
    """After so many games, each bot's Elo about a mean of 1500; in the mixed seating, its score."""
    chapters: list[Chapter]
    games: dict[int, FinishedGame]
    """A spread of them, by id."""


def gather_report(
    workspace: Workspace, request: ReportRequest, controls: Controls[Progress]
) -> TournamentReport:
    """Return what a spectator may see of a tournament."""
    tournament = find_tournament(workspace, request.name)
    check_page(workspace, request.out)
    anchor = read_anchor(request.anchor, tournament.terms, tournament.labels)
    if request.adjust_luck:
        measure_luck(workspace, tournament.terms, tournament, controls)
    history, sample, tally = read_games(workspace, tournament, request.adjust_luck)
    if not access_for(Viewer.SPECTATOR, tournament).cards:
        sample = []
    try:
        chapters = list(build_game(tournament.terms.setup).rulebook())
        games = {
            game_id: shown_to(Viewer.SPECTATOR, stored_game(workspace, str(game_id)), workspace)
            for game_id in sample
        }
    except ArenaError:  # results outlive the rules that they were played by
        chapters, games = [], {}
    results = results_of(workspace, tournament, tally, anchor, Viewer.SPECTATOR)
    return TournamentReport(results, history, chapters, games)


def read_games(
    workspace: Workspace, tournament: Tournament, adjusts_luck: bool
) -> tuple[list[tuple[int, dict[str, float]]], list[int], Tally]:
    """In one pass: the ratings as games came in, a spread of games' ids, and the whole tally."""
    tally, history = Tally.of(tournament, adjusts_luck=adjusts_luck), []
    sample: list[int] = []
    total = workspace.store.games.count(tournament)
    step = max(2, total // CHECKPOINTS // 2 * 2)  # even, so that it falls after whole deals
    stride = max(1, total // SAMPLE) | 1  # odd, so that each bot is seen in both seats
    for place, (game_id, game) in enumerate(workspace.store.games.packed(tournament)):
        tally.add(game.summary)
        if place % stride == 0 and len(sample) < SAMPLE:
            sample.append(game_id)
        if tally.games % step == 0 or tally.games == total:
            history.append((tally.games, tally.merits()))
    return history, sample, tally
