"""The marks sheet at the end of a contest."""

import csv
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from tournaments.contest.roster import Student
from tournaments.export import text_cell
from tournaments.store import Store
from tournaments.tournament import Tournament

COLUMNS = (
    *("name", "author", "version", "status", "elo", "low", "high"),
    *("games", "mean_score", "forfeits", "reason"),
)


def marks(
    store: Store, tournament: Tournament, roster: Sequence[Student] = ()
) -> Iterator[dict[str, Any]]:
    """A row for each entrant, best first, then for each contestant who is not among them."""
    tally, people = store.tally(tournament), {c.name: c for c in store.contest.contestants()}
    entries, withdrawn = {bot.label: bot.entry for bot in tournament.entrants}, tally.withdrawals()
    absent, blank = dict(people), dict.fromkeys(COLUMNS)
    for row in tally.standings().rows:
        name, _, version = (entries[row.bot] or "").rpartition("@")
        absent.pop(name, None)
        person = people.get(name)
        is_latest = not name or tournament.labels[tournament.place_of(name)] == row.bot
        status = "withdrawn" if row.bot in withdrawn else "played" if row.games else "waiting"
        rejection = person and person.rejection and f"A later submission failed. {person.rejection}"
        yield blank | {
            "name": (name or row.bot) if is_latest else entries[row.bot],
            "author": person.author if person else "",
            "version": int(version) if version else None,
            "status": status if is_latest else "replaced",
            **{key: getattr(row, key) for key in COLUMNS[4:-1]},
            "reason": next(iter(row.forfeit_reasons), rejection or ""),
        }
    for person in absent.values():
        status = "not entered" if person.status == "accepted" else person.status
        own = {
            "name": person.name,
            "author": person.author,
            "version": len(person.versions) or None,
        }
        game, games = tournament.terms.setup.name, person.versions and person.versions[-1].games
        misfit = f"It does not play {game}." if games and game not in games else ""
        yield blank | own | {"status": status, "reason": person.rejection or misfit}
    known = {name.casefold() for name in people}
    for student in roster:
        if student.name.casefold() not in known:
            yield blank | {"name": student.name, "author": student.author, "status": "missing"}


def write_marks(rows: Iterator[dict[str, Any]], out: TextIO) -> None:
    def cell(key: str, value: object) -> object:
        if isinstance(value, float):
            return round(value, 4 if key == "mean_score" else 1)
        return text_cell(value) if isinstance(value, str) else value

    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([cell(key, row[key]) for key in COLUMNS] for row in rows)
