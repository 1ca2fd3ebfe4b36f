"""Reads a deck file, as people really save one."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import DeckError, quote
from engine.move import spelling
from engine.text_files import decode, parse_toml, read_limited, write_new_text

MOST_BYTES = 256 * 1024
MOST_NESTING = 8
LONGEST_FLAVOUR = 120


@dataclass(frozen=True)
class Deck:
    """A deck's contents as canonical JSON, so that comments and layout make no difference."""

    json: str
    origin: str = field(compare=False)
    """The name of the file or folder that it came from."""
    files: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """For a folder, the file that each kind of entry came from."""
    faults: tuple[str, ...] = field(default=(), compare=False)
    """Found while converting it, and reported with the rest."""
    written: str | None = field(default=None, compare=False)
    """`json` before its spellings were tidied, which was its identity in release 0.1.0.

    None for a deck that was not just read from a file.
    """
    flavours: tuple[tuple[str, str, str], ...] = field(default=(), compare=False)
    """Each kind of entry, its id or name, and its flavour line. They are no part of `json`."""

    @classmethod
    def of(
        cls,
        data: object,
        origin: str,
        files: tuple[tuple[str, str], ...] = (),
        faults: tuple[str, ...] = (),
    ) -> "Deck":
        # TOML's dates have no JSON form; as text, they fail the check of whatever field has one.
        return cls(json.dumps(data, sort_keys=True, default=str), origin, files, faults)

    def data(self) -> Any:
        return json.loads(self.json)

    def flavour(self, kind: str, name: str) -> str:
        """Return the flavour line of an entry, known by its id if it has one, or else nothing."""
        wanted = kind, spelling(name)
        return next(
            (line for *key, line in self.flavours if (key[0], spelling(key[1])) == wanted), ""
        )


def entries_in(data: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield each entry's kind, its id or name, and its fields."""
    for kind, entries in data.items():
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict):
                yield kind, str(entry.get("id", entry.get("name"))), entry


def named_art(data: dict[str, Any]) -> dict[tuple[str, str], str]:
    """Return the drawings that a checked deck names, by each entry's kind and its id or name."""
    return {(kind, name): entry["art"] for kind, name, entry in entries_in(data) if "art" in entry}


def flavour_apart(deck: Deck) -> Deck:
    """Move a deck's flavour lines out of its contents, so that they change no pool."""
    if '"flavour"' not in deck.json:
        return deck
    data = deck.data()
    lines = []
    faults = []
    for kind, name, entry in entries_in(data):
        given = entry.pop("flavour", "")
        line = " ".join(given.split()) if isinstance(given, str) else None
        if line is None or len(line) > LONGEST_FLAVOUR or not line.isprintable():
            faults.append(
                f"{dict(deck.files).get(kind, deck.origin)}, {kind} {quote(name)}: flavour must be "
                f"text of at most {LONGEST_FLAVOUR} printable characters."
            )
        elif line:
            lines.append((kind, name, line))
    plain = Deck.of(data, deck.origin, deck.files, (*deck.faults, *faults))
    return replace(plain, flavours=tuple(lines))


def with_flavour(deck: Deck) -> Any:
    """Return a deck's data, with its flavour lines put back."""
    data = deck.data()
    for kind, name, entry in entries_in(data):
        if line := deck.flavour(kind, name):
            entry["flavour"] = line
    return data


class UploadedDeck(NamedTuple):
    """A deck file that is not on disk."""

    name: str
    content: bytes


def read_deck(file: Path | UploadedDeck) -> Deck:
    text = read_text(file) if isinstance(file, Path) else decode_deck(file.content, file.name)
    return parse_deck(text, file.name)


@lru_cache(maxsize=8)  # parsing is most of the time that loading a game takes
def parse_deck(text: str, name: str) -> Deck:
    try:
        data = parse_toml(text)
    except RecursionError:
        raise too_deep(name) from None
    except ValueError as error:
        raise DeckError(f"{name} is not valid TOML: {error}.") from None
    return Deck.of(fold_keys(data, name), name)


def write_deck(deck: Deck, example: Path, path: Path) -> None:
    """Write a deck to a new file, with the comments of the game's own deck file."""
    text = example.read_text(encoding="utf-8")
    if deck != read_deck(example) or deck.flavours:
        import tomli_w

        notes = re.findall(r"(?m)(?:^#.*\n)+", text)
        text = "\n".join([*notes, tomli_w.dumps(with_flavour(deck))])
    write_new_text(path, text)


def read_text(path: Path) -> str:
    # A pipe could keep us waiting for ever. Unlike Path's tests, these never raise.
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise DeckError(f"The deck {path} is not a file.")
    return decode_deck(read_limited(path, MOST_BYTES, DeckError), path.name)


def decode_deck(raw: bytes, name: str) -> str:
    if len(raw) > MOST_BYTES:  # an upload, which no reader has bounded
        raise DeckError(f"{name} is larger than the limit of {MOST_BYTES >> 10} KB.")
    try:
        return decode(raw)
    except UnicodeDecodeError:
        # Any older encoding would decode without complaint, and mostly to the wrong letters.
        raise DeckError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None


def fold_keys(value: Any, file_name: str, depth: int = 0) -> Any:
    """The same data with every key in lower case, and words joined by underscores."""
    if depth > MOST_NESTING:
        raise too_deep(file_name)
    if isinstance(value, list):
        return [fold_keys(item, file_name, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    folded = {}
    for key, item in value.items():
        name = "_".join(key.casefold().replace("-", " ").split())
        if name in folded:
            raise DeckError(f"{file_name} has the key {name!r} twice, spelt in two ways.")
        folded[name] = fold_keys(item, file_name, depth + 1)
    return folded


def too_deep(file_name: str) -> DeckError:
    return DeckError(f"{file_name} is nested deeper than the limit of {MOST_NESTING} levels.")
