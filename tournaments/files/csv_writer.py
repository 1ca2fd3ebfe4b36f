"""Writes exported games, and other rows, as CSV."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

from engine.talk import TALK, Message
from engine.words import printable
from tournaments.schedule.seating import DUEL
from tournaments.schedule.terms import Terms

Row = Mapping[str, Any]
LONGEST_TALK = 32_000  # characters. A spreadsheet's cell holds 32,767.


def write_games(
    games: Iterable[Row],
    terms: Terms,
    has_output: bool,
    has_luck: bool,
    specs: Mapping[str, Row],
    shared: Row,
    out: TextIO,
) -> None:
    """A duel has a `first`, a `second` and the first's `result`; others have each seat's score.

    A row ends with the cells that `specs` has for each of its bots, and then the `shared` ones.
    """
    lucks = ["luck"]
    if terms.seating.has_tables:
        lucks = [f"luck_{seat}" for seat in range(terms.players)]
    if terms.seating is DUEL:
        bots = ["first", "second"]
        scores = ["result"]
    else:
        bots = [f"seat_{seat}" for seat in range(terms.players)]
        scores = [f"score_{seat}" for seat in range(terms.players)]
    headings = ["id", "round", "deal", *bots, *scores, "moves", "forfeit"]
    if terms.openings:
        headings.append("openings")
    if has_luck:
        headings += [*lucks, *(f"adjusted_{score}" for score in scores)]
    has_talk = bool(dict(terms.setup.options).get(TALK.name))
    if has_talk:
        headings.append("messages")
    if has_output:
        headings.append("output")
    headings += [f"{bot}_{key}" for bot in bots for key in next(iter(specs.values()))]
    own_cells = {bot: [text_cell(each) for each in row.values()] for bot, row in specs.items()}
    shared_cells = [text_cell(str(each)) for each in shared.values()]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*headings, *shared])
    for game in games:
        reasons = [f"{game['bots'][each['seat']]} {each['reason']}" for each in game["forfeits"]]
        cells = [
            *(game[key] for key in ("id", "round", "deal")),
            *map(text_cell, game["bots"]),
            *(f"{score:g}" for score in game["scores"][: len(scores)]),
            len(game["moves"]),
            text_cell("; ".join(reasons)),
        ]
        if terms.openings:
            cells.append(game.get("openings", 0))
        if has_luck:
            cells += [*game["luck"][: len(lucks)], *game["adjusted_scores"][: len(scores)]]
        if has_talk:
            cells.append(text_cell(talk_in(game)))
        if has_output:
            cells.append(text_cell(game["output"]))
        for bot in game["bots"]:
            cells += own_cells[bot]
        writer.writerow(cells + shared_cells)


def talk_in(game: Row) -> str:
    """Return all that was said, for one cell. It is empty where the messages are withheld."""
    talk = " ".join(str(Message(**each)) for each in game.get("messages", ()))
    return talk if len(talk) <= LONGEST_TALK else f"{talk[:LONGEST_TALK]}..."


def write_rows(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    def cell(key: str, value: object) -> object:
        if isinstance(value, float):
            return round(value, 4 if key.endswith("_score") else 1)
        return text_cell(value) if isinstance(value, str) else value

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([cell(key, row[key]) for key in columns] for row in rows)


def text_cell(text: str) -> str:
    """Return text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text
