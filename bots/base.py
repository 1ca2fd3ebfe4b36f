"""The class that every bot derives from."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import ClassVar, Protocol

from engine.errors import UsageError
from engine.game import Game
from engine.move import Move
from engine.state import State
from engine.talk import one_line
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
    """Raise it when a plugin plays differently, so that it is rated afresh."""

    added_options: ClassVar[tuple[str, ...]] = ()
    """Options that came in a later release. Left at its default, one makes no new bot to rate."""

    note: str | None = None
    """Set it in `act` to keep a remark with that move: a reason, or search figures."""

    @classmethod
    def version_in(cls, game: Game, options: Mapping[str, object]) -> int:
        """For a built-in bot: the earliest version that plays these rules as the latest does."""
        return cls.version

    @cached_property
    def rng(self) -> random.Random:
        """The referee seeds it before `start`. A bot that uses no other chance is repeatable."""
        return random.Random()

    def say(self, text: str) -> None:
        """Call it in `act` to say one line to your partners, if the game has `talk=on`."""
        self._line_to_say = text

    def start(self, game: Game, seat: int) -> None:  # noqa: B027
        """Called once, before the first move of the game."""

    @abstractmethod
    def act(self, view: View) -> Move:
        """Return one of `view.moves`."""

    def finish(self, view: View) -> None:  # noqa: B027
        """Called once, with the last view of the game."""


class PickingBot(Bot):
    """A built-in bot that reads nothing hidden from a state, so that any guess at it serves.

    That lets the referee hand it the real one, and spare the cost of a view.
    """

    @abstractmethod
    def picker(self, game: Game) -> Callable[[State], int]:
        """Return the function that gives the id of its move."""

    def act(self, view: View) -> Move:
        game = view.game
        return game.all_moves[self.picker(game)(view.sample(0))]


class NamesModel(Protocol):
    @property
    def model(self) -> str: ...


class ModelBot(Bot):
    """A bot that asks a language model: all that the loader needs to know of `LlmBot`."""

    server: NamesModel

    @abstractmethod
    def server_options(self) -> dict[str, str]:
        """Return the options with which a spec would reach the same server on the same terms."""


def remembers(cls: type[ModelBot]) -> bool:
    """Whether a model's bot has memory where its option `memory` is not given."""
    return getattr(cls, "memory", None) is True


def take_line(bot: Bot) -> str:
    """Return what a bot says with the move that it has just chosen, and clear it for the next."""
    own = vars(bot)
    text = own.pop("_line_to_say", None)
    if "say" in own and not callable(own["say"]):  # it was set, as `note` is
        text = own.pop("say")
    return "" if text is None else one_line(text)


def games_of(bot: Bot | type[Bot]) -> tuple[str, ...] | None:
    """Return the names of the games that a bot can play, or None for all."""
    # ("mmoist") without its comma is a string, and an easy slip.
    games = (bot.games,) if isinstance(bot.games, str) else bot.games
    if games is not None and not isinstance(games, Iterable):
        raise UsageError("A bot's attribute games names the games that it can play. Rename yours.")
    return None if games is None else tuple(map(str, games))
