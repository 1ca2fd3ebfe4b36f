"""A class list, which tells whose a downloaded folder is, whatever it is called this week."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import ArenaError, quote
from tournaments.files.csv_reader import read_sheet, words_of

# For each of our columns, the headings that it may have, the likeliest first.
HEADINGS = {
    "name": ("name", "bot", "username", "user name", "id", "student id", "id number"),
    "author": ("author", "full name", "student", "student name"),
    "match": ("match", "folder"),
    "first": ("first name", "given name", "forename"),
    "last": ("last name", "family name", "surname"),
}


@dataclass(frozen=True)
class Student:
    name: str
    author: str
    clues: tuple[str, ...]
    """Any of these in a folder's name makes it theirs."""


def read_roster(path: Path) -> list[Student]:
    wanted = {*HEADINGS["name"], *HEADINGS["author"], *HEADINGS["last"]}
    missing = "column headed name. It may also have author and match"
    header, rows = read_sheet(path, 1, lambda found: bool(found & wanted), missing)
    columns = {
        ours: next((header.index(each) for each in theirs if each in header), None)
        for ours, theirs in HEADINGS.items()
    }
    known = {*HEADINGS["name"], *HEADINGS["author"], *HEADINGS["match"], "email", "email address"}
    students: dict[str, Student] = {}
    for line, cells in rows:
        name, author, _, first, last = ("" if at is None else cells[at] for at in columns.values())
        author = author or f"{first} {last}".strip()
        name = name if columns["name"] is not None else author
        if not name or name.casefold() in students:
            trouble = f"{quote(name)} is listed twice" if name else "the name is empty"
            raise ArenaError(f"{path.name}, line {line}: {trouble}.")
        clues = [
            cell.partition("@")[0] for at, cell in zip(header, cells, strict=False) if at in known
        ]
        clues += [author, run_together(f"{last}, {first}" if last else author)]
        students[name.casefold()] = Student(name, author, tuple(filter(None, map(words_of, clues))))
    if not students:
        raise ArenaError(f"{path.name} lists nobody.")
    return list(students.values())


def run_together(author: str) -> str:
    """As Canvas names a download: "lovelaceada"."""
    words = author.split()
    return words_of("".join(words if "," in author else words[-1:] + words[:-1])).replace(" ", "")


class Unplaced(ArenaError):
    """A file's name fits no one student."""

    def __init__(self, candidates: list[Student]) -> None:
        fit = " and ".join(quote(student.name) for student in candidates[:3]) or "nobody"
        super().__init__(f"Its name fits {fit} in the roster. Add a match column, or rename it.")
        self.candidates = candidates


def identify(folder: str, roster: list[Student]) -> Student:
    """The student with the longest clue that stands, as whole words, in the folder's name."""
    words = f" {words_of(folder)} "
    fits = {
        student: max((len(clue) for clue in student.clues if f" {clue} " in words), default=0)
        for student in roster
    }
    best = [student for student, fit in fits.items() if fit == max(fits.values()) > 0]
    if len(best) > 1:  # namesakes are told apart by their other clues
        hits = {each: sum(f" {clue} " in words for clue in set(each.clues)) for each in best}
        best = [student for student, count in hits.items() if count == max(hits.values())]
    if len(best) != 1:
        raise Unplaced(best)
    return best[0]
