"""One seat at the referee's table."""

import random
from collections.abc import Callable
from time import thread_time
from typing import Any

from bots.base import Bot
from bots.catalog import is_built_in
from bots.isolation.clock import over_cpu
from bots.isolation.remote import IsolatedBot
from bots.llm.types import Paused
from bots.loading.blueprint import Blueprint, place_of_act, prepare
from bots.loading.python_file import explain
from bots.person import Person
from bots.player import Player
from bots.pooled import PooledBot
from engine.errors import BotFault, MachineError, shortage_behind
from engine.game import Game
from engine.move import Move
from engine.view import View


class Seat:
    """A bot and its clock. Whatever the bot is to blame for comes out as a `BotFault`."""

    bot: Bot

    def __init__(self, player: Player, move_time: float | None) -> None:
        self.player = player
        given = player.source
        cls = type(given) if isinstance(given, Bot) else None
        if isinstance(given, Blueprint) and not given.runs_own_code:
            cls = prepare(given)[0]
        self.is_ours = cls is PooledBot or (cls is not None and is_built_in(cls))
        self.clock = None if self.is_ours else move_time
        self.isolated = given if isinstance(given, IsolatedBot) else None
        if self.isolated:
            self.isolated.move_time = move_time
        self.at_home: Callable[[Any], Any] = lambda method: method
        # There is one working folder, which a bot that waits on the network must not hold.
        if isinstance(given, Blueprint) and given.kind == "bundle" and not given.model:
            self.at_home = given.at_home()
        self.is_playing = False
        self.seconds = 0.0
        self.decisions = 0

    def start(self, game: Game, seat: int, seed: int) -> None:
        try:
            self.bot = self.player.build()
            if self.isolated is None:
                self.bot.rng = random.Random(seed)
            self.at_home(self.bot.start)(game, seat)
        except BaseException as error:
            raise self._blame(error) from None
        self.is_playing = True

    def act(self, view: View) -> tuple[Move, str | None]:
        bot = self.bot
        isolated = self.isolated
        began = 0.0
        if not isolated:
            began = self._own_time()
            if self.clock is not None:
                view.count_down(thread_time)
        try:
            bot.note = None
            move = isolated.act(view) if isolated else self.at_home(bot.act)(view)
            answer = move, None if bot.note is None else str(bot.note)
        except BaseException as error:
            raise self._blame(error) from None
        finally:
            spent = isolated.spent if isolated else self._own_time() - began
            self.seconds += spent
            self.decisions += 1
        if self.clock is not None and spent > self.clock:
            place = place_of_act(type(bot))
            raise BotFault(over_cpu(self.clock, spent, place and f" ({place})"))
        return answer

    @property
    def must_see_again(self) -> bool:
        """Whether it must see its earlier views again, to go on as it would have.

        A bot may have a memory, and most draw on `rng`. A model's calls cost money, though, and a
        search against the clock would not repeat itself anyway.
        """
        if isinstance(self.bot, Person | PooledBot):
            return False
        return not (self.is_ours and (self.player.connection or getattr(self.bot, "ms", None)))

    def _own_time(self) -> float:
        """Return this thread's CPU time, less what calls to the bot's model have taken."""
        connection = self.player.connection
        return thread_time() - (connection.cpu if connection else 0.0)

    def finish(self, view: View) -> None:
        self.is_playing = False
        if not self.isolated:
            view.count_down(thread_time)
        try:
            self.at_home(self.bot.finish)(view)
        except BaseException as error:
            raise self._blame(error) from None

    def dismiss(self) -> None:
        self.is_playing = False
        if self.isolated:
            self.isolated.dismiss()

    def _blame(self, error: BaseException) -> BaseException:
        """Return the error to raise: a `BotFault` if the bot is to blame, or else the same."""
        # A bot in this process shares our disk and our file handles.
        if shortage := shortage_behind(error.__cause__ or error):
            return shortage
        if (
            self.is_ours
            or self.isolated
            or isinstance(error, KeyboardInterrupt | BotFault | MachineError | Paused)
        ):
            return error
        return BotFault(f"raised {explain(error)}")
