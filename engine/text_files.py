"""Text as people's editors really save it."""

import codecs
import unicodedata
from pathlib import Path
from typing import TextIO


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
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
