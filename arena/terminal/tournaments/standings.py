"""Standings with their intervals drawn as bars, then what else the seating has to show."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from arena.documents.tournaments.standings import LeaderboardDocument, StandingsDocument
from arena.documents.tournaments.tournament import (
    AmendmentDocument,
    TournamentDocument,
)
from arena.service.progress import Progress
from arena.terminal.matrix import HeatMap, Matrix
from arena.terminal.style import heading, numbers, table, text
from arena.terminal.tables import Grid, titled
from arena.terminal.tournaments import teamwork
from arena.terminal.tournaments.formats import drawn_section
from arena.terminal.tournaments.provenance import footer
from arena.terminal.tournaments.usage import usage
from arena.views.formats import format_section
from arena.views.listings import pools_table
from arena.views.standings import (
    best_crossed,
    first_move,
    needs_crosstable,
    repeats,
    standings_table,
    too_close,
)
from arena.views.words import local_time
from engine.words import count
from tournaments.ratings.standings import Standing
from tournaments.schedule.seating import SEATINGS

MOST_COLUMNS = 12  # of a crosstable in figures


def tournament_dashboard(tournament: TournamentDocument) -> Group:
    parts: list[RenderableType] = [dashboard(tournament.name, tournament)]
    if section := format_section(tournament):
        parts += ["", drawn_section(section)]
    if tournament.amendments:
        title = heading("Amendments", "--json has the standings before each")
        parts += ["", title, *(text(amendment_line(each)) for each in tournament.amendments)]
    return Group(*parts, "", footer(tournament, tournament.rules_version))


def leaderboard_dashboard(board: LeaderboardDocument) -> Group:
    parts: list[RenderableType] = []
    if board.games:
        parts += [dashboard("Leaderboard", board), "", footer(board, board.rules_version)]
    if board.other_pools:
        parts += ["", titled(pools_table(board.other_pools))]
    return Group(*parts)


def amendment_line(change: AmendmentDocument) -> str:
    what = f"{change.kind} {change.entrant}"
    if change.games:
        what = f"replayed {count(len(change.games), 'forfeited game')} of {change.entrant}"
    before = [row.elo for row in change.standings_before if row.bot == change.entrant and row.elo]
    rating = f", then rated {before[0]:.0f}" if before else ""
    when = local_time(change.created, "%Y-%m-%d %H:%M")
    return f"{when}  {change.made_by} {what}{rating}: {change.reason}"


def dashboard(title: str, standings: StandingsDocument) -> Group:
    played = count(standings.games, "game")
    if isinstance(standings, TournamentDocument) and standings.games < standings.scheduled:
        is_exact = not standings.is_open_ended
        played = f"{Progress(standings.games, standings.scheduled, is_exact=is_exact)}, unfinished"
    parts: list[RenderableType] = [heading(title, f"{standings.pool_title}, {played}")]
    parts += [text(sentence, "yellow") for sentence in standings.departures]
    if not standings.standings:
        return Group(*parts, "", text("Every entrant has been excluded or withdrawn."))
    parts += ["", Grid(standings_table(standings))]
    if len({row.pool for row in standings.standings if row.games}) > 1:
        parts.append(text("No games link the groups above, so they cannot be compared.", "dim"))
    parts += [text(sentence, "dim") for sentence in too_close(standings)]
    if standings.games:
        parts += [text(remark, "dim") for remark in remarks(standings)]
    if standings.games and SEATINGS[standings.seating].is_head_to_head:
        if needs_crosstable(standings):
            parts += ["", crosstable(standings)]
    elif standings.games:
        for panel in teamwork.panels(standings):
            parts += ["", panel]
    if any(row.llm for row in standings.standings):
        parts += ["", usage({row.bot: row.llm for row in standings.standings if row.llm})]
    if any(row.forfeits for row in standings.standings):
        parts += ["", forfeits(standings.standings)]
    return Group(*parts)


def remarks(standings: StandingsDocument) -> Iterator[str]:
    if standings.is_adjusted:
        yield "The ratings go by Adjusted, which is each score less its luck."
    elif standings.has_people:
        specs = standings.specs.values() if isinstance(standings, LeaderboardDocument) else ()
        who = "People and agents" if any(each.kind == "agent" for each in specs) else "People"
        yield f"{who} are rated by their scores less their luck, where that was measured."
    if SEATINGS[standings.seating].has_tables:
        yield "Elo goes by who finished above whom. Score is a seat's share of the points."
    if sentence := repeats(standings.games, standings.repeated_games):
        yield sentence
    if sentence := first_move(standings):
        yield sentence


def crosstable(standings: StandingsDocument) -> RenderableType:
    scores, remark = best_crossed(standings)
    kind = "plain score" if standings.is_adjusted else "score"
    meaning = f"each row's {kind} against each column, in %"
    if SEATINGS[standings.seating].has_tables:
        meaning = "how often each row finished above each column, in %"
    if len(scores) > MOST_COLUMNS:
        return Group(HeatMap(scores), *([text(remark, "dim")] if remark else []))
    return Matrix(
        heading("Crosstable", meaning),
        {bot: [score_cell(scores[bot].get(other)) for other in scores] for bot in scores},
    )


def score_cell(score: float | None) -> Text:
    if score is None:
        return Text("-", style="dim")
    return Text(f"{100 * score:.0f}", "green" if score > 0.55 else "red" if score < 0.45 else "")


def forfeits(rows: Sequence[Standing]) -> Group:
    grid = table(["Bot", numbers("Forfeits"), "First reasons"])
    for row in rows:
        if row.forfeits:
            reasons = Text("\n").join(text(reason) for reason in row.forfeit_reasons)
            grid.add_row(text(row.bot), f"{row.forfeits:,}", reasons)
    return Group(heading("Forfeits", "`arena export` has each game's reason"), grid)
