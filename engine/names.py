"""People's names: which can be shown, and which look alike."""

import re
import unicodedata

from engine.words import is_printable

JOINERS = r"\u200c\u200d"
SELECTORS = r"\ufe00-\ufe0f\u180b-\u180d\u180f\U000e0100-\U000e01ef"  # of a letter's variants
BLANKS = r"\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"  # printable, but nothing is seen
HIDDEN = re.compile(rf"[{BLANKS}]|[A-Za-z ][{SELECTORS}]")
INVISIBLE = re.compile(f"[{JOINERS}{SELECTORS}{BLANKS}]")


def is_legible(name: str) -> bool:
    """Whether a name shows something, and holds nothing that hides or controls a screen."""
    shows = any(unicodedata.category(each)[0] not in "MZ" for each in INVISIBLE.sub("", name))
    return shows and is_printable(name) and not HIDDEN.search(name)


def without_joiners(name: str) -> str:
    """Return a name as stored keys and identities have it: a half-space makes no other person."""
    return unicodedata.normalize("NFC", re.sub(f"[{JOINERS}]", "", name))


def look_of(name: str) -> str:
    """Return what two names share if they differ only in case, in spacing, or invisibly."""
    visible = unicodedata.normalize("NFC", INVISIBLE.sub("", name))
    return " ".join(visible.casefold().split())
