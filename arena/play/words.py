"""What both ways of playing say at the start, on a hint and at the end."""

from collections.abc import Sequence

from arena.dashboards.replay import outcome
from arena.documents.standings import StandingDocument
from arena.service.tables import Table
from bots.appraisal import Appraisal
from engine.catalog import departures, variant
from engine.view import View
from engine.words import count
from tournaments.ratings.levels import LEVELS, elo_of

HINTS = 3
PROVISIONAL = 400  # Elo; a margin wider than this is not worth giving


def welcome(table: Table) -> list[str]:
    game = table.game
    levels = [
        f"{bot.label} is the {level} level, rated {elo_of(level)}."
        for bot in table.bots
        for level, spec in LEVELS.items()
        if bot.spec == spec and not game.is_cooperative
    ]
    title = f"{game.title} ({variant(game.setup)}), game {table.id}."
    return [title, *departures(game.setup), *levels]


def hint(view: View, names: Sequence[str], best_first: Sequence[Appraisal]) -> list[str]:
    lines = []
    for each in best_first[:HINTS]:
        line = f"{view.game.guide.label(view, each.move, names)}: {each.chance:.0%} to win"
        if view.game.is_cooperative:
            line += f", and a mean score of {each.score:.2f}"
        lines.append(line)
    return [*lines, "Judged from what you can see. A few points either way may be noise."]


def margin_of(row: StandingDocument) -> float:
    return (row.high or 0) - (row.elo or 0)


def rating(row: StandingDocument) -> str:
    doubt = ", provisionally" if margin_of(row) > PROVISIONAL else f" +/- {margin_of(row):.0f}"
    return f"{row.bot} is rated {row.elo:.0f}{doubt}, after {count(row.games, 'game')}."


def farewell(table: Table) -> list[str]:
    rows = dict(enumerate(table.ratings()))
    ratings = [rating(row) for seat, row in rows.items() if seat in table.people]
    ratings += [
        f"{row.bot} is hardly rated itself, so even a win may lower that. A level would place you."
        for seat, row in rows.items()
        if seat not in table.people
        and margin_of(row) > PROVISIONAL
        and table.bots[seat].spec not in LEVELS.values()
    ]
    if not table.is_rated and not table.game.is_cooperative:
        ratings.append("This game was not rated: it had a hint, an undo, or a deal played before.")
    return [*outcome(table.record, table.names), *ratings]
