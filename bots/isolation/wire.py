"""Frames go to a Python process of ours. Whatever comes back from a bot is a line of JSON."""

import json
import marshal
from typing import Any, BinaryIO

from engine.deck import Deck
from engine.errors import BotFault, quote
from engine.game import Setup

MOST_NESTING = 20


def frame(message: Any) -> bytes:
    body = marshal.dumps(message, 2)  # later versions look for shared objects, which is slower
    return len(body).to_bytes(4) + body


def read_frame(pipe: BinaryIO) -> Any:
    """The next message, or None at the end."""
    size = int.from_bytes(pipe.read(4))
    return marshal.loads(pipe.read(size)) if size else None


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
