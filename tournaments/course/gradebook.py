"""A lecturer's own gradebook file, with one column filled in so that it can be imported again."""

import csv
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from engine.errors import UsageError, quote
from engine.words import listing
from tournaments.course.roster import (
    AUTHOR,
    BLACKBOARD,
    CANVAS,
    CLASSROOM,
    FIRST,
    GROUP,
    LAST,
    MOODLE,
    TEAM,
    Roster,
    Student,
    as_exported,
)
from tournaments.files.csv_reader import words_of
from tournaments.files.csv_writer import text_cell

# How a system heads a column of marks. The first group is the assignment's title.
ASSIGNMENTS = {
    CANVAS: re.compile(r"(.*?) ?\(\d+\)"),
    MOODLE: re.compile(r"(grade)", re.IGNORECASE),
    BLACKBOARD: re.compile(r"(.*?) ?\[Total Pts: (?!up to)[^]]*\] ?\|\d+"),
    CLASSROOM: re.compile(r"(points_awarded)"),
}
FULL_POINTS = ("maximum grade", "points available")
TYPED_BY_STUDENTS = (*AUTHOR, *FIRST, *LAST, "online text", *TEAM, *GROUP)
EXCUSED = ("ex", "excused", "exempt")
UNMARKED = ("", "n a", "needs grading", "needs marking", "in progress")  # as words
NUMBER = re.compile(r"\d+(\.\d+|,\d\d?)?")


def plain(text: str) -> str:
    """Return text with single spaces, and with no full-width forms of brackets or digits."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def number_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


class Gradebook:
    def __init__(self, roster: Roster, column: str | None) -> None:
        """`column` is a heading or an assignment's title. It is added if the file has no such."""
        self.roster = roster
        self._rows = dict(roster.sheet.rows(as_written=True))
        self._headings = self._rows[roster.sheet.top]
        self._column = self._find(column)
        self.is_column_new = self._column is None
        self.heading = column or "mark" if self._column is None else self._headings[self._column]

    def _find(self, wanted: str | None) -> int | None:
        system = self.roster.system
        file = self.roster.sheet.path.name
        pattern = ASSIGNMENTS.get(system, re.compile("(marks?|grade)", re.IGNORECASE))
        headings = self.roster.sheet.header if system == MOODLE else map(plain, self._headings)
        found = [pattern.fullmatch(heading) for heading in headings]
        titles = {place: each[1] for place, each in enumerate(found) if each}
        fitting = [
            place
            for place, heading in enumerate(self._headings)
            if (
                words_of(wanted) in map(words_of, (heading, titles.get(place, heading)))
                if wanted
                else place in titles
            )
        ]
        if len(fitting) > 1:
            choices = listing([quote(self._headings[place]) for place in fitting[:12]])
            raise UsageError(f"{file} has the columns {choices}. Choose one with `column`.")
        if system == MOODLE and "scale" in self.roster.sheet.header:
            raise UsageError(f"{file} is marked on a scale. Give the assignment points instead.")
        if system == MOODLE and not (fitting and fitting[0] in titles):
            raise UsageError(f"Moodle imports only a column headed Grade, which {file} must have.")
        if fitting and system and fitting[0] not in titles and fitting[0] < min(titles, default=0):
            raise UsageError(f"{quote(wanted)} is not a column of marks. Choose another `column`.")
        return fitting[0] if fitting else None

    def full_points(self) -> float | None:
        """Return what the file says that the assignment is out of, if it does."""
        header = self.roster.sheet.header
        said = []
        if self._column is not None:
            said += re.findall(r"\[Total Pts: ([\d.,]+)", plain(self.heading))
            for cells in self._rows.values():
                if "points possible" in map(words_of, cells):
                    said.append(cells[self._column])
        first = self._rows[self.roster.students[0].line]
        said += [first[header.index(each)] for each in FULL_POINTS if each in header]
        for text in map(plain, said):
            if (points := number_in(text)) is not None:
                # GitHub Classroom says 0 of any assignment that has no automatic tests.
                return None if points == 0 and self.roster.system == CLASSROOM else points
            if text:
                raise UsageError(f"The full points, {quote(text)}, are unclear. Give `points`.")
        return None

    def mark_of(self, student: Student) -> str:
        """Return what the column holds already."""
        return "" if self._column is None else self._rows[student.line][self._column].strip()

    def has_other_mark(self, student: Student, points: float) -> bool:
        """Whether writing these points would replace a mark."""
        mark = self.mark_of(student)
        if self.roster.system == CLASSROOM and mark == "0":  # which it gives to untested work
            return False
        return words_of(mark) not in UNMARKED and number_in(mark) != points

    def is_excused(self, student: Student) -> bool:
        return self.mark_of(student).casefold() in EXCUSED

    def write(self, points: Mapping[Student, float], out: Path) -> None:
        """Write the file again in UTF-8, as it came. Any other student's cell is left as it was."""
        sheet = self.roster.sheet
        marks = {each.line: f"{p:g}" for each, p in points.items()}
        marks[sheet.top] = self.heading
        typed = [place for place, each in enumerate(sheet.header) if each in TYPED_BY_STUDENTS]
        # A spreadsheet may have saved it with semicolons, which only Canvas would read.
        separator = sheet.separator if self.roster.system in ("", CANVAS) else ","
        encoding = "utf-8-sig" if sheet.has_byte_order_mark else "utf-8"
        with out.open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file, delimiter=separator, lineterminator=sheet.line_end)
            for line, written in self._rows.items():
                cells = list(map(as_exported, sheet.header, written))
                for place in typed:
                    cells[place] = text_cell(cells[place])
                if self._column is None:
                    cells.append(marks.get(line, ""))
                elif line in marks:
                    cells[self._column] = marks[line]
                writer.writerow(cells)
