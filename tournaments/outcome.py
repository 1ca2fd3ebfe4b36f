"""A tournament's game as workers return it and the store keeps it: small, and plain values."""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from tournaments.record import Record
from tournaments.schedule import Fixture


class Outcome(NamedTuple):
    """What standings are made from."""

    deal: int
    seats: Sequence[int]
    scores: Sequence[float]
    forfeits: Sequence[tuple[int, str]]
    """Each as its seat and its reason."""
    result: dict[str, Any]
    seconds: Sequence[float]
    decisions: Sequence[int]


class Played(NamedTuple):
    round: int
    slot: int
    outcome: Outcome
    moves: bytes
    notes: dict[int, str]
    outputs: dict[int, str]

    @classmethod
    def of(cls, fixture: Fixture, record: Record) -> "Played":
        outcome = Outcome(
            fixture.deal,
            fixture.seats,
            record.scores,
            [(forfeit.seat, forfeit.reason) for forfeit in record.forfeits],
            dict(record.result),
            [round(seconds, 6) for seconds in record.seconds],
            record.decisions,
        )
        ids = [move.id for move in record.moves]
        moves = struct.pack(f"<{len(ids)}H", *ids)
        return cls(
            fixture.round, fixture.slot, outcome, moves, dict(record.notes), dict(record.outputs)
        )

    @property
    def move_ids(self) -> tuple[int, ...]:
        return struct.unpack(f"<{len(self.moves) // 2}H", self.moves)
