"""How each person fared in a contest's tournament, whether or not they played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tournaments.course.roster import Student
from tournaments.ratings.standings import Standing
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest import Contestant

UNCLEAR = "A file came in whose name did not make clear that it was this student's."


@dataclass(frozen=True)
class Mark:
    name: str
    author: str
    status: str
    version: int | None = None
    reason: str | None = None
    standing: Standing | None = None
    is_late: bool = False
    is_carried_over: bool = False
    """Whether the version that played was handed in only for an earlier assignment."""


def marks(
    tournament: Tournament,
    tally: Tally,
    contestants: Sequence[Contestant],
    roster: Sequence[Student] = (),
    anchor: tuple[str, float] | None = None,
) -> Iterator[Mark]:
    """Yield a mark for each entrant, best first, then for each person who is not among them."""
    people = {each.name: each for each in contestants}
    rows = {row.bot: row for row in tally.standings(anchor).rows}
    bots = {bot.label: bot for bot in tournament.entrants}
    own = {f"{each.name}@{v.number}": v for each in contestants for v in each.versions}
    credited = sorted((bot for bot in bots.values() if bot.entry in own), key=lambda b: b.number)
    latest = {bot.owner: bot.label for bot in credited}
    for label in [*rows, *(each for each in bots if each not in rows)]:
        bot, row = bots[label], rows.get(label)
        name, person, version = bot.owner, people.get(bot.owner), own.get(bot.entry or "")
        if bot.entry and latest.get(name) != label:
            name, status = bot.entry, "replaced" if version else "disowned"
        elif row is None:
            status = "excluded"
        elif label in tally.withdrawals:
            status = "withdrawn"
        else:
            status = "played" if row.games else "waiting"
        reason = ""
        if row and row.forfeit_reasons:
            reason = row.forfeit_reasons[0]
        elif person and person.rejection:
            reason = f"A later submission failed. {person.rejection}"
        yield Mark(
            name=name or label,
            author=person.author if person and version else "",
            status=status,
            version=bot.number or None,
            reason=reason,
            standing=row,
            is_late=bool(version and version.is_late),
            is_carried_over=bool(version and version.is_carried_over),
        )
    for person in contestants:
        if person.name not in latest and not person.is_organiser:
            yield absent_mark(person, tournament.terms.setup.name)
    known = {name.casefold() for name in people}
    for student in roster:
        if student.name.casefold() not in known:
            yield Mark(student.name, student.author, "missing")


def absent_mark(person: Contestant, game: str) -> Mark:
    latest = person.latest
    games = latest.games if latest else None
    misfit = f"It does not play {game}." if games and game not in games else ""
    return Mark(
        name=person.name,
        author=person.author,
        status="not entered" if person.status == "accepted" else person.status,
        version=latest.number if latest else None,
        reason=person.rejection or misfit,
        is_late=bool(latest and latest.is_late),
    )
