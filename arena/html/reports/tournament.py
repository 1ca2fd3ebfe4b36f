"""A tournament as a web page."""

from statistics import fmean
from typing import Any

from arena.documents.tournaments.tournament import ReportFileDocument
from arena.html.reports import render
from arena.html.tabletop.viewer import inlined, viewer_data
from arena.requests.tournaments import ReportRequest
from arena.service.course.report import TournamentReport, gather_report
from arena.service.progress import Controls
from arena.service.workspace import Workspace
from arena.views.axes import Axis
from arena.views.formats import format_section
from arena.views.intervals import Interval, span_of
from arena.views.provenance import details, releases_sentence
from arena.views.standings import (
    best_crossed,
    interval_of,
    needs_crosstable,
    repeats,
    standings_table,
    too_close,
)
from tournaments.record import score_line
from tournaments.schedule.seating import SEATINGS

LINES = 8  # bots in the chart
HEADROOM = 0.25  # of the chart, above and below the final intervals


def write_report(workspace: Workspace, request: ReportRequest) -> ReportFileDocument:
    report = gather_report(workspace, request, Controls.of(request))
    request.out.write_text(page(report), encoding="utf-8")
    return ReportFileDocument(report=str(request.out))


def page(report: TournamentReport) -> str:
    results = report.results
    intervals = {
        row.bot: interval for row in results.standings if (interval := interval_of(row, results))
    }
    crosstable, crosstable_remark = best_crossed(results)
    scores = [score for row in crosstable.values() for score in row.values()]
    games = {
        f"Game {game_id}: {score_line(game.names, game.record.scores)}": game
        for game_id, game in report.games.items()
    }
    return render(
        "tournament.html",
        title=results.name,
        tournament=results,
        seating=SEATINGS[results.seating],
        table=standings_table(results),
        rows={row.bot: row for row in results.standings},
        labels=report.labels,
        since=report.since,
        movement=report.movement,
        has_crosstable=needs_crosstable(results),
        crosstable=crosstable,
        crosstable_remark=crosstable_remark,
        heat=Axis(min(scores, default=0), max(scores, default=0)),
        too_close=list(too_close(results)),
        repeats=repeats(results.games, results.repeated_games),
        section=format_section(results),
        chart=chart(report, dict(list(intervals.items())[:LINES])) if intervals else None,
        chapters=report.chapters,
        details=details,
        releases=releases_sentence(results),
        viewer=viewer_data(games),
        inlined=inlined,
    )


def chart(report: TournamentReport, finals: dict[str, Interval]) -> dict[str, Any]:
    """Return these bots' ratings as the games came in, and axes that fit how they ended."""
    low, high = span_of(list(finals.values()))
    up = Axis(low - HEADROOM * (high - low), high + HEADROOM * (high - low))
    ends = {bot: centre for bot, (_, centre, _) in finals.items() if up.holds(centre)}
    lines: dict[str, list[tuple[int, float]]] = {bot: [] for bot in ends}
    by_elo = SEATINGS[report.results.seating].has_elo
    for games, merits in report.history:
        if drawn := [bot for bot in ends if bot in merits]:
            # A hopeless bot sinks with every game, and by the mean would lift all the others.
            shift = fmean(ends[bot] - merits[bot] for bot in drawn) if by_elo else 0
            for bot in drawn:
                lines[bot].append((games, merits[bot] + shift))
    return {
        "lines": lines,
        "off_scale": [bot for bot in finals if bot not in ends],
        "up": up,
        "across": Axis(0, report.results.games),
    }
