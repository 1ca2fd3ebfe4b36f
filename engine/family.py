"""Many games from one plug-in, each named `family:member`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from engine.game import Game


class GameFamily(ABC):
    """An entry point of `arena.games` may name one of these, in place of a `Game`."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    bots: ClassVar[tuple[str, ...]] = ()
    """Where its library keeps ready-made bots, as `module` or `module:name`.

    A contest that bars the built-in bots bars these too.
    """

    @classmethod
    @abstractmethod
    def members(cls) -> Sequence[str]:
        """Return the games' names, without the family's. This should import nothing heavy."""

    @classmethod
    @abstractmethod
    def member(cls, name: str) -> type[Game]:
        """Return the same class each time, named `family:name`, or raise `UsageError`."""
