"""A move, and its one notation."""

from dataclasses import dataclass
from unicodedata import normalize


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


class MoveList:
    """Numbers a game's moves as they are added."""

    def __init__(self) -> None:
        self.moves: list[Move] = []

    def add(self, kind: str, *words: object, card: str | None = None) -> None:
        text = " ".join(str(word) for word in (kind, *words) if word != "")
        self.moves.append(Move(len(self.moves), kind, text, card))


def spelling(text: str) -> str:
    """Notation with case and spacing taken out, for reading what people type."""
    return " ".join(normalize("NFC", text).casefold().split())
