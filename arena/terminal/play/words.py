"""What both ways of playing say at the start, on a hint and at the end."""

from collections.abc import Sequence

from arena.service.play.hints import HINTS
from arena.service.play.seating import level_sentences
from arena.service.play.table import Table
from arena.terminal.play.menu import menu
from arena.views.move_groups import shared_words
from arena.views.replay import luck_sentence, outcome
from bots.appraisal import Appraisal
from engine.catalog import departures, variant
from engine.errors import UsageError
from engine.view import View
from engine.words import count
from tournaments.ratings.levels import FORMER_LEVELS, LEVELS, load_level_ratings
from tournaments.ratings.standings import Standing

PROVISIONAL = 400  # Elo; a margin wider than this is not worth giving


def welcome(table: Table) -> list[str]:
    game = table.game
    title = f"{game.title} ({variant(game.setup)}), game {table.id}."
    return [title, *departures(game.setup), *level_sentences(game, table.bots)]


def question(table: Table, view: View) -> str:
    guide = view.game.guide
    return guide.brisk_question(view) if view.seat in table.pace.brisk else guide.question(view)


def lesson(view: View) -> str:
    taught = view.game.guide.lesson(view)
    return f"Lesson: {taught}" if taught else ""


def hint(
    table: Table, view: View, best_first: Sequence[Appraisal], in_words: bool = False
) -> list[str]:
    lines: list[str] = []
    names = table.names
    is_brisk = view.seat in table.pace.brisk
    for each in best_first[:HINTS]:
        choices = menu(view, names, [each.move], is_brisk, in_words)
        line = f"{shared_words([choice.label for choice in choices])}: {each.verdict}"
        if view.game.is_cooperative and not in_words:
            line += f", and a mean score of {each.score:.2f}"
        is_explained = is_brisk and not lines  # a script gets one line for each move
        reason = view.game.guide.reason(view, each.move, names) if is_explained else ""
        lines += [line, f"  {reason}"] if reason else [line]
    return [*lines, "Judged from what you can see. A few points either way may be noise."]


def switch_stop(table: Table, seat: int) -> str:
    """Switch whether a person is stopped at the routine steps, and say which it now is."""
    stops = seat not in table.pace.stops
    stop = table.game.guide.stop
    table.set_pace(seat, is_brisk=True, stops=stops)
    if stops:
        return f"You will be asked at every {stop}."
    return "You will be asked only when there is something to decide."


def ask_for(table: Table, seat: int, idea: str | None) -> str:
    """Pass on a person's request, and say what came of it."""
    try:
        table.ask_for(seat, idea)
    except UsageError as error:
        return str(error)
    if idea is None:
        return "You no longer ask for anything."
    return f"You ask for {table.partners.requests[seat]}. Built-in partners will favour it."


def latest_line(table: Table, seat: int) -> str:
    """Return the last thing that the others have said, if it is still news to a person."""
    since = table.round_start(seat)
    heard = [each for each in table.free_words() if each.after >= since and each.seat != seat]
    if not heard:
        return ""
    earlier = f" (and {len(heard) - 1} before: t)" if heard[1:] else ""
    return heard[-1].sentence(table.names) + earlier


def margin_of(row: Standing) -> float:
    return row.margin or 0


def rating(row: Standing) -> str:
    doubt = ", provisionally" if margin_of(row) > PROVISIONAL else f" +/- {margin_of(row):.0f}"
    return f"{row.bot} is rated {row.elo:.0f}{doubt}, after {count(row.games, 'game')}."


def farewell(table: Table) -> list[str]:
    rows = dict(enumerate(table.ratings()))
    ratings = [rating(row) for seat, row in rows.items() if seat in table.people]
    ratings += [
        f"{row.bot} is hardly rated itself, so even a win may lower that. A level would place you."
        for seat, row in rows.items()
        if seat not in table.people
        and load_level_ratings(table.game.name)
        and margin_of(row) > PROVISIONAL
        and table.bots[seat].spec not in (*LEVELS.values(), *FORMER_LEVELS)
    ]
    if table.game.players > 2 and not table.game.is_cooperative:
        ratings.append("This game was not rated: people are rated only in games for two.")
    elif not table.is_rated and not table.game.is_cooperative:
        ratings.append("This game was not rated: it had a hint, an undo, or a deal played before.")
    record = table.record
    names = table.names
    lucks = table.luck
    luck = [luck_sentence(record, names, lucks, min(table.people, default=0))] if lucks else []
    return [*outcome(record, names), *luck, *ratings]
