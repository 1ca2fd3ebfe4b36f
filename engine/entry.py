"""Checks a deck's fields one by one, collecting every fault before giving up."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, TypeVar
from unicodedata import normalize

from engine.deck import Deck
from engine.errors import DeckError, quote, suggest
from engine.move import spelling
from engine.words import count

T = TypeVar("T")
LONGEST_NAME = 60
UNKNOWN_KEY = "unknown key"


class Entry:
    """One table of a deck file. A faulty field is noted, and reads as a harmless value.

    Reading a field also tidies its spelling in `fields`, so that "1" and 1 make the same deck.
    """

    def __init__(self, fields: dict[str, Any], place: str, faults: list[str]) -> None:
        self.fields = fields
        self.place = place
        self.faults = faults
        self.meaning: dict[str, Any] = {}
        """What has been read, with defaults filled in. It is equal for decks that play alike."""
        self._asked: dict[str, None] = {}
        self._parts: list[Entry] = []
        self._files: dict[str, str] = {}

    @classmethod
    def open(cls, deck: Deck, game: str) -> "Entry":
        top = cls(deck.data(), deck.origin, list(deck.faults))
        top._files = dict(deck.files)
        meant_for = top.get("game", game)
        if spelling(str(meant_for)) != game:
            raise DeckError(
                f"{deck.origin} is a deck for {quote(meant_for)}, not for {game!r}. "
                "Choose that game, or another deck."
            )
        top.settle("game", game)
        top.number("format", 1, least=1, most=1)
        return top

    def close(self) -> None:
        """Raise every fault found, including the keys that nothing asked for."""
        self.note_unknown_keys()
        if self.faults:
            raise DeckError(*unknown_keys_last(self.faults))

    def note_unknown_keys(self) -> None:
        for key in self.fields:
            if key not in self._asked:
                self.fault(f"{UNKNOWN_KEY} {quote(key)}. {suggest(key, self._asked)}")
        for part in self._parts:
            part.note_unknown_keys()

    def fault(self, sentence: str) -> None:
        self.faults.append(f"{self.place}: {sentence}")

    def section(self, key: str) -> "Entry":
        """For faults of one kind of entry as a whole."""
        return Entry({}, self._files.get(key, self.place), self.faults)

    def ignore(self, *keys: str) -> None:
        self._asked.update(dict.fromkeys(keys))

    def skip_the_rest(self) -> None:
        """After a fault that leaves the other keys' meaning unknown."""
        self.ignore(*self.fields)

    def get(self, key: str, default: Any = None) -> Any:
        """A field as it stands. With no default it is required, and None if missing."""
        self._asked[key] = None
        if key not in self.fields and default is None:
            self.fault(f"{key} is missing.")
        return self.fields.get(key, default)

    def settle(self, key: str, value: T) -> T:
        """Note what a field means, and return that."""
        self.meaning[key] = value
        if key in self.fields:
            self.fields[key] = value
        return value

    def has(self, key: str) -> bool:
        self._asked[key] = None
        return key in self.fields

    def _wrong(self, key: str, wanted: str) -> None:
        if key in self.fields:
            self.fault(f"{key} must be {wanted}, not {quote(self.fields[key])}.")

    def number(self, key: str, default: int | None = None, least: int = 0, most: int = 1000) -> int:
        value = self.get(key, default)
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", value):
            value = int(value)
        if type(value) in (int, float) and least <= value <= most and value == int(value):
            return self.settle(key, int(value))
        self._wrong(key, f"a whole number from {least} to {most}" if least < most else str(least))
        return max(least, min(default or 0, most))

    def switch(self, key: str) -> bool:
        value = self.get(key, False)
        if not isinstance(value, bool):
            self._wrong(key, "true or false")
            return False
        return self.settle(key, value)

    def name(self, key: str = "name") -> str:
        value = self.get(key)
        text = " ".join(normalize("NFC", value).split()) if isinstance(value, str) else ""
        if text.isprintable() and 0 < len(text) <= LONGEST_NAME:
            return self.settle(key, text)
        self._wrong(key, f"text of 1 to {LONGEST_NAME} printable characters")
        return ""

    def names(self, key: str) -> list[str]:
        value = self.get(key, [])
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return self.settle(key, [item.strip() for item in value])
        self._wrong(key, 'a list of text, such as ["M1", "A1"]')
        return []

    def word(self, key: str, words: Collection[str], default: str | None = None) -> str:
        """One of a few words, or "" after a fault."""
        value = self.get(key, default)
        found = by_spelling(tuple(words)).get(
            spelling(str(value).replace("_", " ").replace("-", " "))
        )
        if found is None and key in self.fields:
            self.fault(f"unknown {key} {quote(value)}. {suggest(str(value), words)}")
        return "" if found is None else self.settle(key, found)

    def art(self, drawings: Collection[str]) -> None:
        """Check the drawing that a card names, if it names one."""
        if not self.has("art"):
            return
        value = self.get("art")
        if isinstance(value, str) and spelling(value) in drawings:
            self.settle("art", spelling(value))
        else:
            self._wrong("art", f"the name of a drawing ({', '.join(sorted(drawings))})")

    def part(self, key: str) -> "Entry":
        """A table inside this one; an absent one is empty."""
        value = self.get(key, {})
        if not isinstance(value, dict):
            self._wrong(key, "a table, such as { key = 1 }")
            value = {}
        part = self._adopt(value, f"{self.place}, {key}")
        self.meaning[key] = part.meaning
        return part

    def parts(self, key: str, least: int = 0, most: int = 100) -> list["Entry"]:
        """A list of tables, each known in faults by its id or name."""
        value = self.get(key, [])
        section = self.section(key)
        if not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
            self._wrong(key, "a list of tables")
            return []
        if not least <= len(value) <= most:
            section.fault(f"there must be {least} to {most} {key} entries, not {len(value)}.")
        parts = [
            self._adopt(
                item, f"{section.place}, {key} {quote(item.get('id', item.get('name', number)))}"
            )
            for number, item in enumerate(value[:most], 1)
        ]
        # Cards with ids play alike in any order.
        in_order = sorted(parts, key=lambda part: spelling(str(part.fields.get("id", ""))))
        self.meaning[key] = [part.meaning for part in in_order]
        return parts

    def _adopt(self, fields: dict[str, Any], place: str) -> "Entry":
        self._parts.append(Entry(fields, place, self.faults))
        return self._parts[-1]

    def require_distinct(self, what: str, names: Iterable[str]) -> None:
        seen: set[str] = set()
        for name in filter(None, names):
            if spelling(name) in seen:
                self.fault(f"two {what} are called {quote(name)}. Rename one.")
            seen.add(spelling(name))


def unknown_keys_last(faults: Iterable[str]) -> list[str]:
    """Report each unknown key once, and last, so that one on every card buries nothing else."""
    others = []
    by_key = dict[str, list[str]]()
    for fault in faults:
        if found := re.search(rf": {UNKNOWN_KEY} (.*?['\"])\. ", fault):
            by_key.setdefault(found[1], []).append(fault)
        else:
            others.append(fault)
    for first, *rest in by_key.values():
        others.append(
            f"{first} It is also in {count(len(rest), 'other place')}." if rest else first
        )
    return others


@lru_cache(maxsize=64)
def by_spelling(words: tuple[str, ...]) -> dict[str, str]:
    return {spelling(word.replace("_", " ")): word for word in words}
