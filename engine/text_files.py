"""Text as people's editors really save it."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import Any, TextIO

FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)


def encoding_of(start: bytes) -> str:
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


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
    if any(line.count(".") > 500 for line in text.split("\n")):
        raise RecursionError("it is nested too deeply, or has over 500 dots on a line")
    try:
        data = tomllib.loads(text)
    except ValueError:
        data = tomllib.loads(text.replace("\xa0", " "))  # a web page's spaces
    repr(data)  # raises for a number too long to write out, which hexadecimal lets through
    return data
