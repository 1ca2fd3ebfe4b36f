"""The log of one of OpenSpiel's games. It holds only numbers, so a name is packed into three."""

import struct

MOVE, NAMED_MOVE, CHANCE, DRAW = range(4)
PACKED = struct.Struct("<3q")


def pack_name(name: str) -> tuple[int, int, int]:
    """Return three numbers for a name. Past 24 bytes, which no move needs, it is cut short."""
    return PACKED.unpack(name.encode()[: PACKED.size].ljust(PACKED.size, b"\0"))


def unpack_name(*numbers: int) -> str:
    return PACKED.pack(*numbers).rstrip(b"\0").decode(errors="ignore")
