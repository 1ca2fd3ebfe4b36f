"""A tournament as a web page."""

import io
from typing import Any

from rich.console import Console

from arena.dashboards.standings import course, interval_of, places_of, too_close
from arena.documents.standings import StandingsDocument
from arena.documents.tournaments import ReportFileDocument, TournamentDocument
from arena.report import render
from arena.service.reports import ReportRequest, TournamentReport, gather_report
from arena.service.workspace import Workspace
from arena.tabletop.viewer import inlined, viewer_data
from tournaments.record import score_line
from tournaments.schedule.terms import DUEL, MIXED

LINES = 8  # bots in the chart


def write_report(workspace: Workspace, request: ReportRequest) -> ReportFileDocument:
    request.out.write_text(page(gather_report(workspace, request)), encoding="utf-8")
    return ReportFileDocument(report=str(request.out))


def page(report: TournamentReport) -> str:
    results = report.results
    by_elo = results.seating != MIXED
    intervals = [interval_of(row, by_elo) for row in results.standings]
    games = {
        f"Game {game_id}: {score_line(game.names, game.record.scores)}": game
        for game_id, game in report.games.items()
    }
    return render(
        "tournament.html",
        title=results.name,
        tournament=results,
        by_elo=by_elo,
        is_duel=results.seating == DUEL,
        rows=list(zip(results.standings, intervals, strict=True)),
        places=places_of(results),
        scale=scale_of([end for interval in intervals for end in interval or ()]),
        heat=scale_of([score for row in results.crosstable.values() for score in row.values()]),
        too_close=list(too_close(results)),
        course=course_lines(results),
        chart=chart(report),
        chapters=report.chapters,
        viewer=viewer_data(games),
        inlined=inlined,
    )


def scale_of(values: list[float]) -> tuple[float, float]:
    """Where a scale starts, and its length."""
    low, high = min(values, default=0.0), max(values, default=0.0)
    return (low, high - low) if low < high else (low - 0.5, 1.0)


def course_lines(results: TournamentDocument) -> list[str]:
    """Return the bracket, the Swiss table or the test, as the terminal shows it."""
    console = Console(file=io.StringIO(), width=90, record=True, markup=False)
    for panel in course(results):
        console.print(panel)
    return console.export_text().splitlines()


def chart(report: TournamentReport) -> dict[str, Any]:
    """Return the best bots' ratings as the games came in, and the scale that fits them."""
    anchor, is_mixed = report.anchor, report.results.seating == MIXED

    def values(standings: StandingsDocument) -> dict[str, float]:
        found = {row.bot: row.mean_score if is_mixed else row.elo for row in standings.standings}
        shift = anchor[1] - (found[anchor[0]] or anchor[1]) if anchor else 0
        return {bot: value + shift for bot, value in found.items() if value is not None}

    steps = [(each.games, values(each)) for each in report.history]
    lines = {
        row.bot: [(games, found[row.bot]) for games, found in steps if row.bot in found]
        for row in report.results.standings[:LINES]
    }
    return {"lines": lines, "scale": scale_of([y for line in lines.values() for _, y in line])}
