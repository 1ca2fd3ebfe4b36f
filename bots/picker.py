"""What the referee asks for a move where it can do without a view."""

from collections.abc import Callable
from time import thread_time
from typing import Final, final

from mypy_extensions import i64

from engine.state import State

NO_PICK: Final[i64] = -1


class Picker:
    """One seat's, for one game. It keeps count of what its bot has taken."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.decisions: i64 = 0

    def pick(self, state: State) -> i64:
        """Return the id of a move, or `NO_PICK` to have the bot asked in the usual way."""
        raise NotImplementedError

    def begin_turn(self) -> None:
        """Called before each run of picks."""

    def end_turn(self) -> None:
        """Called after it."""

    def settle(self) -> None:
        """Bring `seconds` up to date."""


@final
class LocalPicker(Picker):
    """For a built-in bot in this process."""

    def __init__(self, choose: Callable[[State], int]) -> None:
        super().__init__()
        self.choose = choose
        self.began = 0.0

    def pick(self, state: State) -> i64:
        return self.choose(state)

    def begin_turn(self) -> None:
        self.began = thread_time()

    def end_turn(self) -> None:
        self.seconds += thread_time() - self.began
