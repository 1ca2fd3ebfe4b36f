"""Sorts a download into hand-ins, by the ids that its system wrote or else by people's names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from bots.loading.contents import strays
from bots.loading.contents.strays import ending_of
from engine.errors import quote
from tournaments.contest.names import name_from, tidy_name
from tournaments.course.downloads import blackboard, canvas, classroom, moodle
from tournaments.course.downloads.hand_in import HandIn
from tournaments.course.downloads.items import Item, items_in
from tournaments.course.downloads.label import Known, Label
from tournaments.course.downloads.teams import TeamFinder, letters_of
from tournaments.course.matching import Matcher, Outsider, Unplaced
from tournaments.course.roster import BLACKBOARD, CANVAS, CLASSROOM, MOODLE, Roster, Student
from tournaments.files.csv_reader import words_of
from tournaments.schedule.entrants import key_of
from tournaments.store.contest.teams import Team

READERS: dict[str, Callable[[Sequence[str], Known], dict[str, Label]]] = {
    CANVAS: canvas.read,
    MOODLE: moodle.read,
    BLACKBOARD: blackboard.read,
    CLASSROOM: classroom.read,
}
Labelled = list[tuple[Item, Label]]


class Sorter:
    def __init__(
        self, roster: Roster | None, deadline: datetime | None, teams: Sequence[Team] = ()
    ) -> None:
        self.roster = roster
        self.deadline = deadline
        students = roster.students if roster else []
        self.matcher = Matcher(students)
        self.teams = TeamFinder(teams, {key_of(each.name) for each in students})
        self._speakers: dict[str, Student] = {}  # one member for each team, by its name
        for student in sorted(students, key=lambda s: bool(s.is_late)):
            if team := self.teams.of(student.name):
                self._speakers.setdefault(team.name, student)

    def items_in(self, downloads: Sequence[Path], open_files: ExitStack) -> list[Item]:
        """Return what some folders or zips hold, less the organiser's own files."""
        own = self.roster.sheet.path.absolute() if self.roster else None
        items = [
            item for path in downloads for item in items_in(path, self._is_wrapper, open_files)
        ]
        labels = self._layout(items)[1]
        return [
            item
            for item in items
            if item.name in labels or not (is_the_organisers(item) or item.path.absolute() == own)
        ]

    def sort(self, items: Sequence[Item]) -> tuple[str, list[HandIn]]:
        """Return the system that the items came from, if any, and their hand-ins."""
        system, labels = self._layout(items)
        groups: defaultdict[str, Labelled] = defaultdict(list)
        for item in items:
            if label := labels.get(item.name):
                groups[label.id.casefold()].append((item, label))
        people = Counter(group[0][1].person for group in groups.values())
        found = [self._hand_in(system, group, people) for group in groups.values()]
        others = [item for item in items if item.name not in labels]
        return system, [*found, *self.by_name(others, {each.name for each in found})]

    def by_name(
        self, items: Sequence[Item], taken: Collection[str | None] = ()
    ) -> Iterator[HandIn]:
        """Yield a hand-in for each item, but for a report that came with an entry."""
        seen = {name.casefold() for name in taken if name}
        for item in sorted(items, key=is_a_document):
            name = name_from(item.path, item.is_folder)
            found = HandIn([item], name)
            if self.roster:
                try:
                    found = self._of(self._named_in(name), [item])
                except Unplaced as error:
                    found = unplaced([item], error)
            names = {(found.name or "").casefold(), item.path.stem.casefold()}
            if not (is_a_document(item) and names & seen):
                seen |= {found.name.casefold()} if found.name else set()
                yield found

    def _layout(self, items: Sequence[Item]) -> tuple[str, dict[str, Label]]:
        """Return the system whose names fit the most items, and its labels.

        A student can name a file so that it fits a second system too. But those words come after
        the true system's, so of two that fit equally well, the one whose ids end first is right.
        """
        best: tuple[tuple[int, ...], str, dict[str, Label]] = (0,), "", {}
        titles = self.roster.titles if self.roster else set()
        for system, read in READERS.items():
            names = [item.name for item in items]
            if system == CLASSROOM:  # whose names look like anyone's
                if best[1] or not (self.roster and self.roster.system == CLASSROOM):
                    continue
                names = [item.name for item in items if may_be_a_repository(item)]
            labels = read(names, Known(partial(self._knows, system), titles))
            known = sum(self._student(system, label) is not None for label in labels.values())
            fit = len(labels), known, -sum(label.ends_at for label in labels.values())
            is_likely = known or 2 * len(labels) > sum(not is_the_organisers(i) for i in items)
            if labels and is_likely and fit > best[0]:
                best = fit, system, labels
        return best[1:]

    def _is_wrapper(self, folder: Item) -> bool:
        """Whether a lone folder holds the class's work, and not one student's."""
        system, labels = self._layout([folder])
        if system == CLASSROOM:  # a repository has files of its own
            is_known = self._student(system, labels[folder.name]) is not None
            return not is_known and all(may_be_a_repository(each) for each in work_in(folder))
        if system or self.matcher.candidates(folder.name) or self.teams.titled(folder.name):
            return False
        return bool(self.roster and self._layout(folder.inside())[0]) or folder.archive is not None

    def _knows(self, system: str, id: str) -> bool:
        return self._student(system, Label(id, 0)) is not None

    def _student(self, system: str, label: Label) -> Student | None:
        try:
            return self._identify(system, label)
        except Unplaced:
            return None

    def _identify(self, system: str, label: Label) -> Student:
        """Only what the system wrote is looked at. For a team's work, any member is returned."""
        if system == MOODLE and (speaker := self._moodle_team(label)):
            return speaker
        if system == CLASSROOM and (speaker := self._team_called(label.id)):
            return speaker
        if self.roster and self.roster.system == system:
            student = self.roster.by_id.get(label.id.casefold())
            if student and (system != MOODLE or may_be_called(student, label.person)):
                return student
            fix = "this assignment's own worksheet" if system == MOODLE else "a newer roster"
            whose = f"is that of {quote(student.author)}" if student else "is not in the roster"
            kind = Outsider if system in (CANVAS, BLACKBOARD) else Unplaced
            raise kind(f"Its {system} id {quote(label.id)} {whose}. Export {fix}.")
        if not label.person:
            return self.matcher.exactly(label.id)
        if system == MOODLE:  # whose ids change with each assignment
            return self.matcher.identify(self._without_team(label.person), tie_break=label.id)
        if not self.matcher.knows(label.id) and (speaker := self._team_called(label.person)):
            return speaker
        return self.matcher.identify(f"{label.person}_{label.id}")

    def _speaker_of(self, team: Team | None) -> Student | None:
        return self._speakers.get(team.name) if team else None

    def _team_called(self, name: str) -> Student | None:
        """Return a member of the team that has this title, unless a student is called that too."""
        return None if self.matcher.knows(name) else self._speaker_of(self.teams.titled(name))

    def _named_in(self, name: str) -> Student:
        """A file may be named for a team, or for several of its members."""
        if speaker := self._team_called(name):
            return speaker
        try:
            return self.matcher.identify(name)
        except Unplaced as error:
            fitting = [self.teams.of(each.name) for each in error.candidates]
            team = None if fitting else self.teams.named_in(name)
            if len(fitting) > 1 and all(each is fitting[0] for each in fitting):
                team = fitting[0]
            if speaker := self._speaker_of(team):
                return speaker
            raise

    def _moodle_team(self, label: Label) -> Student | None:
        """Moodle names a team's work by the group, and by its number in place of a student's."""
        if not (self.roster and self.roster.system == MOODLE):
            return self._team_called(label.person)
        student = self.roster.by_id.get(label.id)
        if student and letters_of(student.author) == letters_of(label.person):
            return None
        return self._speaker_of(self.teams.titled(label.person))

    def _without_team(self, person: str) -> str:
        """Older releases of Moodle repeat a team's work for each member, as `{group}-{name}`."""
        for joint in reversed(list(re.finditer("-", person))):
            if not self.matcher.knows(person) and self.teams.titled(person[: joint.start()]):
                return person[joint.end() :]
        return person

    def _check_canvas_name(self, student: Student, person: str) -> None:
        """Raise unless a file is named for the student whose id it has, or for their team.

        Canvas names a group's work by the group, beside the id of one member.
        """
        team = self.teams.of(student.name)
        if is_named_for(student, person) or (
            team and letters_of(person) in run_together(team.title)
        ):
            return
        is_from_canvas = self.roster and self.roster.system == CANVAS
        if not is_from_canvas and (self.matcher.knows(person) or has_a_name_of(student, person)):
            return
        raise Unplaced(
            f"Canvas names it for {quote(person)}, which is neither {quote(student.author)} nor "
            "their team. If that is a group, give Canvas's export of the groups as `roster`. If "
            "their name has changed, export a newer roster."
        )

    def _hand_in(self, system: str, group: Labelled, people: Counter[str]) -> HandIn:
        work = [(item, label) for item, label in group if label.file is not None]
        code = [label for _, label in work if not strays.is_a_document(label.file or "")]
        attempt = max(
            (label.attempt for label in code or [each for _, each in work] if label.attempt),
            default=None,
        )
        latest = [(item, label) for item, label in work if label.attempt == attempt] or group
        items = [item for item, _ in latest]
        labels = [label for _, label in latest]
        label = max(labels, key=lambda each: each.upload or 0)
        if self.roster:
            try:
                student = self._identify(system, label)
                if system == CANVAS:
                    self._check_canvas_name(student, label.person)
            except Unplaced as error:
                return unplaced(items, error)
            found = self._of(student, items)
        elif system == MOODLE:
            is_unique = people[label.person] == 1
            name = label.person if is_unique else f"{label.person} ({label.id})"
            found = HandIn(items, tidy_name(name))
        else:
            found = HandIn(items, tidy_name(label.id))
        said = (label.is_late, self._is_late(attempt), found.is_late)
        return replace(
            found,
            labels=labels,
            is_late=next((each for each in said if each is not None), None),
            trouble=None if work else "Only text or a link was handed in, and no file.",
        )

    def _of(self, student: Student, items: Sequence[Item]) -> HandIn:
        is_late = student.is_late
        if is_late is None:
            is_late = self._is_late(student.handed_in)
        return HandIn(items, student.name, student.author, is_late)

    def _is_late(self, moment: datetime | None) -> bool | None:
        """A time with no zone is taken to be in the deadline's."""
        if moment is None or self.deadline is None:
            return None
        return moment.replace(tzinfo=moment.tzinfo or self.deadline.tzinfo) > self.deadline


def unplaced(items: Sequence[Item], error: Unplaced) -> HandIn:
    names = [student.name for student in error.candidates]
    is_open = not (names or isinstance(error, Outsider))
    return HandIn(items, None, trouble=str(error), may_belong_to=names, may_be_anyones=is_open)


def run_together(name: str) -> set[str]:
    """Canvas runs a name's words together, and has kept or dropped letters outside ASCII."""
    return {letters_of(name), letters_of(name.encode("ascii", "ignore").decode())}


def is_named_for(student: Student, person: str) -> bool:
    """Either the first name or the last may lead."""
    spellings = [sorted(each) for each in run_together(student.author)]
    return not (student.author and person) or sorted(letters_of(person)) in spellings


def has_a_name_of(student: Student, person: str) -> bool:
    """A list of one's own may spell a name otherwise than Canvas does, but seldom all of it."""
    return any(word in letters_of(person) for word in words_of(student.author).split() if word[2:])


def may_be_called(student: Student, person: str) -> bool:
    """A Moodle group's number could be a participant's too, but its name would not be theirs."""
    words, own = (
        set(words_of(re.sub("['`]", "", each)).split()) for each in (person, student.author)
    )
    return not (own and person.isascii()) or person == "Participant" or bool(words & own)


def may_be_a_repository(item: Item) -> bool:
    return item.is_folder or ending_of(item.name) == ".zip"


def work_in(folder: Item) -> list[Item]:
    """Return what it holds, but for a roster or a gradebook."""
    return [each for each in folder.inside() if ending_of(each.name) != ".csv"]


def is_a_document(item: Item) -> bool:
    return not item.is_folder and ending_of(item.name) not in (".py", ".zip")


def is_the_organisers(item: Item) -> bool:
    """A course's site adds pages of its own, and the roster may lie here too."""
    return is_a_document(item) and (
        ending_of(item.name) in (".html", ".csv") or item.path.stem.casefold() == "readme"
    )
