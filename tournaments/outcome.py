"""A tournament's game as workers return it and the store keeps it: small, and plain values."""

import struct
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from tournaments.record import Record
from tournaments.schedule import Fixture


class Outcome(NamedTuple):
    """What standings are made from."""

    deal: int
    seats: Sequence[int]
    scores: Sequence[float]
    forfeits: Sequence[tuple[int, str, int]]
    """Each as its seat, its reason, and how many moves had been made."""
    result: dict[str, Any]
    seconds: Sequence[float]
    decisions: Sequence[int]
    usage: Mapping[str, Mapping[str, float]] = MappingProxyType({})
    """By seat, as text, since it passes through JSON."""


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
            [(forfeit.seat, forfeit.reason, forfeit.after) for forfeit in record.forfeits],
            dict(record.result),
            [round(seconds, 6) for seconds in record.seconds],
            record.decisions,
            {str(seat): usage for seat, usage in record.usage.items()},
        )
        ids = [move.id for move in record.moves]
        moves = struct.pack(f"<{len(ids)}H", *ids)
        return cls(
            fixture.round, fixture.slot, outcome, moves, dict(record.notes), dict(record.outputs)
        )

    @staticmethod
    def ids_in(moves: bytes) -> tuple[int, ...]:
        return struct.unpack(f"<{len(moves) // 2}H", moves)
