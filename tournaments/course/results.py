"""How each person fared in a contest's tournament, whether or not they played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tournaments.course.roster import Student
from tournaments.ratings.standings import Standing
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament
from tournaments.store import Store
from tournaments.store.contest import Contestant

UNCLEAR = "A file came in whose name did not make clear that it was this student's."


@dataclass(frozen=True)
class EntrantResult:
    name: str
    author: str
    status: str
    version: int | None = None
    reason: str | None = None
    standing: Standing | None = None
    is_late: bool = False
    is_carried_over: bool = False
    """Whether the version that played was handed in only for an earlier assignment."""


@dataclass(frozen=True)
class ClassResults:
    rows: list[EntrantResult]
    """Each entrant, best first, and then each person who is not among them."""
    students: list[EntrantResult]
    """Those of the rows that are marked: no house bot, no organiser and no earlier version."""


def load_class_results(
    store: Store,
    tournament: Tournament,
    tally: Tally,
    *,
    anchor: tuple[str, float] | None = None,
    roster: Sequence[Student] = (),
    counts_later_work: bool = False,
) -> ClassResults:
    """Work that came after the tournament was closed is left out, unless `counts_later_work`."""
    if counts_later_work:
        contestants = store.contest.contestants()
    else:
        contestants = store.contest.contestants_at(tournament.id)
    students = {each.name: each for each in contestants if not each.is_organiser}
    rows = list(entrants_results(tournament, tally, contestants, anchor))
    entered = {row.name for row in rows if row.version}
    game = tournament.terms.setup.name
    rows += [absent_result(each, game) for name, each in students.items() if name not in entered]
    known = {each.name.casefold() for each in contestants}
    rows += [
        EntrantResult(each.name, each.author, "missing")
        for each in roster
        if each.name.casefold() not in known
    ]
    return ClassResults(rows, [row for row in rows if row.name in students])


def entrants_results(
    tournament: Tournament,
    tally: Tally,
    contestants: Sequence[Contestant],
    anchor: tuple[str, float] | None,
) -> Iterator[EntrantResult]:
    people = {each.name: each for each in contestants}
    rows = {row.bot: row for row in tally.standings(anchor).rows}
    bots = {bot.label: bot for bot in tournament.entrants}
    own = {f"{each.name}@{v.number}": v for each in contestants for v in each.versions}
    credited = sorted((bot for bot in bots.values() if bot.entry in own), key=lambda b: b.number)
    latest = {bot.owner: bot.label for bot in credited}
    for label in [*rows, *(each for each in bots if each not in rows)]:
        bot = bots[label]
        row = rows.get(label)
        name = bot.owner
        person = people.get(name)
        version = own.get(bot.entry or "")
        if bot.entry and latest.get(name) != label:
            name = bot.entry
            status = "replaced" if version else "withdrawn"
        elif row is None:
            status = "excluded"
        elif label in tally.dropped:
            status = "dropped"
        else:
            status = "played" if row.games else "waiting"
        reason = ""
        if row and row.forfeit_reasons:
            reason = row.forfeit_reasons[0]
        elif person and person.rejection:
            reason = f"A later submission failed. {person.rejection}"
        yield EntrantResult(
            name=name or label,
            author=person.author if person and version else "",
            status=status,
            version=bot.number or None,
            reason=reason,
            standing=row,
            is_late=bool(version and version.is_late),
            is_carried_over=bool(version and version.is_carried_over),
        )


def absent_result(person: Contestant, game: str) -> EntrantResult:
    latest = person.latest
    games = latest.games if latest else None
    misfit = f"It does not play {game}." if games and game not in games else ""
    return EntrantResult(
        name=person.name,
        author=person.author,
        status="not entered" if person.status == "accepted" else person.status,
        version=latest.number if latest else None,
        reason=person.rejection or misfit,
        is_late=bool(latest and latest.is_late),
    )
