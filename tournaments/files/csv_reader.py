"""A CSV file as spreadsheets really save it."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from engine.errors import ArenaError
from engine.text_files import decode, read_limited

Row = tuple[int, list[str]]
TITLE_ROWS = 20

# A whole file is bounded before it is read, and a cell may be a conversation of any length.
csv.field_size_limit(2**31 - 1)


def words_of(text: str) -> str:
    """Return a text's words in lower case, with no accents, and with single spaces between."""
    letters = (
        each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)
    )
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


@dataclass(frozen=True)
class Sheet:
    path: Path
    text: str
    separator: str
    top: int
    """The line of its headings, past any title rows."""
    header: list[str]
    """The headings, as words."""
    has_byte_order_mark: bool
    line_end: str

    def rows(self, as_written: bool = False) -> Iterator[Row]:
        """Yield each row that is not blank, with its line.

        `as_written` keeps the spaces in cells, and puts the headings first.
        """
        width = len(self.header)
        headings = None
        for line, written in rows_in(self.text, self.separator, self.path.name):
            cells = tidied(written)
            if line == self.top:
                headings = cells
            if line < self.top or (cells == headings and not (as_written and line == self.top)):
                continue  # the headings may be repeated on a second page
            if any(cells[width:]):
                raise ArenaError(
                    f"{self.path.name}, line {line}: there are more cells than headings."
                )
            yield line, (written if as_written else cells) + [""] * (width - len(cells))


def open_sheet(
    path: Path, most_megabytes: int, is_header: Callable[[set[str]], bool], missing: str
) -> Sheet:
    return parse_sheet(path, read_limited(path, most_megabytes << 20), is_header, missing)


def parse_sheet(
    path: Path, raw: bytes, is_header: Callable[[set[str]], bool], missing: str
) -> Sheet:
    """`path` is only what messages call it."""
    try:
        text = decode(raw)
    except UnicodeDecodeError:
        raise ArenaError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    has_mark = raw.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    line_end = "\r\n" if b"\r" in raw.partition(b"\n")[0] else "\n"
    found = []
    for separator in ",;\t|":
        top_rows = rows_in(text[: 1 << 16], separator, path.name, is_known=False)
        for line, cells in islice(top_rows, TITLE_ROWS):
            if is_header(set(header := [words_of(cell) for cell in cells])):
                found.append(Sheet(path, text, separator, line, header, has_mark, line_end))
                break
    if not found:
        raise ArenaError(f"{path.name} has no {missing}.")
    return max(found, key=lambda sheet: len(sheet.header))


def tidied(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def rows_in(text: str, separator: str, file: str, is_known: bool = True) -> Iterator[Row]:
    """Yield each row with its first line. Quotes are checked only if the separator `is_known`."""
    stream = io.StringIO(text)
    line = 1
    start = 0
    skipped = 0
    blanks = re.compile(rf'(?:[\s{re.escape(separator)}]++|""(?!"))*+')
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            is_long = is_known and skipped + reader.line_num > line
            if is_long and not is_well_quoted(text[start : stream.tell()], separator):
                raise ArenaError(f"{file}, line {line}: a quotation mark is never closed.")
            cells = tidied(row)
            if any(cells) and not is_comment(cells):
                yield line, row
            start = stream.tell()
            if not any(cells) and (run := blanks.match(text, start)):
                # A spreadsheet may save a million blank rows, so a run of them goes at once.
                skipped += text.count("\n", start, run.end())
                start = stream.seek(max(start, text.rfind("\n", start, run.end()) + 1))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ArenaError(f"{file}, line {line}, is not CSV: {error}.") from None


def is_well_quoted(row: str, separator: str) -> bool:
    """A stray quotation mark would swallow the rows that follow it."""
    try:
        next(csv.reader([row], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def is_comment(cells: list[str]) -> bool:
    """Words may hold a comma, but "#1" may be a player's name."""
    return cells[0].startswith("#") and not any(cells[1 if cells[0][1:2].isdigit() else 2 :])
