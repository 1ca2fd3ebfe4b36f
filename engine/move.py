"""A move, and its one notation."""

from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

LONGEST_KEPT = 100  # bytes of a move's notation


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """One choice. `str(move)` is its notation for people, models, the wire and records.

    Moves are made by the game: take them from `view.moves` or `game.parse_move(text)`.
    `kind` is its first word, `card` names its card, and `view.info(move)` has its cost and effects.
    """

    id: int
    """Its place in `game.all_moves`."""
    kind: str
    """The first word of its notation: "hire", "publish"."""
    text: str
    card: str | None = None
    """The card that it concerns, if any: its id where cards have one, and else its name."""

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


class LongMove(Move):
    """Puts its notation together when asked, or a deck's long names would be kept many times."""

    __slots__ = ("_words",)
    _words: tuple[str, ...]

    def __init__(self, id: int, words: tuple[str, ...], card: str | None) -> None:
        for field, value in ("id", id), ("kind", words[0]), ("card", card), ("_words", words):
            object.__setattr__(self, field, value)

    @property
    def text(self) -> str:
        return " ".join(self._words)

    def __reduce__(self) -> tuple[Any, ...]:
        return LongMove, (self.id, self._words, self.card)


class NamedMove(Move):
    """One of `all_moves`, under the name that it has in one position. The two are equal."""

    __slots__ = ("plain",)
    plain: Move

    def __init__(self, plain: Move, text: str) -> None:
        fields = {"id": plain.id, "kind": plain.kind, "text": text, "card": plain.card}
        for field, value in (fields | {"plain": plain}).items():
            object.__setattr__(self, field, value)

    def __eq__(self, other: object) -> bool:
        return self.plain == (other.plain if isinstance(other, NamedMove) else other)

    def __hash__(self) -> int:
        return hash(self.plain)

    def __reduce__(self) -> tuple[Any, ...]:
        return NamedMove, (self.plain, self.text)


class MoveList:
    """Numbers a game's moves as they are added."""

    def __init__(self) -> None:
        self.moves: list[Move] = []

    def add(self, kind: str, *words: object, card: str | None = None) -> None:
        said = tuple([str(word) for word in (kind, *words) if word != ""])
        text = " ".join(said)
        if len(text.encode()) > LONGEST_KEPT:
            self.moves.append(LongMove(len(self.moves), said, card))
        else:
            self.moves.append(Move(len(self.moves), kind, text, card))


def spelling(text: str) -> str:
    """Notation with case and spacing taken out, for reading what people type."""
    return " ".join(normalize("NFC", text).casefold().split())
