"""A game explained as it is played: the position, the decision and the cards, in plain words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import UsageError
from engine.move import Move
from engine.view import Event, View
from engine.words import capital, second_person

if TYPE_CHECKING:
    from engine.state import State

Names = Sequence[str]
A_SECOND_CLAUSE = re.compile(r"[,;:] |\b(and|but|then|or|their|they|them|its|his|her)\b|^\w+ly ")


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


@dataclass(frozen=True)
class Shortcut:
    """Moves that are nearly always made together, offered as one choice."""

    label: str
    remark: str
    moves: tuple[Move, ...]


class Line(NamedTuple):
    """A sentence of the game's story."""

    at: int
    """The number of the last event that it tells."""
    seat: int
    kind: str
    text: str
    card: str | None = None
    """The card or the journal that it names, where a table shows that."""
    gain: int = 0
    """What it adds to the score that a table shows for its seat."""


class Guide:
    """Serves any game, barely. All but the debrief comes from a view, and so tells no secret."""

    asides: Sequence[str] = ()
    """The kinds of event that are told quietly."""
    surprises: Sequence[str] = ()
    """The kinds of event that stand out."""
    suspense: Sequence[str] = ()
    """The kinds of event that are worth a moment's wait."""
    drastic: Sequence[str] = ()
    """The kinds of move that nobody makes on a whim."""
    unexplained: Sequence[str] = ()
    """The kinds of move for which a partner gives no reason, as it would tell of hidden cards."""
    partners_talk: bool = False
    """Whether built-in bots say why they move, and heed people's requests."""
    judged: Sequence[str] = ()
    """The kinds of move among which a table offers the best as its default."""
    stop: str = ""
    """The routine steps at which a player may ask to be stopped: "every" goes before it."""

    def goal(self) -> str:
        """Enough to start playing."""
        return ""

    def position(self, view: View, names: Names) -> list[str]:
        from engine.drawing.board_text import board_lines
        from engine.drawing.layout import lay_out_description

        return board_lines(lay_out_description(view, names, view.moves), names)

    def question(self, view: View) -> str:
        return "Your move."

    def usual(self, view: View) -> Move | None:
        """The move that is nearly always made here."""
        return view.moves[0] if len(view.moves) == 1 else None

    def brisk_question(self, view: View) -> str:
        """The question at a table that offers shortcuts."""
        return self.question(view)

    def routine(self, view: View, stops: bool = False) -> Move | None:
        """The move that a table makes for a person unasked. With `stops`, none at `stop`."""
        return view.moves[0] if len(view.moves) == 1 else None

    def shortcuts(self, view: View) -> list[Shortcut]:
        """Choices to offer in place of the move that they begin with. They cover all its lines."""
        return []

    def may_join(self, view: View, moves: Sequence[Move]) -> bool:
        """Whether a person may make these moves at once."""
        return any(each.moves == tuple(moves) for each in self.shortcuts(view))

    def finishing(self, view: View) -> list[Move]:
        """The moves that bring a won game to its end, most direct first."""
        return []

    def reason(self, view: View, move: Move, names: Names) -> str:
        """What speaks for a move, from what is on the table for all to see."""
        return ""

    def lesson(self, view: View) -> str:
        """What a beginner needs to know at this decision."""
        return self.goal()

    def story(
        self, events: Sequence[Event], names: Names, start: int = 0, you: int | None = None
    ) -> list[Line]:
        """Events told briefly. `start` is the first one's number.

        The seat `you` is addressed in the second person.
        """
        return [
            Line(at, event.seat, event.kind, told_to(you, event, names))
            for at, event in enumerate(events, start)
        ]

    def offer(self, view: View) -> list[Move]:
        """The legal moves, in the order to show them."""
        return list(view.moves)

    def label(self, view: View, move: Move, names: Names) -> str:
        """The notation, with names for numbers."""
        return move.text

    def button_label(self, view: View, move: Move, names: Names) -> str:
        """The move as a button names it, for someone who has not learned the notation."""
        return capital(self.label(view, move, names))

    def remark(self, view: View, move: Move, names: Names) -> str:
        """What the move costs and does."""
        return ""

    def cards(self, view: View) -> list[CardHelp]:
        """Every kind of card, the seat's own first."""
        return []

    def requestable(self, view: View) -> dict[str, str]:
        """What the seat might ask its partners for: each thing's key, by its title."""
        return {}

    def parse_request(self, view: View, text: str) -> str:
        """Return the key of what a person has asked for, or raise `UsageError`."""
        raise UsageError(f"There is nothing to ask for in {view.game.title}.")

    def title_of_request(self, wanted: str) -> str:
        """What a request calls the thing with this key."""
        return wanted

    def is_request_met(self, table: Any, wanted: str) -> bool:
        """Whether the seat that sees this table has what it asked for."""
        return True

    def oblige(self, view: View, own_choice: Move, asker: int, wanted: str) -> Move | None:
        """The move by which a partner would serve a request, in place of its own choice."""
        return None

    def debrief(self, steps: Sequence[State], names: Names) -> list[str]:
        """What is worth saying of a finished game, from its position after each move."""
        return []


def addressed(event: Event, names: Names, you: int | None) -> str:
    """An event's sentence, in the second person where it concerns the reader."""
    text = second_person(event.text) if event.seat == you else event.text
    subject = "You" if event.seat == you else names[event.seat]
    if event.other is None:
        return f"{subject} {text}{'' if text.endswith('!') else '.'}"
    if event.other != you:
        return f"{subject} {text} {names[event.other]}."
    return f"{subject} {text} you.".replace("the table of you", "your table")


def told_to(you: int | None, event: Event, names: Names) -> str:
    """As `addressed`, for any game's words. Where a second verb may follow, none is changed."""
    if you is None or you not in (event.seat, event.other):
        return event.sentence(names)
    if event.seat == you and A_SECOND_CLAUSE.search(event.text):
        marked = [f"{name} (you)" if seat == you else name for seat, name in enumerate(names)]
        return event.sentence(marked)
    return addressed(event, names, you)


def whose(seat: int, names: Names, you: int | None) -> str:
    return "your" if seat == you else f"{names[seat]}'s"


def outline(value: Any, path: str) -> Iterator[str]:
    """Any game's table, briefly, under the names that a bot would use."""
    plain: list[str] = []
    parts: list[str] = []
    for field in fields(value):
        item = getattr(value, field.name)
        place = f"{path}.{field.name}"
        if is_compound(item):
            parts += outline(item, place)
        elif isinstance(item, tuple) and item and is_compound(item[0]):
            parts += [
                line for n, each in enumerate(item) for line in outline(each, f"{place}[{n}]")
            ]
        elif item not in ((), None) and field.repr:
            plain.append(f"{field.name}={brief(item)}")
    yield from [f"{path}: {', '.join(plain)}", *parts]


def is_compound(item: Any) -> bool:
    """Whether it is a part of the table with piles of its own, rather than a card."""
    if not is_dataclass(item) or hasattr(item, "name"):
        return False
    return any(isinstance(getattr(item, field.name), tuple) for field in fields(item))


def brief(item: Any) -> str:
    """A card goes by its id and name or, if it has no name, by all that is known of it."""
    if isinstance(item, tuple):
        return f"[{', '.join(map(brief, item))}]"
    if not is_dataclass(item):
        return str(item)
    keys = ["id", "name"] if hasattr(item, "name") else [field.name for field in fields(item)]
    words = [getattr(item, key, None) for key in keys]
    return " ".join(brief(word) for word in words if word is not None) or "?"
