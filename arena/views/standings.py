"""Standings as a table, and the sentences that go under it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING

from arena.views.intervals import Interval, span_of
from arena.views.words import figure
from engine.display import Cell, Column, Panel, Span, Words
from engine.words import count, duration
from tournaments.ratings.standings import Standing, places_of
from tournaments.schedule.seating import SEATINGS

if TYPE_CHECKING:
    from arena.documents.tournaments.standings import StandingsDocument

CLOSE_CALLS = 4  # spelt out; the rest are counted
MOST_CROSSED = 100  # bots in a crosstable
LONG_NAME = 16
LONG_BESIDE_ADJUSTED = 10  # since that column takes room
CLEARLY = 1.4  # margins from 0, which chance reaches in under one tournament in a hundred


def standings_table(standings: StandingsDocument, most_rows: int | None = None) -> Panel:
    """Return the bots, best first, with a gap between groups that no games link."""
    rows = standings.standings[:most_rows]
    places = places_of(row for row in standings.standings if standings.ranks(row))
    has_models = any(row.llm for row in rows)
    longest = LONG_BESIDE_ADJUSTED if standings.is_adjusted else LONG_NAME
    is_tight = has_models or any(len(row.bot) > longest for row in rows)
    is_tight |= standings.is_adjusted and not SEATINGS[standings.seating].is_head_to_head
    layout = Layout(standings, has_models, is_tight)
    table: list[list[Cell]] = []
    for _, same in groupby(rows, lambda row: row.pool):
        peers = list(same)
        known = [interval for row in peers if (interval := interval_of(row, standings))]
        if table and known:
            table.append([])
        scale = span_of(known) if known else (0, 0)
        table += [list(layout.cells(row, places.get(row.bot), scale).values()) for row in peers]
    columns = list(layout.cells(Standing(bot=""), None, (0, 0)))
    if unseen := len(standings.standings) - len(rows):
        table.append(["", Words(f"{unseen} more", "quiet")])
    return Panel("", table, columns)


class Layout:
    """The columns of one table of standings."""

    def __init__(self, standings: StandingsDocument, has_models: bool, is_tight: bool) -> None:
        self.standings = standings
        self.seating = SEATINGS[standings.seating]
        self.has_models = has_models
        self.is_tight = is_tight

    def cells(
        self, row: Standing, place: int | None, scale: tuple[float, float]
    ) -> dict[Column, Cell]:
        """Return a bot's cell in each column. Every screen shows what is added here."""
        seating = self.seating
        interval = interval_of(row, self.standings)
        margin = interval[2] - interval[1] if interval else None
        figures = {"Elo": row.elo} if seating.has_elo else {}
        if self.standings.is_adjusted:
            figures["Adjusted"] = row.adjusted_score
        figures["Score"] = row.mean_score
        (rated_by, rating), *scores = figures.items()
        cells: dict[Column, Cell] = {
            Column("#", "figures"): figure(place, "d"),
            Column("Bot", "names"): row.bot,
            Column(rated_by, "figures"): Words(figure(rating, seating.rating_format), "clear"),
            Column("+/-", "figures"): figure(margin, seating.rating_format),
            Column("95%" if self.is_tight else "95% interval", "spans"): (
                Span(interval, *scale) if interval else ""
            ),
        }
        for title, score in scores:
            cells[spare(title)] = figure(score, seating.score_format)
        cells[Column("Games", "figures")] = f"{row.games:,}"
        if self.has_models:
            cells[spare("Fallbacks")] = faults(row.llm.fallback_moves if row.llm else None)
        else:
            cells[spare("A move")] = duration(row.seconds_a_move)
        is_short = self.is_tight or self.standings.is_adjusted
        cells[spare("Forf." if is_short else "Forfeits")] = faults(row.forfeits)
        return cells


def spare(title: str) -> Column:
    return Column(title, "figures", is_spare=True)


def faults(number: int | None) -> Words:
    return Words(figure(number, ","), "alarm" if number else "quiet")


def interval_of(row: Standing, standings: StandingsDocument) -> Interval | None:
    """Return the Elo's comparison interval; in a seating with no Elo, the score's."""
    if SEATINGS[standings.seating].has_elo:
        return around(row.elo, row.margin)
    if standings.is_adjusted:
        return around(row.adjusted_score, row.adjusted_margin)
    return around(row.mean_score, row.score_margin)


def around(centre: float | None, margin: float | None) -> Interval | None:
    return None if centre is None or margin is None else (centre - margin, centre, centre + margin)


def too_close(standings: StandingsDocument) -> Iterator[str]:
    for call in standings.close_calls[:CLOSE_CALLS]:
        if not standings.can_be_extended or 2 * standings.repeated_games >= standings.games:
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


def repeats(games: int, repeated: int) -> str | None:
    """Return what to say of games that went just as others did, if any did."""
    if not repeated:
        return None
    different = games - repeated
    if 2 * repeated < games:
        return f"Repeated games narrow no interval: {different:,} of the {games:,} are different."
    return (
        f"These {games:,} games are {count(different, 'game')} over and over, so the intervals "
        f"are those of {different:,}. More random openings (--openings) would vary them."
    )


def first_move(standings: StandingsDocument) -> str | None:
    """Return what moving first is worth, if the games show clearly that it is worth anything."""
    elo = standings.first_move_elo
    margin = standings.first_move_margin
    if margin is None or abs(elo) < max(1.0, CLEARLY * margin):
        return None
    return f"Moving first is worth {elo:+.0f} ±{margin:.0f} Elo."


def needs_crosstable(standings: StandingsDocument) -> bool:
    """For two bots that are compared with each other, it would only repeat their scores."""
    return len(standings.standings) > 2 or SEATINGS[standings.seating].has_strangers


def best_crossed(standings: StandingsDocument) -> tuple[dict[str, dict[str, float]], str]:
    """Return the crosstable's rows that are worth drawing, and a sentence on any others."""
    rows = dict(islice(standings.crosstable.items(), MOST_CROSSED))
    if len(standings.crosstable) <= MOST_CROSSED:
        return rows, ""
    return rows, f"The crosstable shows the best {MOST_CROSSED}. The JSON has all of it."
