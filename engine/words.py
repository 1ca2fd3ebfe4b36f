"""Small pieces of English."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

# Python calls these unprintable, though people write with them.
WRITTEN = re.compile(
    r"(?<=[^\x00-\x7f\u200c\u200d])[\u200c\u200d]"  # a half-space, or a joiner, outside ASCII
    r"|\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f"  # the flag of Scotland, say
    r"|[\U0001f300-\U0001faff]"  # an emoji, which may be newer than Python
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(words: Sequence[str], joiner: str = "and") -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def tally(names: Iterable[str]) -> str:
    """Each once, with its copies: "Workshop x2, Illness"."""
    return ", ".join(f"{name} x{n}" if n > 1 else name for name, n in Counter(names).items())


def article(noun: str) -> str:
    return f"{'an' if noun[:1].casefold() in 'aeiou' else 'a'} {noun}"


def sentences(parts: Sequence[str]) -> str:
    """The parts that are not empty, each with a capital and a full stop."""
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts if part)


@lru_cache(maxsize=2048)
def second_person(predicate: str) -> str:
    """Change the verbs: "pays 2 BP, and has 5 AP" becomes "pay 2 BP, and have 5 AP"."""

    def verb(found: re.Match[str]) -> str:
        irregular = {"is": "are", "has": "have", "was": "were"}
        plain = re.sub(r"(?<=\w\w)ies$", "y", found[0])
        return irregular.get(plain) or re.sub(r"(?<=[cs]h|ss|zz|.[xo])es$|s$", "", plain)

    verbs = r"^\w+|(?<=, and )(has|keeps|discards)\b"
    return re.sub(verbs, verb, predicate).replace("of their choosing", "of your choosing")


def first_person(advice: str) -> str:
    """Turn what is said to a player into what they would say: "costs you" becomes "costs me"."""
    advice = re.sub(r"\b(costs|to) you\b", r"\1 me", advice)
    advice = re.sub(r"\b[Yy]ou\b", "I", advice)
    return re.sub(r"\bYour\b", "My", re.sub(r"\byour\b", "my", advice))


def encodable(text: str) -> str:
    """Without the lone surrogates and NULs that a database or a server would refuse."""
    return text.encode("utf-8", "replace").decode().replace("\0", "")


def printable(text: str) -> str:
    """The text with each control character spelt out, so that no terminal obeys it."""
    if text.isprintable():
        return text
    kept = {place for found in WRITTEN.finditer(text) for place in range(*found.span())}
    return "".join(
        each if each.isprintable() or place in kept else repr(each)[1:-1]
        for place, each in enumerate(text)
    )


def is_printable(text: str) -> bool:
    """As `str.isprintable`, but a Persian half-space and a joined emoji pass."""
    return printable(text) == text


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 1:
        return f"{seconds * 1000:.{3 if seconds < 0.001 else 1}f} ms"
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 120 else f"{minutes / 60:.1f} h"


def size_in_words(size: int) -> str:
    """So many bytes, to two or three figures."""
    for unit, amount in ("GB", size / 1e9), ("MB", size / 1e6), ("kB", size / 1e3):
        if amount >= 0.9995:
            return f"{amount:,.{1 if amount < 9.95 else 0}f} {unit}"
    return count(size, "byte")


def word_for(code: int, words: Mapping[str, int]) -> Any:
    """The word by which a deck file names a code, or "none"."""
    return next((word for word in words if words[word] == code), "none")


def capital(text: str) -> str:
    """Raise the first letter, and leave the rest as they are."""
    return text[:1].upper() + text[1:]
