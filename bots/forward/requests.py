"""What a bot may ask of the forward model. docs/reference/protocol.md describes each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MOST_MOVES = 1000  # in one request
MOST_GUESSES = 1_000_000

Moves = Annotated[list[str], Meta(max_length=MOST_MOVES)]


class Request(Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelt key is refused, since a search that ignored it would be silently weaker."""


class Playouts(Request, tag="playouts"):
    moves: Moves | None = None
    count: Annotated[int, Meta(ge=1, le=MOST_GUESSES)] = 1
    policy: Literal["random", "heuristic"] = "random"
    seconds: Annotated[float, Meta(ge=0)] | None = None
    position: int | None = None
    seed: int | None = None


class Sample(Request, tag="sample"):
    seed: int | None = None
    view: int | None = None


class Play(Request, tag="play"):
    position: int
    moves: Moves
    view: int | None = None


class Clock(Request, tag="clock"):
    pass


AnyRequest = Playouts | Sample | Play | Clock
BY_TYPE: dict[str, type[AnyRequest]] = {
    "playouts": Playouts,
    "sample": Sample,
    "play": Play,
    "clock": Clock,
}
