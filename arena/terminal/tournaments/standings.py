"""Standings with their intervals drawn as bars, then what else the seating has to show."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from arena.documents.tournaments.standings import StandingDocument, StandingsDocument
from arena.documents.tournaments.tournament import (
    AmendmentDocument,
    SprtDocument,
    TournamentDocument,
)
from arena.terminal.matrix import HeatMap, Matrix
from arena.terminal.style import figure, heading, local_time, names, numbers, table, text
from arena.terminal.tournaments import teamwork
from arena.terminal.tournaments.sprt import judgement
from arena.terminal.tournaments.stages import stages
from arena.terminal.tournaments.usage import usage
from arena.views.intervals import Bar, Interval, span_of
from engine.words import count, duration
from tournaments.schedule.terms import DUEL, MIXED

CLOSE_CALLS = 4  # spelt out; the rest are counted
NARROWEST_BAR = 10  # long names fold instead
MOST_COLUMNS = 12  # of a crosstable in figures
MOST_CROSSED = 100  # bots in any crosstable


def tournament_dashboard(tournament: TournamentDocument) -> Group:
    parts: list[RenderableType] = [dashboard(tournament.name, tournament)]
    for panel in course(tournament):
        parts += ["", panel]
    if tournament.amendments:
        title = heading("Amendments", "--json has the standings before each")
        parts += ["", title, *(text(amendment_line(each)) for each in tournament.amendments)]
    return Group(*parts)


def amendment_line(change: AmendmentDocument) -> str:
    what = f"{change.kind} {change.entrant}"
    if change.games:
        what = f"replayed {count(len(change.games), 'forfeited game')} of {change.entrant}"
    before = [row.elo for row in change.standings_before if row.bot == change.entrant and row.elo]
    rating = f", then rated {before[0]:.0f}" if before else ""
    when = local_time(change.created, "%Y-%m-%d %H:%M")
    return f"{when}  {change.made_by} {what}{rating}: {change.reason}"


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
    if not standings.standings:
        return Group(*parts, "", text("Every entrant has been excluded or withdrawn."))
    parts += ["", ladder(standings)]
    if len({row.pool for row in standings.standings if row.games}) > 1:
        parts.append(text("No games link the groups above, so they cannot be compared.", "dim"))
    parts += [text(sentence, "dim") for sentence in too_close(standings)]
    if standings.games:
        parts += [text(remark, "dim") for remark in remarks(standings)]
    if standings.games and standings.seating == DUEL:
        parts += ["", crosstable(standings)]
    elif standings.games:
        for panel in teamwork.panels(standings):
            parts += ["", panel]
    if any(row.llm for row in standings.standings):
        parts += ["", usage({row.bot: row.llm for row in standings.standings if row.llm})]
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
    if standings.is_adjusted:
        yield "The ratings go by Adjusted, which is each score less its luck."
    elif standings.has_people:
        yield "People are rated by their scores less their luck, where that was measured."
    if standings.has_first_move:
        yield f"Moving first is worth {standings.first_move_elo:+z.0f} Elo."


def interval_of(row: StandingDocument, standings: StandingsDocument) -> Interval | None:
    """Return the Elo's comparison interval; in a seating with no Elo, the score's."""
    if standings.seating != MIXED:
        centre, margin = row.elo, row.margin
    elif standings.is_adjusted:
        centre, margin = row.adjusted_score, row.adjusted_margin
    else:
        centre, margin = row.mean_score, row.score_margin
    return None if centre is None or margin is None else (centre - margin, centre, centre + margin)


def ladder(standings: StandingsDocument, most_rows: int | None = None) -> Table:
    """Return the standings as a table: by Elo, or by mean score in the mixed seating."""
    seating, rows = standings.seating, standings.standings[:most_rows]
    by_elo, is_adjusted = seating != MIXED, standings.is_adjusted
    places = places_of(standings)
    has_models = any(row.llm for row in rows)
    is_tight = has_models or is_adjusted or any(len(row.bot) > 16 for row in rows)
    bars = "95%" if is_tight else "95% interval"
    # Co-operative results differ by margins, so their ratings lie close together.
    form, score_form = ("z.0f", "z.1%") if seating == DUEL else ("z.1f" if by_elo else ".3f", ".3f")
    scores = {"Adjusted": "adjusted_score"} if is_adjusted else {}
    scores["Score"] = "mean_score"
    first = "Elo" if by_elo else next(iter(scores))
    scores.pop(first, None)
    headings = [*scores, "Games", "Fallbacks" if has_models else "A move"]
    columns = [
        numbers("#"),
        names("Bot"),
        numbers(first),
        numbers("+/-"),
        Column(bars, width=NARROWEST_BAR, ratio=1, no_wrap=True, overflow="crop"),
        *map(numbers, [*headings, "Forf." if is_tight else "Forfeits"]),
    ]
    grid = table(columns, expand=True)
    for _, same in groupby(rows, lambda row: row.pool):
        peers = [(row, interval_of(row, standings)) for row in same]
        known = [interval for _, interval in peers if interval]
        if grid.row_count and known:
            grid.add_row()
        span = span_of(known) if known else (0, 0)
        for row, interval in peers:
            score = row.adjusted_score if is_adjusted else row.mean_score
            grid.add_row(
                places[row.bot],
                text(row.bot),
                Text(figure(row.elo if by_elo else score, form), style="bold"),
                figure(interval[2] - interval[1] if interval else None, form),
                Bar(interval, *span) if interval else "",
                *(figure(getattr(row, key), score_form) for key in scores.values()),
                f"{row.games:,}",
                fallbacks(row) if has_models else duration(row.seconds_a_move),
                Text(f"{row.forfeits:,}", style="red" if row.forfeits else "dim"),
            )
    if unseen := len(standings.standings) - len(rows):
        grid.add_row("", text(f"{unseen} more", "dim"))
    return grid


def places_of(standings: StandingsDocument) -> dict[str, str]:
    """Return each bot's place. Each pool is ranked apart, and a bot with no games not at all."""
    places = {row.bot: "-" for row in standings.standings}
    for _, peers in groupby(standings.standings, lambda row: row.pool):
        played = (row for row in peers if row.games)
        places |= {row.bot: str(place) for place, row in enumerate(played, 1)}
    return places


def fallbacks(row: StandingDocument) -> Text:
    moves = row.llm.fallback_moves if row.llm else None
    return Text(figure(moves, ","), style="red" if moves else "dim")


def best_crossed(standings: StandingsDocument) -> tuple[dict[str, dict[str, float]], str]:
    """Return the crosstable's rows that are worth drawing, and a sentence on any others."""
    rows = dict(islice(standings.crosstable.items(), MOST_CROSSED))
    if len(standings.crosstable) <= MOST_CROSSED:
        return rows, ""
    return rows, f"The crosstable shows the best {MOST_CROSSED}. The JSON has all of it."


def crosstable(standings: StandingsDocument) -> RenderableType:
    scores, remark = best_crossed(standings)
    kind = "plain score" if standings.is_adjusted else "score"
    if len(scores) > MOST_COLUMNS:
        return Group(HeatMap(scores), *([text(remark, "dim")] if remark else []))
    return Matrix(
        heading("Crosstable", f"each row's {kind} against each column, in %"),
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
