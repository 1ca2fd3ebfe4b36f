"""Standings with their intervals drawn as bars, then what else the seating has to show."""

import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.table import Column, Table
from rich.text import Text

from arena.dashboards import teamwork
from arena.dashboards.matrix import HeatMap, Matrix
from arena.dashboards.sprt import judgement
from arena.dashboards.stages import stages
from arena.dashboards.style import figure, heading, names, numbers, table, text
from arena.dashboards.usage import usage
from arena.documents.standings import StandingDocument, StandingsDocument
from arena.documents.tournaments import SprtDocument, TournamentDocument
from engine.words import count, duration, listing
from tournaments.schedule.terms import DUEL, MIXED

CLOSE_CALLS = 4  # spelt out; the rest are counted
NARROWEST_BAR = 10  # long names fold instead
MOST_COLUMNS = 12  # of a crosstable in figures
Interval = tuple[float, float, float]


@dataclass(frozen=True)
class Bar:
    """An interval and its centre, on a scale from `least` to `most`."""

    interval: Interval
    least: float
    most: float

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(5, options.max_width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        step = max(self.most - self.least, 1e-9) / max(options.max_width - 1, 1)
        low, centre, high = (round((value - self.least) / step) for value in self.interval)
        left, line, dot, right = "|-o|" if options.ascii_only else "├─●┤"
        cells = [" "] * low + [line] * (high - low + 1)
        cells[low], cells[high] = left, right
        cells[centre] = dot
        yield Text("".join(cells), style="cyan")


def tournament_dashboard(tournament: TournamentDocument) -> Group:
    parts: list[RenderableType] = [dashboard(tournament.name, tournament)]
    for panel in course(tournament):
        parts += ["", panel]
    return Group(*parts)


def course(tournament: TournamentDocument) -> Iterator[Group]:
    """Yield a tournament's bracket, its Swiss table or its test, if it has one."""
    if tournament.stages:
        yield stages(tournament)
    if isinstance(tournament, SprtDocument):
        yield judgement(tournament, tournament.entrants[0])


def dashboard(title: str, standings: StandingsDocument) -> Group:
    played = count(standings.games, "game")
    if isinstance(standings, TournamentDocument) and standings.games < standings.scheduled:
        played = f"{standings.games:,} of {count(standings.scheduled, 'game')}, unfinished"
    parts: list[RenderableType] = [heading(title, f"{standings.pool_title}, {played}")]
    parts += [text(sentence, "yellow") for sentence in standings.departures]
    parts += ["", ladder(standings)]
    if len({row.pool for row in standings.standings if row.games}) > 1:
        parts.append(text("No games link the groups above, so they cannot be compared.", "dim"))
    parts += [text(sentence, "dim") for sentence in too_close(standings)]
    if standings.games and standings.seating == DUEL:
        parts += [
            *(text(remark, "dim") for remark in remarks(standings)),
            "",
            crosstable(standings),
        ]
    elif standings.games:
        for panel in teamwork.panels(standings):
            parts += ["", panel]
    if any(row.llm for row in standings.standings):
        parts += ["", usage(standings.standings)]
    if any(row.forfeits for row in standings.standings):
        parts += ["", forfeits(standings.standings)]
    return Group(*parts)


def too_close(standings: StandingsDocument) -> Iterator[str]:
    can_be_extended = (
        isinstance(standings, TournamentDocument)
        and standings.can_grow
        and standings.games == standings.scheduled
    )
    for call in standings.close_calls[:CLOSE_CALLS]:
        if not can_be_extended:
            advice = ""
        elif call.more_deals is None:
            advice = "; they may be equal"
        else:
            advice = f"; extend by about {roughly(call.more_deals)}"
        yield f"{call.above} and {call.below} cannot yet be told apart{advice}."
    if (rest := len(standings.close_calls) - CLOSE_CALLS) > 0:
        yield f"Nor can {count(rest, 'more pair')} of neighbours."


def roughly(deals: int) -> str:
    return count(int(float(f"{deals:.2g}")), "deal")


def remarks(standings: StandingsDocument) -> Iterator[str]:
    rows = [row for row in standings.standings if row.games]
    yield f"Moving first is worth {standings.first_move_elo:+z.0f} Elo."
    margins = {row.bot: (row.high or 0) - (row.elo or 0) for row in rows}
    swept = [row.bot for row in rows if row.mean_score in (0, 1)]
    rest = sorted(margins.keys() - swept, key=lambda bot: (margins[bot], bot))
    # Their doubt reaches the others through the mean, which in a large field is hardly at all.
    shared = math.hypot(*(margins[bot] for bot in swept)) / len(rows)
    if len(rest) > 1 and shared > margins[rest[0]] / 2 > 0:
        anchor = shlex.quote(f"{rest[0]}=1500")
        yield (
            f"Winning or losing every game leaves {listing(swept[:3])} loosely placed, which "
            f"widens every interval. To compare the rest, add --anchor {anchor}."
        )


def interval_of(row: StandingDocument, by_elo: bool) -> Interval | None:
    if by_elo and row.low is not None and row.elo is not None and row.high is not None:
        return row.low, row.elo, row.high
    if by_elo or row.mean_score is None or row.score_margin is None:
        return None
    return row.mean_score - row.score_margin, row.mean_score, row.mean_score + row.score_margin


def ladder(standings: StandingsDocument, most_rows: int | None = None) -> Table:
    """By Elo, or by mean score for the seating that has no Elo."""
    seating, rows = standings.seating, standings.standings[:most_rows]
    by_elo = seating != MIXED
    places = places_of(standings)
    has_models = any(row.llm for row in rows)
    is_tight = has_models or any(len(row.bot) > 16 for row in rows)
    bars = "95%" if is_tight else "95% interval"
    # Co-operative results differ by margins, so their ratings lie close together.
    form, score_form = ("z.0f", ".1%") if seating == DUEL else ("z.1f" if by_elo else ".3f", ".3f")
    headings = ["Score", "Games"] if by_elo else ["Games"]
    headings += ["Fallbacks" if has_models else "A move", "Forf." if is_tight else "Forfeits"]
    columns = [
        numbers("#"),
        names("Bot"),
        numbers("Elo" if by_elo else "Score"),
        numbers("+/-"),
        Column(bars, width=NARROWEST_BAR, ratio=1, no_wrap=True, overflow="crop"),
        *map(numbers, headings),
    ]
    grid = table(columns, expand=True)
    for pool in dict.fromkeys(row.pool for row in rows):
        peers = [(row, interval_of(row, by_elo)) for row in rows if row.pool == pool]
        ends = [end for _, interval in peers for end in interval or ()]
        if grid.row_count and ends:
            grid.add_row()
        for row, interval in peers:
            score = [figure(row.mean_score, score_form)] if by_elo else []
            grid.add_row(
                places[row.bot],
                text(row.bot),
                Text(figure(row.elo if by_elo else row.mean_score, form), style="bold"),
                figure(interval[2] - interval[1] if interval else None, form),
                Bar(interval, min(ends), max(ends)) if interval else "",
                *score,
                f"{row.games:,}",
                fallbacks(row) if has_models else duration(row.seconds_a_move),
                Text(f"{row.forfeits:,}", style="red" if row.forfeits else "dim"),
            )
    if unseen := len(standings.standings) - len(rows):
        grid.add_row("", text(f"{unseen} more", "dim"))
    return grid


def places_of(standings: StandingsDocument) -> dict[str, str]:
    """Each pool is ranked apart, and a bot with no games not at all."""
    return {
        row.bot: str(place) if row.games else "-"
        for _, peers in groupby(standings.standings, lambda row: row.pool)
        for place, row in enumerate(peers, 1)
    }


def fallbacks(row: StandingDocument) -> Text:
    moves = row.llm.fallback_moves if row.llm else None
    return Text(figure(moves, ","), style="red" if moves else "dim")


def crosstable(standings: StandingsDocument) -> Matrix | HeatMap:
    scores = standings.crosstable
    if len(scores) > MOST_COLUMNS:
        return HeatMap(scores)
    return Matrix(
        heading("Crosstable", "each row's score against each column, in %"),
        {bot: [score_cell(scores[bot].get(other)) for other in scores] for bot in scores},
    )


def score_cell(score: float | None) -> Text:
    if score is None:
        return Text("-", style="dim")
    return Text(f"{100 * score:.0f}", "green" if score > 0.55 else "red" if score < 0.45 else "")


def forfeits(rows: Sequence[StandingDocument]) -> Group:
    grid = table(["Bot", numbers("Forfeits"), "First reasons"])
    for row in rows:
        if row.forfeits:
            reasons = Text("\n").join(text(reason) for reason in row.forfeit_reasons)
            grid.add_row(text(row.bot), f"{row.forfeits:,}", reasons)
    return Group(heading("Forfeits", "`arena export` has each game's reason"), grid)
