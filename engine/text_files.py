"""Text as people's editors really save it."""

import codecs
import unicodedata


def decode(raw: bytes) -> str:
    """UTF-8, or UTF-16 with a BOM, with plain line ends. Raises `UnicodeDecodeError` otherwise."""
    is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = raw.decode("utf-16" if is_wide else "utf-8-sig")
    # macOS may store an accent apart from its letter.
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
