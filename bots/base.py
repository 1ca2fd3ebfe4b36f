"""The class that every bot derives from."""

import random
from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

from engine.game import Game
from engine.move import Move
from engine.view import View

LONGEST_NOTE = 2000


class Bot(ABC):
    """Chooses moves for one seat of one game: each game gets a new instance.

    Options in a bot's spec (`eager.py:patience=2`) arrive as constructor arguments, converted to
    the types that they are annotated with.
    """

    games: tuple[str, ...] | None = None
    """The names of the games that it can play; None for all."""

    version: ClassVar[int] = 1
    """Raise it when a built-in or plugin plays differently, so that it is rated afresh."""

    note: str | None = None
    """Set it in `act` to keep a remark with that move: a reason, or search figures."""

    @cached_property
    def rng(self) -> random.Random:
        """The referee seeds it before `start`. A bot that uses no other chance is repeatable."""
        return random.Random()

    def start(self, game: Game, seat: int) -> None:  # noqa: B027
        """Called once, before the first move of the game."""

    @abstractmethod
    def act(self, view: View) -> Move:
        """Return one of `view.moves`."""

    def finish(self, view: View) -> None:  # noqa: B027
        """Called once, with the last view of the game."""
