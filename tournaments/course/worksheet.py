"""Knows Moodle's grading worksheet by its shape, since it is written in the teacher's language.

Its columns are always in this order, and those in brackets may be absent: an identifier, [the full
name and what else identifies a student], the status, [dates, the group, the marker], the grade, the
maximum grade or the scale, [the marking's state], whether the grade can be changed, the time of
the submission, [online text], and the time of the grade.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from tournaments.files.csv_reader import Sheet

FEWEST_COLUMNS = 7
MOST_ROWS = 2000  # that are looked at
KINDS_OF_STATUS = 4  # no submission, draft, submitted and reopened
NEVER = "-"
IDENTIFIER = re.compile(r"(\D{2,})\d+")
NUMBER = re.compile(r"\d+([.,]\d+)?")
YEAR = re.compile(r"\d{4}")
DASH = re.compile(r" [-\u2013\u2014](?: |$)")  # between the parts of a status
Column = Sequence[str]


def english_header(sheet: Sheet) -> list[str] | None:
    """Return the headings that a worksheet would have in English, or None for any other sheet."""
    rows = []
    for _, row in islice(sheet.rows(), MOST_ROWS):
        if not IDENTIFIER.fullmatch(row[0]):
            return None
        rows.append(row)
    columns = list(zip(*rows, strict=False))[: len(sheet.header)]
    if not rows or len({re.sub(r"\d", "", id) for id in columns[0]}) > 1:
        return None
    times = [place for place, column in enumerate(columns) if all(map(is_a_time, column))]
    for submitted, marked in pairwise(times):
        for grade in submitted - 3, submitted - 4:
            if grade > 1 and (kind := kind_of_maximum(columns[grade:submitted])):
                header = [""] * len(sheet.header)
                header[:grade] = before_the_grade(columns[:grade], columns[submitted])
                header[grade : grade + 2] = "grade", kind
                header[submitted : marked + 1] = [
                    "last modified submission",
                    *["online text"] * (marked - submitted - 1),
                    "last modified grade",
                ]
                return header
    return None


def is_a_time(cell: str) -> bool:
    return cell == NEVER or bool(YEAR.search(cell) and re.search(r"\d\D{1,3}\d\d\b", cell))


def kind_of_maximum(columns: Sequence[Column]) -> str | None:
    """Return the second one's heading, if these run from the grade to whether it can be changed."""
    grades, maximum, *words = columns
    if len(set(maximum)) > 1 or not all(re.fullmatch(r"\D+", c) for each in words for c in each):
        return None
    if NUMBER.fullmatch(maximum[0]):
        return "maximum grade" if all(NUMBER.fullmatch(each) for each in grades if each) else None
    return "scale" if " " in maximum[0] and all(each in maximum[0] for each in grades) else None


def before_the_grade(columns: Sequence[Column], submitted: Column) -> list[str]:
    header = ["identifier", *[""] * (len(columns) - 1)]
    email = next((n for n, column in enumerate(columns) if "@" in "".join(column[:20])), 0)
    fitting = [n for n in range(email + 1, len(columns)) if may_be_status(columns[n], submitted)]
    after = range(fitting[0] + 1, len(columns)) if fitting else ()
    if group := next((n for n in after if may_be_groups(columns[n], submitted)), None):
        header[group] = "group"
        fitting = [place for place in fitting if place < group]
    if fitting:
        has_parts = [place for place in fitting if any(map(DASH.search, columns[place]))]
        header[(has_parts or fitting)[-1]] = "status"
    if email:
        header[email] = "email address"
    header[1] = header[1] or "full name"
    return header


def may_be_status(column: Column, submitted: Column) -> bool:
    """It has few values, and none is shared by those who handed work in and those who did not."""
    kinds = [DASH.split(cell)[0] for cell in column]
    pairs = {(kind, time == NEVER) for kind, time in zip(kinds, submitted, strict=True)}
    is_in_words = all(re.fullmatch(r"[^\d@]{2,}", kind) for kind in kinds)
    return is_in_words and len(pairs) == len(set(kinds)) <= KINDS_OF_STATUS


def may_be_groups(column: Column, submitted: Column) -> bool:
    """A group's members share one submission, and so its time."""
    pairs = Counter(zip(column, submitted, strict=True))
    is_shared = any(members > 1 and time != NEVER for (_, time), members in pairs.items())
    is_named = all(column) and not all(map(is_a_time, column))
    return is_named and is_shared and len(pairs) == len(set(column)) > 1


def is_late(status: str, submitted: str) -> bool:
    """Late work's status goes on to a length of time, where an extension's goes on to a date."""
    _, *remarks = DASH.split(status)
    lengths = [each for each in remarks if re.search(r"\d\s*[^\W\d]", each)]
    return submitted != NEVER and not all(map(YEAR.search, lengths))
