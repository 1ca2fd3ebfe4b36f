"""A language model that left a game half-way: when, why, and the words for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bots.catalog import plain_player
from bots.llm.types import is_a_fallback
from engine.game import Game
from engine.talk import Message
from engine.words import count, listing
from tournaments.record import Record

STAND_IN_AFTER = "stand_in_after"
"""The key in a seat's usage for `Departure.after`."""


class Cause(StrEnum):
    """Each is a key in the usage of the seats that were left. Its value counts the moves before."""

    SERVER = "left_for_server"
    UNUSABLE = "left_as_unusable"
    BUDGET = "left_for_budget"
    SHARE = "left_for_share"
    ADDRESS = "left_for_address"
    WITHDRAWN = "left_as_withdrawn"
    DESERTED = "left_as_deserted"


REASONS = {
    Cause.SERVER: "The language model's server failed",
    Cause.UNUSABLE: "The language model's answers could not be used",
    Cause.BUDGET: "The site's budget for the language model ran out",
    Cause.SHARE: "This visitor's share of the language model ran out",
    Cause.ADDRESS: "This network address's share of the language model ran out",
    Cause.WITHDRAWN: "The site no longer offers this language model",
    Cause.DESERTED: "Nobody was left to play against the language model",
}


@dataclass(frozen=True)
class Departure:
    seats: tuple[int, ...]
    cause: Cause
    left_after: int
    """How many moves had been made."""
    after: int
    """How many of those still stand, which is fewer after an undo. The stand-in made the rest."""

    @property
    def usage(self) -> dict[str, float]:
        """What each of its seats keeps of it, for `departure_in`."""
        return {self.cause.value: self.left_after, STAND_IN_AFTER: self.after}

    def sentence(self, game: Game, names: Sequence[str]) -> str:
        """Return words that are fit for anyone: they tell nothing of the server."""
        stand_in = stand_in_for(game)
        undone = f" Moves were then taken back, so it plays from move {self.after + 1}."
        left = listing([names[seat] for seat in self.seats])
        return (
            f"{REASONS[self.cause]}, so the built-in bot {stand_in} took over from {left} at move "
            f"{self.left_after + 1}.{undone if self.after < self.left_after else ''} "
            "This game is unrated."
        )

    def covers(self, message: Message) -> bool:
        """Whether a message is the stand-in's."""
        return message.seat in self.seats and message.after >= self.after


def stand_in_for(game: Game) -> str:
    return plain_player(game, otherwise="mcts")


def quotation(message: Message, game: Game, names: Sequence[str], left: Departure | None) -> str:
    """Return a message under the name of whoever said it, which is not always its seat's."""
    if left and left.covers(message):
        names = [f"{stand_in_for(game)}, for {name}" for name in names]
    return message.sentence(names)


def departure_in(record: Record) -> Departure | None:
    for cause in Cause:
        seats = sorted(seat for seat, used in record.usage.items() if cause in used)
        if seats:
            used = record.usage[seats[0]]
            left_after = int(used[cause])
            after = min(int(used.get(STAND_IN_AFTER, left_after)), len(record.moves))
            return Departure(tuple(seats), cause, left_after, after)
    return None


def remarks_on_model(record: Record, names: Sequence[str]) -> str:
    """Return which of a language model's moves were another bot's, and why, or nothing."""
    sentences = []
    fallbacks = sum(map(is_a_fallback, record.notes.values())) if record.usage else 0
    if fallbacks:
        sentences.append(
            f"A built-in bot made {count(fallbacks, 'fallback move')} for the language model, "
            "where it gave no usable answer."
        )
    if left := departure_in(record):
        sentences.append(left.sentence(record.game, names))
    return " ".join(sentences)
