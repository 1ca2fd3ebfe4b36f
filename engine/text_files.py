"""Text as people's editors really save it."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import Any, TextIO

from engine.errors import AlreadyExists, ArenaError, quote_path

FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)

DOTTED_KEY = re.compile(
    r"""(?:\.[ \t\xa0]*(?:[\w-]+|'[^'\n]*'|"(?:[^"\\\n]|\\.)*")[ \t\xa0]*){100}"""
)


def encoding_of(start: bytes) -> str:
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def read_limited(path: Path, most_bytes: int, error: type[ArenaError] = ArenaError) -> bytes:
    """Return a file's bytes. Raise if it cannot be read, or at once if it is too large."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except (OSError, ValueError) as fault:  # the second is for a name with a NUL in it
        reason = getattr(fault, "strerror", fault)
        raise error(f"Cannot read {quote_path(path)}: {reason}.") from None
    if len(raw) > most_bytes:
        size = f"{most_bytes >> 20} MB" if most_bytes >= 1 << 20 else f"{most_bytes >> 10} KB"
        raise error(f"{path.name} is larger than the limit of {size}.")
    return raw


def open_text(path: Path) -> TextIO:
    """For a file that may be too large to `decode` at once."""
    with path.open("rb") as file:
        return path.open(encoding=encoding_of(file.read(2)))


def decode(raw: bytes) -> str:
    """UTF-8, or UTF-16 with a BOM, with plain line ends. Raises `UnicodeDecodeError` otherwise."""
    text = raw.decode(encoding_of(raw))
    # macOS may store an accent apart from its letter.
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    # What is copied from a chat or a web page may bring a code fence with it.
    return fenced[1] if (fenced := FENCED.fullmatch(text)) else text


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`, or `RecursionError` for nesting that would take too long."""
    import tomllib

    # The parser takes quadratic time over a key with thousands of dots.
    if any(line.count(".") > 500 and DOTTED_KEY.search(line) for line in text.split("\n")):
        raise RecursionError("it has a key of over 100 parts, which is nested too deeply")
    try:
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            data = tomllib.loads(text.replace("\xa0", " "))  # a web page's spaces
        repr(data)  # raises for a number too long to write out, which hexadecimal lets through
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise ValueError("it has a number of thousands of digits") from None
    return data


def write_new_text(path: Path, text: str) -> None:
    """Write a file that must not exist yet."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise AlreadyExists(path) from None
