"""How each person fared in a contest's tournament, whether or not they played."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tournaments.contest.reading import is_unread
from tournaments.course.roster import Student
from tournaments.ratings.standings import Standing
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament
from tournaments.store import Store
from tournaments.store.contest.contestants import Contestant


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
    is_team: bool = False
    members: Sequence[Contestant] = ()
    """Those who share a team's result."""
    is_unread: bool = False
    """Whether the latest hand-in was rejected with no fair trial of its bot."""

    @property
    def is_house(self) -> bool:
        """Whether it is a bot of the organiser's, which may have a student's name."""
        return self.standing is not None and self.version is None


@dataclass(frozen=True)
class ClassResults:
    rows: list[EntrantResult]
    """Each entrant, best first, and then each person who is not among them."""
    students: list[EntrantResult]
    """Those of the rows that are marked: no house bot, no organiser and no earlier version.

    A team stands for its members.
    """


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
    contestants = store.contest.contestants_at(tournament.id)
    if counts_later_work:  # a team's authors are still those who were in it then
        authors = {each.name: each.author for each in contestants if each.members}
        contestants = [
            replace(each, author=authors.get(each.name, each.author))
            for each in store.contest.contestants()
        ]
    students = {each.name: each for each in contestants if not each.is_organiser}
    rows = list(entrants_results(tournament, tally, contestants, anchor))
    entered = {row.name for row in rows if row.version}
    game = tournament.terms.setup.name
    rows += [
        absent_result(each, game)
        for name, each in students.items()
        if name not in entered and (each.members or not each.is_team)
    ]
    known = {each.name.casefold() for each in contestants}
    rows += [
        EntrantResult(each.name, each.author, "missing")
        for each in roster
        if each.name.casefold() not in known
    ]
    return ClassResults(rows, list(in_teams(rows, students, entered)))


def in_teams(
    rows: Sequence[EntrantResult], students: Mapping[str, Contestant], entered: set[str]
) -> Iterator[EntrantResult]:
    """Yield each student's result once: their team's, unless only their own entry was in."""
    shares = {
        name
        for name, each in students.items()
        if each.team and (each.team in entered or name not in entered)
    }
    for row in rows:
        own = students.get(row.name)
        if own is None or row.is_house or row.name in shares:
            continue
        members = [students[each.name] for each in own.members if each.name in shares]
        if members or row.name in entered or not own.is_team:
            yield replace(row, is_team=own.is_team, members=members)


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
            is_unread=bool(person and is_unread(person.rejection)),
        )


def absent_result(person: Contestant, game: str) -> EntrantResult:
    if person.team:
        reason = f"Their team is {person.team}."
        return EntrantResult(person.name, person.author, person.status, reason=reason)
    version = person.finalist
    misfit = f"It does not play {game}." if version and not version.plays(game) else ""
    return EntrantResult(
        name=person.name,
        author=person.author,
        status="not entered" if person.status == "accepted" else person.status,
        version=version.number if version else None,
        reason=person.rejection or misfit,
        is_late=bool(version and version.is_late),
        is_unread=is_unread(person.rejection),
    )
