"""Standings with their intervals drawn as bars, the crosstable, and forfeits."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.table import Column, Table
from rich.text import Text

from arena.dashboards.style import duration, figure, heading, numbers, table, text, words
from engine.words import count, listing
from tournaments.standings import Standing, Standings

NAME_WIDTH = 24


@dataclass(frozen=True)
class Bar:
    """An interval and its centre, on a scale from `least` to `most`."""

    row: Standing
    least: float
    most: float

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(7, options.max_width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.row.low is None or self.row.elo is None or self.row.high is None:
            return
        step = max(self.most - self.least, 1e-9) / max(options.max_width - 1, 1)
        low, centre, high = (
            round((value - self.least) / step)
            for value in (self.row.low, self.row.elo, self.row.high)
        )
        left, line, dot, right = "|-o|" if options.ascii_only else "├─●┤"
        cells = [" "] * low + [line] * (high - low + 1)
        cells[low], cells[high] = left, right
        cells[centre] = dot
        yield Text("".join(cells), style="cyan")


def dashboard(title: str, standings: Standings, scheduled: int | None = None) -> Group:
    played = count(standings.games, "game")
    if scheduled is not None and standings.games < scheduled:
        played = f"{standings.games:,} of {count(scheduled, 'game')}, unfinished"
    parts: list[RenderableType] = [heading(title, f"{standings.terms}, {played}"), ""]
    parts.append(ladder(standings.rows))
    if standings.games:
        parts += [text(remark, "dim") for remark in remarks(standings)]
        parts += ["", Crosstable(standings)]
    if any(row.forfeits for row in standings.rows):
        parts += ["", forfeits(standings.rows)]
    return Group(*parts)


def remarks(standings: Standings) -> Iterator[str]:
    rows = [row for row in standings.rows if row.games]
    yield f"Moving first is worth {standings.first_move_elo:+z.0f} Elo."
    if len({row.pool for row in rows}) > 1:
        yield "No games link the groups above, so they cannot be compared."
    swept = [row.bot for row in rows if row.mean_score in (0, 1)]
    rest = [row.bot for row in rows if row.bot not in swept]
    if swept and len(rest) > 1 and not any(row.low == row.high for row in rows):
        yield (
            f"Winning or losing every game leaves {listing(swept[:3])} loosely placed, which widens "
            f"every interval. To compare the rest, add --anchor {shlex.quote(f'{rest[-1]}=1500')}."
        )


def ladder(rows: Sequence[Standing]) -> Table:
    name = words("Bot")
    name.max_width = NAME_WIDTH
    grid = table(
        [
            *(numbers("#"), name, numbers("Elo"), numbers("+/-")),
            Column("95% interval", ratio=1, no_wrap=True, overflow="crop"),
            *map(numbers, ("Score", "Games", "A move", "Forfeits")),
        ],
        expand=True,
    )
    for pool in dict.fromkeys(row.pool for row in rows):
        peers = [row for row in rows if row.pool == pool]
        least = min((row.low for row in peers if row.low is not None), default=0.0)
        most = max((row.high for row in peers if row.high is not None), default=0.0)
        if grid.row_count and peers[0].games:
            grid.add_row()
        for place, row in enumerate(peers, 1):
            margin = None if row.high is None or row.elo is None else row.high - row.elo
            grid.add_row(
                "-" if row.elo is None else str(place),
                text(row.bot),
                Text(figure(row.elo, "z.0f"), style="bold"),
                figure(margin, ".0f"),
                Bar(row, least, most),
                figure(row.mean_score, ".1%"),
                f"{row.games:,}",
                duration(row.seconds_a_move),
                Text(f"{row.forfeits:,}", style="red" if row.forfeits else "dim"),
            )
    return grid


@dataclass(frozen=True)
class Crosstable:
    """Each row's score against each column, in as many blocks as the width calls for."""

    standings: Standings

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        cells = self.standings.crosstable
        bots = list(cells)
        name_width = min(NAME_WIDTH, max(map(len, bots)))
        across = max(1, (options.max_width - name_width - 6) // 5)
        yield heading("Crosstable", "each row's score against each column, in %")
        for start in range(0, len(bots), across):
            columns = bots[start : start + across]
            name = Column("Bot", max_width=NAME_WIDTH, overflow="fold")
            grid = table(
                [numbers("#"), name, *(numbers(f"{bots.index(b) + 1:3}") for b in columns)]
            )
            for place, bot in enumerate(bots, 1):
                scores = (score_cell(cells[bot].get(other)) for other in columns)
                grid.add_row(str(place), text(bot), *scores)
            yield from ([""] if start else [])
            yield grid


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
