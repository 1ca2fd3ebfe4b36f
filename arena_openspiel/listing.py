"""What must be known of one of OpenSpiel's games, beyond what OpenSpiel says of it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from arena_openspiel.guesses import Secrets
from engine.options import Option, Value


@dataclass(frozen=True)
class Listing:
    title: str
    summary: str
    rules: str
    """The rest of the rules in brief, and how to read a move."""
    options: tuple[Option, ...] = ()
    _: KW_ONLY
    names: Literal["fixed", "by player", "by position"] = "fixed"
    """What a move's name depends on."""
    fixed: Mapping[str, Value] = field(default_factory=dict)
    """Parameters that always differ from OpenSpiel's defaults."""
    parameters: Callable[[Mapping[str, Any]], Mapping[str, Value]] = dict
    """Turns the options into OpenSpiel's parameters."""
    has_stakes: bool = False
    """Whether it matters by how much a player wins."""
    secrets: type[Secrets] | None = None
    full: float = 1.0
    """The number in an observation tensor that stands for 1 among the features."""
    policy: str | None = None
    """A class of `arena_openspiel.policies`."""
    board: str = "picture"
    """A function of `arena_openspiel.boards`."""
