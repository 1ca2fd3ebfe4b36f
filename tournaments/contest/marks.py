"""The marks sheet at the end of a contest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tournaments.contest.roster import Student
from tournaments.ratings.standings import Standing
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest import Contestant


@dataclass(frozen=True)
class Mark:
    name: str
    author: str
    status: str
    version: int | None = None
    reason: str | None = None
    standing: Standing | None = None


def marks(
    tournament: Tournament,
    tally: Tally,
    contestants: Sequence[Contestant],
    roster: Sequence[Student] = (),
) -> Iterator[Mark]:
    """Yield a mark for each entrant, best first, then for each person who is not among them."""
    people = {each.name: each for each in contestants}
    entries = {bot.label: bot.entry for bot in tournament.entrants}
    absent, withdrawn = dict(people), tally.withdrawals
    for row in tally.standings().rows:
        entry = entries[row.bot] or ""
        name, _, version = entry.rpartition("@")
        person = people.get(name)
        absent.pop(name, None)
        if name and tournament.labels[tournament.place_of(name)] != row.bot:
            name, status = entry, "replaced"
        elif row.bot in withdrawn:
            status = "withdrawn"
        else:
            status = "played" if row.games else "waiting"
        reason = ""
        if row.forfeit_reasons:
            reason = row.forfeit_reasons[0]
        elif person and person.rejection:
            reason = f"A later submission failed. {person.rejection}"
        yield Mark(
            name=name or row.bot,
            author=person.author if person else "",
            status=status,
            version=int(version) if version else None,
            reason=reason,
            standing=row,
        )
    for person in absent.values():
        yield absent_mark(person, tournament.terms.setup.name)
    known = {name.casefold() for name in people}
    for student in roster:
        if student.name.casefold() not in known:
            yield Mark(student.name, student.author, "missing")


def absent_mark(person: Contestant, game: str) -> Mark:
    games = person.latest.games if person.latest else None
    misfit = f"It does not play {game}." if games and game not in games else ""
    return Mark(
        name=person.name,
        author=person.author,
        status="not entered" if person.status == "accepted" else person.status,
        version=len(person.versions) or None,
        reason=person.rejection or misfit,
    )
