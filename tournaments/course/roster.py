"""A class list: one's own, or the roster or gradebook that a course's site exports."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from pathlib import Path

from engine.errors import ArenaError, quote
from engine.text_files import read_limited
from tournaments.contest.names import is_a_bots_name, tidy_name
from tournaments.course import worksheet
from tournaments.files.csv_reader import Sheet, parse_sheet, words_of
from tournaments.schedule.entrants import team_key

CANVAS = "Canvas"
MOODLE = "Moodle"
BLACKBOARD = "Blackboard"
CLASSROOM = "GitHub Classroom"
MOST_MEGABYTES = 20

# The headings that each of our columns may have, the likeliest first.
NAME = ("name", "bot", "username", "user name", "id", "student id", "id number")
AUTHOR = ("author", "full name", "student", "student name")
FIRST = ("first name", "firstname", "given name", "forename")
LAST = ("last name", "lastname", "family name", "surname")
EMAIL = ("email", "email address")
OTHER_IDS = ("match", "folder", "sis user id", "sis login id", "github username")
CLASSROOM_IDS = ("identifier", "roster identifier")
LOGIN = ("sis login id", "username", "user name")
TEAM = ("team", "team name", "group name", "groupname")
GROUP = ("group", "groups")  # which may as well be a tutor's
IDS = {*NAME, *OTHER_IDS, *CLASSROOM_IDS, *LOGIN, "integration id", "github id"}
CANVAS_GROUP_ID = "canvas user id"
AS_IN_CANVAS_GRADEBOOK = {
    "name": "student",
    CANVAS_GROUP_ID: "id",
    "user id": "sis user id",
    "login id": "sis login id",
    "sections": "section",
}
# What people and Moodle write for a student who is in no team, as words
NO_TEAM = re.compile(
    r"n a|na|none|null|tb[acd]|solo|alone|individual|unassigned|no (team|group)|default group"
    r"|(not a member of any|member of more than one) group.*"
)

# The heading of the id that a system puts in files' names, then others of which its export has one.
SIGNS = {
    CLASSROOM: ("github username", {"github username"}),
    CANVAS: ("id", {"sis user id", "sis login id", "section"}),
    MOODLE: ("identifier", {"grade", "status", "full name"}),
    BLACKBOARD: ("username", {"last access", "availability"}),
}
Cells = Mapping[str, str]


@dataclass(frozen=True)
class Student:
    name: str
    """That of their entry."""
    author: str
    line: int
    ids: tuple[str, ...]
    """As words. Like the next, any of these in a file's name makes it theirs."""
    spellings: tuple[str, ...]
    """Of their real name."""
    system_id: str = ""
    is_late: bool | None = None
    handed_in: datetime | None = None
    login: str = ""
    """What tells them from a namesake, where entries go by real names."""
    email: str = ""
    """Or else their login, from which a mail merge can make it."""
    team: str | None = None
    """Empty if they are in none, and None if the roster does not say."""


@dataclass(frozen=True)
class Roster:
    system: str
    """Empty for a list of one's own."""
    students: Sequence[Student]
    sheet: Sheet

    @cached_property
    def by_id(self) -> dict[str, Student]:
        return {each.system_id.casefold(): each for each in self.students if each.system_id}

    @cached_property
    def teams(self) -> dict[str, str]:
        """The title of each student's team, by name. Empty if the roster has no such column."""
        return {each.name: each.team for each in self.students if each.team is not None}

    @property
    def unread_groups(self) -> str | None:
        """The heading of a column that might have been meant for teams, if it has no other."""
        return None if self.teams else next((h for h in GROUP if h in self.sheet.header), None)

    @cached_property
    def titles(self) -> set[str]:
        """Those of its assignments, as words, where the system puts them in files' names."""
        header = self.sheet.header
        if "assignment name" in header:
            return {
                words_of(row[header.index("assignment name")]) for _, row in self.sheet.rows()
            } - {""}
        return {each.partition(" total pts ")[0] for each in header if " total pts " in each}


def read_roster(
    path: Path, logins: Mapping[str, str] | None = None, most: int | None = None
) -> Roster:
    """`logins` are those that earlier rosters gave, by name. A student keeps the name they had."""
    return parse_roster(path, read_limited(path, MOST_MEGABYTES << 20), logins, most)


def parse_roster(
    path: Path, raw: bytes, logins: Mapping[str, str] | None = None, most: int | None = None
) -> Roster:
    """A roster of more than `most` students is refused without being read to its end."""
    wanted = {*NAME, *AUTHOR, *LAST, "github username", "identifier"}
    missing = "column headed name. It may also have author and match"
    sheet = translated_worksheet(path, raw)
    sheet = sheet or parse_sheet(path, raw, lambda found: bool(found & wanted), missing)
    if CANVAS_GROUP_ID in sheet.header:  # its export of groups heads the same things otherwise
        sheet = replace(sheet, header=[AS_IN_CANVAS_GRADEBOOK.get(h, h) for h in sheet.header])
    system = system_of(set(sheet.header))
    students = list(islice(students_in(sheet, system), most and most + 1))
    if most and len(students) > most:
        raise ArenaError(f"{path.name} lists more than the limit of {most:,} people.")
    if system == MOODLE:
        students = with_distinct_names(students, logins or {})
    if not students:
        raise ArenaError(f"{path.name} lists nobody.")
    seen = set()
    for each in students:
        for kind, key in ("name", each.name), ("id", each.system_id):
            if key and (kind, key.casefold()) in seen:
                raise ArenaError(f"{path.name}, line {each.line}: {quote(key)} is listed twice.")
            seen.add((kind, key.casefold()))
    return Roster(system, students, sheet)


def translated_worksheet(path: Path, raw: bytes) -> Sheet | None:
    """Return a Moodle worksheet in another language, with the headings that it has in English."""
    try:
        sheet = parse_sheet(path, raw, lambda found: len(found) >= worksheet.FEWEST_COLUMNS, "")
        is_in_english = {"identifier", "grade"} <= set(sheet.header)
        header = None if is_in_english else worksheet.english_header(sheet)
    except ArenaError:
        return None
    return replace(sheet, header=header) if header else None


def as_exported(heading: str, cell: str) -> str:
    """Take off the `.0` that a spreadsheet or pandas adds to an id that it took for a number."""
    found = heading in IDS and re.fullmatch(r"\s*([0-9]+)[.,]0{1,2}\s*", cell)
    return found[1] if found else cell


def system_of(headings: set[str]) -> str:
    if "github username" not in headings and headings & {"name", "bot"}:
        return ""
    for system, (id, others) in SIGNS.items():
        if id in headings and headings & others:
            return system
    is_graded = any(" total pts " in heading for heading in headings)
    return BLACKBOARD if is_graded and "username" in headings else ""


def students_in(sheet: Sheet, system: str) -> Iterator[Student]:
    for line, row in sheet.rows():
        pairs = reversed(list(zip(sheet.header, row, strict=False)))
        cells = {heading: as_exported(heading, cell) for heading, cell in pairs}
        if system == CANVAS and not cells["id"]:
            continue  # such as the row of points possible
        if system == CLASSROOM and not first_of(cells, ("github username", *CLASSROOM_IDS)):
            continue
        place = f"{sheet.path.name}, line {line}"
        student = student_of(cells, system, line)
        if not student.name:
            raise ArenaError(f"{place}: the name is empty.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.name, re.IGNORECASE):
            raise ArenaError(
                f"{place}: a spreadsheet has cut an id to {student.name}. Export again."
            )
        yield replace(
            student,
            handed_in=time_of(cells.get("submission timestamp", ""), place),
            email=first_of(cells, (*EMAIL, *LOGIN)),
            team=team_in(cells, system),
        )


def team_in(cells: Cells, system: str) -> str | None:
    """Only Moodle's worksheet and its list of a grouping mean a team by "Group"."""
    headings = (*TEAM, "group") if system == MOODLE or "grouping" in cells else TEAM
    title = next((cells[heading] for heading in headings if heading in cells), None)
    if title and (
        NO_TEAM.fullmatch(words_of(title)) or not team_key(title).strip(" -\u2013\u2014?")
    ):
        return ""
    return title


def student_of(cells: Cells, system: str, line: int) -> Student:
    first = first_of(cells, FIRST)
    last = first_of(cells, LAST)
    author = first_of(cells, AUTHOR) or f"{first} {last}".strip()
    name = next((cells[heading] for heading in NAME if heading in cells), author)
    system_id = cells[SIGNS[system][0]] if system else ""
    others = [cells.get(heading, "") for heading in (*EMAIL, *NAME, *OTHER_IDS)]
    is_late = None
    if system == CLASSROOM:
        listed_as = first_of(cells, CLASSROOM_IDS)
        name = system_id or listed_as
        author = cells.get("name") or listed_as
    elif system == MOODLE:
        name = name or author or system_id
        system_id = re.sub(r"\D", "", system_id)
        if "status" in cells:
            is_late = "late" in words_of(cells["status"]).split() or worksheet.is_late(
                cells["status"], cells.get("last modified submission", worksheet.NEVER)
            )
    if system:  # nobody chose these names, or could change them
        name = tidy_name(name) + (" (student)" if is_a_bots_name(name) else "")
    spellings = {words_of(author), run_together(f"{last}, {first}" if last else author)}
    if "," in author:
        spellings.add(words_of(" ".join(reversed(author.split(",", 1)))))
    ids = dict.fromkeys(words_of(each.partition("@")[0]) for each in others)
    if not author and " " in name:  # a list of real names alone
        spellings.add(words_of(name))
    own = tuple(each for each in ids if each and each not in spellings)
    return Student(name, author, line, own, tuple(spellings - {""}), system_id, is_late)


def first_of(cells: Cells, headings: Sequence[str]) -> str:
    return next((cells[heading] for heading in headings if cells.get(heading)), "")


def run_together(author: str) -> str:
    """As Canvas names a download: "lovelaceada"."""
    words = author.split()
    return words_of("".join(words if "," in author else words[-1:] + words[:-1])).replace(" ", "")


def with_distinct_names(students: Sequence[Student], logins: Mapping[str, str]) -> list[Student]:
    """Add something to namesakes' names. Moodle's own id is the last resort, since it changes."""
    counts = Counter(each.name.casefold() for each in students)
    named = []
    uses = Counter(each.ids[:1] for each in students)
    known = {login: name for name, login in logins.items()}
    taken = set(map(str.casefold, logins))
    for each in students:
        login = each.ids[0] if each.ids and uses[each.ids[:1]] == 1 else ""
        name = each.name
        if counts[name.casefold()] > 1 or (login and name.casefold() in taken):
            name = f"{name} ({login or each.system_id})"
        named.append(replace(each, name=known.get(login, name), login=login))
    return named


def time_of(text: str, place: str) -> datetime | None:
    """Read GitHub Classroom's time of a submission, which is in UTC."""
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text.removesuffix("UTC").strip())
    except ValueError:
        raise ArenaError(
            f"{place}: write the time {quote(text)} as 2027-03-01 17:00 UTC, or export again."
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)
