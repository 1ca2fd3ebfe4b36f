"""What a co-operative tournament shows besides its standings."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from arena.documents.tournaments.standings import StandingsDocument
from arena.terminal.matrix import Matrix
from arena.terminal.style import heading, names, numbers, table, text
from arena.views.words import figure
from tournaments.ratings.standings import RoleRecord
from tournaments.schedule.seating import SEATINGS


def panels(standings: StandingsDocument) -> Iterator[RenderableType]:
    yield group_results(standings)
    if SEATINGS[standings.seating].has_strangers:
        yield cross_play(standings)
        yield gaps(standings)
    if any(row.personal_victories for row in standings.standings):
        yield personal_victories(standings)


def plus_or_minus(value: float | None, margin: float | None, form: str = ".3f") -> str:
    return figure(value, form) + ("" if margin is None else f" +/- {margin:.3f}")


def group_results(standings: StandingsDocument) -> Group:
    titles: tuple[str, ...] = "Seat score", "Team score", "Group wins", "Cards left"
    if standings.is_adjusted:
        titles = "Adjusted", "Plain", *titles[1:]
    grid = table([numbers("#"), names("Bot"), *map(numbers, titles)])
    for place, row in enumerate(standings.standings, 1):
        adjusted = plus_or_minus(row.adjusted_score, row.adjusted_margin)
        grid.add_row(
            str(place),
            text(row.bot),
            *([adjusted] if standings.is_adjusted else []),
            plus_or_minus(row.mean_score, None if standings.is_adjusted else row.score_margin),
            figure(row.team_score, ".3f"),
            figure(row.group_wins, ".1%"),
            figure(row.cards_left, ".1f"),
        )
    return Group(heading("Results", "means with a 95% interval; cards left are at a win"), grid)


def cross_play(standings: StandingsDocument) -> Matrix:
    scores = standings.crosstable
    return Matrix(
        heading("Cross-play", "each row's seat score beside each column"),
        {
            bot: [
                text(figure(scores[bot].get(other), ".3f"), "bold" if other == bot else "")
                for other in scores
            ]
            for bot in scores
        },
    )


def gaps(standings: StandingsDocument) -> Group:
    grid = table([names("Bot"), *map(numbers, ("With itself", "With strangers", "Gap"))])
    for row in standings.standings:
        grid.add_row(
            text(row.bot),
            figure(row.with_itself, ".3f"),
            figure(row.with_strangers, ".3f"),
            plus_or_minus(row.gap, row.gap_margin, "+.3f"),
        )
    return Group(heading("Gaps", "how much better each does with copies of itself"), grid)


def personal_victories(standings: StandingsDocument) -> Matrix:
    def cell(record: RoleRecord | None) -> Text:
        if record is None:
            return text("-", "dim")
        return text(f"{record.victories / record.group_wins:.0%} of {record.group_wins}")

    records = [row.personal_victories for row in standings.standings]
    roles = sorted({role for record in records for role in record})
    return Matrix(
        heading("Personal Victories", "of the group's wins; compare within a Role only"),
        {role: [cell(record.get(role)) for record in records] for role in roles},
        corner="Role",
    )
