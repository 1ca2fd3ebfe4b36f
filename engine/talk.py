"""Table talk: the lines that seats say, and who has yet to hear them."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.options import Option
from engine.words import encodable, printable

LONGEST_LINE = 200
TALK = Option(
    "talk", False, "whether a player may say one line with each move", is_stored_at_default=False
)


@dataclass(frozen=True, slots=True)
class Message:
    """A line that a seat said to the table. Its `text` is that player's own, and may be false."""

    seat: int
    """Who said it."""
    text: str
    after: int = 0
    """How many moves had been made."""
    wants: str | None = None
    """If it is a person's request, the id of the card that they ask for. Empty withdraws one."""

    def sentence(self, names: Sequence[str] | None = None) -> str:
        name = names[self.seat] if names else f"Seat {self.seat}"
        return f"{name}: \u201c{self.text}\u201d"

    def __str__(self) -> str:
        return self.sentence()


def one_line(text: object) -> str:
    """Return what a seat says as one short line, with any control character spelt out."""
    words = str(text)[: 10 * LONGEST_LINE].split()
    return printable(encodable(" ".join(words)))[:LONGEST_LINE].rstrip()


def unheard(
    messages: Sequence[Message], movers: Sequence[int], seat: int, is_to_move: bool
) -> tuple[Message, ...]:
    """Return what the others have said since a seat last moved. `movers` made the moves so far.

    A line that is said while a seat chooses its move is kept for its next. So a view depends only
    on the record, and never on how long anyone thought.
    """
    made = len(movers)
    since = next((number for number in reversed(range(made)) if movers[number] == seat), 0)
    latest = made - 1 if is_to_move else made
    return tuple(each for each in messages if since <= each.after <= latest and each.seat != seat)
