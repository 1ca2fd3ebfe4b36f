"""How a caller follows long work, and stops it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from time import monotonic
from typing import Any, ClassVar, Generic, TypeVar

from arena.requests.options import ProgressOptions
from engine.words import count


@dataclass(frozen=True)
class Progress:
    """How many of some work's games are played."""

    games: int
    scheduled: int
    seconds_left: float | None = field(default=None, kw_only=True)
    """Where the work has a forecast of its own."""
    is_exact: bool = field(default=True, kw_only=True)
    """Whether `scheduled` is. In a run to a margin or by the clock, it is the latest guess."""
    unit: ClassVar[str] = "game"

    def __str__(self) -> str:
        if not (self.is_exact or self.scheduled):  # before there is anything to go by
            return count(self.games, self.unit)
        about = "" if self.is_exact else "about "
        return f"{self.games:,} of {about}{count(self.scheduled, self.unit)}"


class PositionProgress(Progress):
    """An exam's, in which each position comes from a game of its own."""

    unit = "position"


class MoveProgress(Progress):
    """A review's."""

    unit = "move"


P = TypeVar("P")


def ignore(*anything: object) -> None:
    pass


@dataclass(frozen=True)
class Controls(Generic[P]):
    """Both callbacks run on the thread that asked for the work."""

    on_progress: Callable[[P], object] = ignore
    on_notice: Callable[[str], object] = ignore
    """Gets each sentence that is worth telling, such as what a run is likely to cost."""
    stop: Event = field(default_factory=Event)
    """Set it from any thread, and the work ends with what it has."""
    began: float = field(default_factory=monotonic)

    @classmethod
    def of(cls, request: ProgressOptions) -> "Controls[Any]":
        return Controls(request.on_progress or ignore, request.tell, request.stop or Event())

    def without_progress(self) -> "Controls[Progress]":
        """Return the controls for a side task, whose progress is not that of the work."""
        return Controls(on_notice=self.on_notice, stop=self.stop)
