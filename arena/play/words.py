"""What both ways of playing say at the start, on a hint and at the end."""

from collections.abc import Sequence

from bots.appraisal import Appraisal
from engine.catalog import departures, variant
from engine.view import View
from engine.words import count
from tournaments.ratings.levels import LEVELS, elo_of
from tournaments.record import Record, score_line
from tournaments.referee.session import TableSession
from tournaments.ratings.standings import Standing

HINTS = 3
PROVISIONAL = 400  # Elo; a margin wider than this is not worth giving


def welcome(sitting: TableSession) -> list[str]:
    game = sitting.game
    levels = [
        f"{bot.label} is the {level} level, rated {elo_of(level)}."
        for bot in sitting.saved.bots
        for level, spec in LEVELS.items()
        if bot.spec == spec and not game.is_cooperative
    ]
    title = f"{game.title} ({variant(game.setup)}), game {sitting.saved.id}."
    return [title, *departures(game.setup), *levels]


def hint(view: View, names: Sequence[str], best_first: Sequence[Appraisal]) -> list[str]:
    lines = [
        f"{view.game.guide.label(view, each.move, names)}: {each.chance:.0%} to win"
        + f", and a mean score of {each.score:.2f}" * view.game.is_cooperative
        for each in best_first[:HINTS]
    ]
    return [*lines, "Judged from what you can see. A few points either way may be noise."]


def outcome(record: Record, names: Sequence[str]) -> list[str]:
    steps = record.steps()
    events = steps[-1].events()
    end = next((n for n, event in enumerate(events) if event.kind == "end"), len(events))
    return [
        *(each.sentence(names) for each in record.forfeits),
        *(event.sentence(names) for event in events[end:]),
        f"Scores: {score_line(names, record.scores)}.",
        *record.game.guide.debrief(steps, names),
    ]


def margin_of(row: Standing) -> float:
    return (row.high or 0) - (row.elo or 0)


def rating(row: Standing) -> str:
    doubt = ", provisionally" if margin_of(row) > PROVISIONAL else f" +/- {margin_of(row):.0f}"
    return f"{row.bot} is rated {row.elo:.0f}{doubt}, after {count(row.games, 'game')}."


def farewell(sitting: TableSession) -> list[str]:
    rows = dict(enumerate(sitting.ratings()))
    ratings = [rating(row) for seat, row in rows.items() if seat in sitting.people]
    ratings += [
        f"{row.bot} is hardly rated itself, so even a win may lower that. A level would place you."
        for seat, row in rows.items()
        if seat not in sitting.people
        and margin_of(row) > PROVISIONAL
        and sitting.saved.bots[seat].spec not in LEVELS.values()
    ]
    is_practice = not sitting.saved.is_rated and not sitting.game.is_cooperative
    return [
        *outcome(sitting.saved.record, sitting.names),
        *ratings,
        *["This game was not rated: it had a hint, an undo, or a deal played before."]
        * is_practice,
    ]
