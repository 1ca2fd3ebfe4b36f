"""A class list, which tells whose a downloaded folder is, whatever it is called this week."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from engine.errors import ArenaError, quote
from engine.text_files import decode

MOST_BYTES = 1024 * 1024
# For each of our columns, the headings that it may have, the likeliest first.
HEADINGS = {
    "name": ("name", "bot", "username", "user name", "id", "student id", "id number"),
    "author": ("author", "full name", "student", "student name"),
    "match": ("match", "folder"),
}


@dataclass(frozen=True)
class Student:
    name: str
    author: str
    clues: tuple[str, ...]
    """Any of these in a folder's name makes it theirs."""


def words_of(text: str) -> str:
    """In lower case, with no accents, and with single spaces for whatever lay between."""
    letters = (
        each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)
    )
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def read_roster(path: Path) -> list[Student]:
    with path.open("rb") as file:
        raw = file.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise ArenaError(f"{path.name} is larger than the limit of 1 MB.")
    try:
        text = decode(raw)
    except UnicodeDecodeError:
        raise ArenaError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    header, rows = find_table(text, path.name)
    columns = {
        ours: next((header.index(each) for each in theirs if each in header), None)
        for ours, theirs in HEADINGS.items()
    }
    known = {each for theirs in HEADINGS.values() for each in theirs} | {"email", "email address"}
    students: dict[str, Student] = {}
    for line, cells in rows:
        if [words_of(cell) for cell in cells] == header:
            continue  # repeated on a second page
        if any(cells[len(header) :]):
            raise ArenaError(f"{path.name}, line {line}: there are more cells than headings.")
        cells += [""] * len(header)
        name, author, _ = ("" if at is None else cells[at] for at in columns.values())
        name = name if columns["name"] is not None else author
        if not name or name.casefold() in students:
            trouble = f"{quote(name)} is listed twice" if name else "the name is empty"
            raise ArenaError(f"{path.name}, line {line}: {trouble}.")
        clues = [
            cell.partition("@")[0] for at, cell in zip(header, cells, strict=False) if at in known
        ]
        students[name.casefold()] = Student(name, author, tuple(filter(None, map(words_of, clues))))
    if not students:
        raise ArenaError(f"{path.name} lists nobody.")
    return list(students.values())


def find_table(text: str, file: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings, past any title rows, and each later row that is not blank, with its line."""
    wanted = {*HEADINGS["name"], *HEADINGS["author"]}
    found = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        except csv.Error as error:
            raise ArenaError(f"{file} cannot be read as CSV: {error}.") from None
        rows = [row for row in rows if any(row[1]) and not row[1][0].startswith("#")]
        for place, (_, cells) in enumerate(rows[:20]):
            if wanted & set(header := [words_of(cell) for cell in cells]):
                found.append((header, rows[place + 1 :]))
                break
    if not found:
        raise ArenaError(f"{file} has no column headed name. It may also have author and match.")
    return max(found, key=lambda table: len(table[0]))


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
        fit = " and ".join(quote(student.name) for student in best[:3]) or "nobody"
        raise ArenaError(f"Its name fits {fit} in the roster. Add a match column, or rename it.")
    return best[0]
