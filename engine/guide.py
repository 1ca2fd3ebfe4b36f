"""A game explained as it is played: the position, the decision and the cards, in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any

from engine.move import Move
from engine.view import View

if TYPE_CHECKING:
    from engine.state import State

Names = Sequence[str]


@dataclass(frozen=True)
class CardHelp:
    key: str
    """As in `Move.card`."""
    title: str
    text: str
    hindrance: str = ""
    """Why the seat cannot play it now, if it is theirs to play."""

    def __str__(self) -> str:
        reason = f" Not now: {self.hindrance}." if self.hindrance else ""
        return f"{self.title}: {self.text}{reason}"


class Guide:
    """Serves any game, barely. All but the debrief comes from a view, and so tells no secret."""

    def goal(self) -> str:
        """Enough to start playing."""
        return ""

    def position(self, view: View, names: Names) -> list[str]:
        return list(outline(view.table, "table"))

    def question(self, view: View) -> str:
        return "Your move."

    def usual(self, view: View) -> Move | None:
        """The move that is nearly always made here."""
        return view.moves[0] if len(view.moves) == 1 else None

    def offer(self, view: View) -> list[Move]:
        """The legal moves, in the order to show them."""
        return list(view.moves)

    def label(self, view: View, move: Move, names: Names) -> str:
        """The notation, with names for numbers."""
        return move.text

    def remark(self, view: View, move: Move, names: Names) -> str:
        """What the move costs and does."""
        return ""

    def cards(self, view: View) -> list[CardHelp]:
        """Every kind of card, the seat's own first."""
        return []

    def debrief(self, steps: Sequence[State], names: Names) -> list[str]:
        """What is worth saying of a finished game, from its position after each move."""
        return []


def outline(value: Any, path: str) -> Iterator[str]:
    """Any game's table, briefly, under the names that a bot would use."""
    plain, parts = [], []
    for field in fields(value):
        item = getattr(value, field.name)
        if is_dataclass(item) and not hasattr(item, "name"):
            parts += list(outline(item, f"{path}.{field.name}"))
        elif isinstance(item, tuple) and item and hasattr(item[0], "hand"):
            for number, each in enumerate(item):
                parts += list(outline(each, f"{path}.{field.name}[{number}]"))
        elif item not in ((), None) and field.name != "odds":
            plain.append(f"{field.name}={brief(item)}")
    yield from [f"{path}: {', '.join(plain)}", *parts]


def brief(item: Any) -> str:
    if isinstance(item, tuple):
        return f"[{', '.join(map(brief, item))}]"
    if not is_dataclass(item):
        return str(item)
    words = [getattr(item, key, None) for key in ("id", "name", "token")]
    return " ".join(filter(None, words)) or "?"
