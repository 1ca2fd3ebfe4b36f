"""Who enters a contest's tournament, and the marks sheet at its end."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

from bots.blueprint import Blueprint
from engine.errors import UsageError
from engine.game import Game
from tournaments.contest.roster import Student
from tournaments.export import text_cell
from tournaments.schedule import game_count
from tournaments.store import Contest, Store
from tournaments.tournament import DUEL, Tournament

COLUMNS = (
    *("name", "author", "version", "status", "elo", "low", "high"),
    *("games", "mean_score", "forfeits", "reason"),
)
GUESSABLE = 24  # characters in a seed


@dataclass(frozen=True)
class Field:
    entries: list[Blueprint]
    remarks: list[str]
    """About those who are left out, or who enter with an older version."""
    seconds_a_game: float


def field_of(contest: Contest, game: Game) -> Field:
    entries, remarks, seconds = [], [], []
    for each in contest.contestants():
        latest = each.versions[-1] if each.versions else None
        if each.is_retired:
            continue
        if each.rejection:
            fate = f"Version {latest.number} plays" if latest else "There is no entry"
            remarks.append(f"The last submission of {each.name} failed. {fate}. {each.rejection}")
        elif latest is None:
            remarks.append(f"{each.name} has submitted nothing.")
        if latest and latest.games is not None and game.name not in latest.games:
            remarks.append(f"{each.name} does not play {game.name}, and is left out.")
        elif latest and (bot := contest.submitted(each.name)):
            entries.append(bot)
            seconds.append(latest.seconds_a_game)
    if not entries:
        raise UsageError(f"No submitted bot plays {game.name}. Add some with: arena bot submit")
    return Field(entries, remarks, sum(seconds) / len(seconds))


def estimate(tournament: Tournament, field: Field, workers: int) -> float:
    """Seconds on the wall. In a check an entry held one seat; now entries may hold them all."""
    seats = {DUEL: 2, "partner": 1}.get(tournament.terms.seating, tournament.terms.players)
    return game_count(tournament) * seats * field.seconds_a_game / workers


def is_guessable(seed: str) -> bool:
    return len(seed) < GUESSABLE or len(set(seed)) < 8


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
        rejection = person and person.rejection and f"A later submission failed. {person.rejection}"
        yield blank | {
            "name": row.bot,
            "author": person.author if person else "",
            "version": int(version) if version else None,
            "status": "withdrawn" if row.bot in withdrawn else "played",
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
        yield blank | own | {"status": status, "reason": person.rejection or ""}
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
