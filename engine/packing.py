"""A view as bytes, for another process of ours. What every bot reads comes first."""

from typing import Final

from librt.strings import BytesWriter, read_f64_le, write_f64_le, write_i64_le
from mypy_extensions import i64

from engine.move import Move
from engine.pile import Choices, Reader

# An event as the log keeps it: kind, seat, card and two more numbers.
Report = tuple[int, int, int, int, int]
# The seconds for a move, and those in reserve.
Times = tuple[float, float]

NO_CLOCK: Final = -1.0
TIMES_SIZE: Final[i64] = 16


def pack_view(
    seat: i64, moves: Choices, clock: Times | None, reports: list[Report], position: bytes
) -> bytes:
    writer = BytesWriter()
    write_f64_le(writer, NO_CLOCK if clock is None else clock[0])
    write_f64_le(writer, NO_CLOCK if clock is None else clock[1])
    write_i64_le(writer, seat)
    write_i64_le(writer, moves.size)
    for place in range(moves.size):
        write_i64_le(writer, moves.ids[place])
    write_i64_le(writer, i64(len(reports)))
    for kind, doer, card, a, b in reports:
        write_i64_le(writer, i64(kind))
        write_i64_le(writer, i64(doer))
        write_i64_le(writer, i64(card))
        write_i64_le(writer, i64(a))
        write_i64_le(writer, i64(b))
    writer.write(position)
    return writer.getvalue()


def unpack_front(
    packed: bytes, all_moves: tuple[Move, ...]
) -> tuple[int, tuple[Move, ...], Times | None]:
    """Return the seat, its moves and its clock."""
    time_left = read_f64_le(packed, 0)
    clock = None if time_left == NO_CLOCK else (time_left, read_f64_le(packed, 8))
    reader = Reader(packed, TIMES_SIZE)
    seat = reader.number()
    moves: list[Move] = []
    count = reader.number()
    while len(moves) < count:
        moves.append(all_moves[reader.number()])
    return seat, tuple(moves), clock


def unpack_rest(packed: bytes) -> tuple[list[Report], bytes]:
    """Return the events and the position."""
    reader = Reader(packed, TIMES_SIZE)
    reader.number()
    reader.pile()
    reports: list[Report] = [
        (reader.number(), reader.number(), reader.number(), reader.number(), reader.number())
        for _ in range(reader.number())
    ]
    return reports, packed[reader.at :]
