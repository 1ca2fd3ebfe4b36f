"""Frames go to a Python process of ours. Whatever comes back from a bot is a line of JSON."""

import json
import marshal
from typing import Any, BinaryIO

from engine.deck import Deck
from engine.game import Setup


def frame(message: Any) -> bytes:
    body = marshal.dumps(message, 2)  # later versions look for shared objects, which is slower
    return len(body).to_bytes(4) + body


def read_frame(pipe: BinaryIO) -> Any:
    """The next message, or None at the end."""
    size = int.from_bytes(pipe.read(4))
    return marshal.loads(pipe.read(size)) if size else None


def json_line(message: dict[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def pack_setup(setup: Setup) -> tuple[object, ...]:
    return setup.name, setup.version, setup.options, setup.deck and setup.deck.json


def unpack_setup(packed: Any) -> Setup:
    name, version, options, deck = packed
    return Setup(name, version, options, deck and Deck(deck, "the deck"))
