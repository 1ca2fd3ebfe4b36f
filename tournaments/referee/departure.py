"""A language model that left a game half-way: when, why, and the words for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bots.catalog import plain_player
from engine.game import Game
from engine.words import listing
from tournaments.record import Record


class Cause(StrEnum):
    """Each is a key in the usage of the seats that were left. Its value counts the moves before."""

    SERVER = "left_for_server"
    BUDGET = "left_for_budget"
    SHARE = "left_for_share"
    WITHDRAWN = "left_as_withdrawn"
    DESERTED = "left_as_deserted"


REASONS = {
    Cause.SERVER: "The language model's server failed",
    Cause.BUDGET: "The site's budget for the language model ran out",
    Cause.SHARE: "This visitor's share of the language model ran out",
    Cause.WITHDRAWN: "The site no longer offers this language model",
    Cause.DESERTED: "Nobody was left to play against the language model",
}


@dataclass(frozen=True)
class Departure:
    seats: tuple[int, ...]
    after: int
    """How many moves had been made."""
    cause: Cause

    def sentence(self, game: Game, names: Sequence[str]) -> str:
        """Return words that are fit for anyone: they tell nothing of the server."""
        stand_in = plain_player(game, otherwise="mcts")
        left = listing([names[seat] for seat in self.seats])
        return (
            f"{REASONS[self.cause]}, so the built-in bot {stand_in} took over from {left} at move "
            f"{self.after + 1}. This game is unrated."
        )


def departure_in(record: Record) -> Departure | None:
    for cause in Cause:
        seats = sorted(seat for seat, used in record.usage.items() if cause in used)
        if seats:
            after = int(record.usage[seats[0]][cause])
            return Departure(tuple(seats), min(after, len(record.moves)), cause)  # after an undo
    return None
