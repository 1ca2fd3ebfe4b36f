"""Frames go to a Python process of ours. Whatever comes back from a bot is a line of JSON."""

import json
import marshal
import os
from typing import Any, Final, cast, final

from librt.strings import BytesWriter, read_i32_le, write_i32_le
from mypy_extensions import i32

from engine.deck import Deck
from engine.errors import BotFault, quote
from engine.game import Setup

MOST_NESTING: Final = 20
HEADER: Final = 5  # bytes: the size of the body, and then one of these
RAW: Final = 0
MARSHALLED: Final = 1
READY: Final = b'{"ready":true}\n'


def frame(message: object) -> bytes:
    """Bytes go as they are."""
    # Later versions of marshal look for shared objects, which is slower.
    body = message if isinstance(message, bytes) else marshal.dumps(cast(Any, message), 2)
    writer = BytesWriter()
    write_i32_le(writer, i32(len(body)))
    writer.append(RAW if body is message else MARSHALLED)
    writer.write(body)
    return writer.getvalue()


@final
class Frames:
    """Reads the messages that arrive on a file descriptor."""

    def __init__(self, pipe: int) -> None:
        self.pipe = pipe
        self.unread = b""

    def next(self) -> Any:
        """Return the next message, or None at the end."""
        data = self.unread
        while len(data) < HEADER or len(data) < HEADER + read_i32_le(data, 0):
            more = os.read(self.pipe, max(2048, len(data)))
            if not more:
                return None
            data = data + more if data else more
        end = HEADER + int(read_i32_le(data, 0))
        self.unread = data[end:]
        body = data[HEADER:end]
        return body if data[HEADER - 1] == RAW else marshal.loads(body)


def json_line(message: dict[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def parse_reply(line: bytes) -> dict[str, Any]:
    """Return a bot's line as a JSON object, or raise `BotFault`."""
    try:
        found = json.loads(line.decode())
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        text = quote(line[:200].decode(errors="replace"))
        raise BotFault(
            f"sent a malformed reply, which is no JSON object: {text}. "
            "Anything but a reply must go to standard error"
        )
    level: list[Any] = [found]
    for _ in range(MOST_NESTING):
        values = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for some in values for value in some if isinstance(value, dict | list)]
        if not level:
            return found
    raise BotFault(f"sent a malformed reply, nested deeper than the limit of {MOST_NESTING}")


def pack_setup(setup: Setup) -> tuple[object, ...]:
    deck = setup.deck and (setup.deck.json, setup.deck.written)
    return setup.name, setup.version, setup.options, deck


def unpack_setup(packed: Any) -> Setup:
    name, version, options, deck = packed
    return Setup(name, version, options, deck and Deck(deck[0], "the deck", written=deck[1]))
