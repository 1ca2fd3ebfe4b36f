"""One seat at the referee's table."""

import random
from collections.abc import Callable
from time import thread_time
from typing import Any, NamedTuple

from bots.base import Bot, PickingBot, take_line
from bots.catalog import is_built_in
from bots.isolation.remote import IsolatedBot
from bots.llm.types import Paused
from bots.loading.blueprint import Blueprint, place_of_act, prepare
from bots.loading.objects import ObjectBlueprint, own_place_of
from bots.loading.python_file import explain
from bots.person import Person
from bots.picker import LocalPicker, Picker
from bots.player import Player
from bots.pooled import PooledBot
from bots.time_control import TimeControl
from engine.errors import BotFault, MachineError, shortage_behind
from engine.game import Game
from engine.move import Move
from engine.view import View


class Answer(NamedTuple):
    move: Move
    """It is not yet known to be legal."""
    note: str | None = None
    line: str = ""
    """What the seat says with it."""


class Seat:
    """A bot and its clock. Whatever the bot is to blame for comes out as a `BotFault`."""

    bot: Bot

    def __init__(self, player: Player, clock: TimeControl | None) -> None:
        self.player = player
        given = player.source
        cls = type(given) if isinstance(given, Bot) else None
        if isinstance(given, ObjectBlueprint):
            cls = given.original.cls
        elif isinstance(given, Blueprint) and not given.runs_own_code:
            cls = prepare(given)[0]
        self.is_ours = cls is PooledBot or (cls is not None and is_built_in(cls))
        self.clock = None if self.is_ours else clock
        """What it has for its next move."""
        self.isolated = given if isinstance(given, IsolatedBot) else None
        if self.isolated:
            self.isolated.allow(clock)
        self.at_home: Callable[[Any], Any] = lambda method: method
        # There is one working folder, which a bot that waits on the network must not hold.
        if isinstance(given, Blueprint) and given.kind == "bundle" and not given.model:
            self.at_home = given.at_home()
        self.is_playing = False
        self.picker: Picker | None = None
        """For the moves that need no view to be made in this process."""
        self._seconds = 0.0
        self._decisions = 0

    @property
    def seconds(self) -> float:
        return self._seconds + (self.picker.seconds if self.picker else 0.0)

    @property
    def decisions(self) -> int:
        return self._decisions + (self.picker.decisions if self.picker else 0)

    def start(self, game: Game, seat: int, seed: int) -> None:
        try:
            self.bot = self.player.build()
            if self.isolated is None:
                self.bot.rng = random.Random(seed)
            self.at_home(self.bot.start)(game, seat)
        except BaseException as error:
            raise self._blame(error) from None
        needs_no_view = game.parts.is_fair_on_real_states and not game.has_talk
        if self.is_ours and isinstance(self.bot, PickingBot) and needs_no_view:
            self.picker = LocalPicker(self.bot.picker(game))
        elif self.isolated:
            self.picker = self.isolated.picker
        self.is_playing = True

    def mark_output(self, move: int) -> None:
        """Have what the bot prints next go with the move in this place."""
        if self.isolated and self.isolated.process:
            self.isolated.process.output.mark(move)

    def act(self, view: View) -> Answer:
        bot = self.bot
        isolated = self.isolated
        began = 0.0 if isolated else self._own_time()
        self._show_clock(view)
        try:
            bot.note = None
            move = isolated.act(view) if isolated else self.at_home(bot.act)(view)
            note = None if bot.note is None else str(bot.note)
            answer = Answer(move, note, take_line(bot) if view.game.has_talk else "")
        except BaseException as error:
            raise self._blame(error) from None
        finally:
            spent = isolated.spent if isolated else self._own_time() - began
            self._seconds += spent
            self._decisions += 1
        if self.clock and spent > self.clock.move_time:
            self._pay_from_reserve(self.clock, spent)
        return answer

    def _show_clock(self, view: View) -> None:
        if self.clock:
            view.set_clock(self.clock.move_time, self.clock.reserve)
            if not self.isolated:
                view.count_down(thread_time, thread_time())

    def _pay_from_reserve(self, clock: TimeControl, spent: float) -> None:
        if spent > clock.longest_move:
            place = place_of_act(type(self.bot))
            raise BotFault(clock.overrun(spent, place and f" ({place})"))
        self.clock = clock.after(spent)
        if self.isolated:
            self.isolated.allow(self.clock)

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
        self._show_clock(view)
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
        is_an_object = isinstance(self.player.source, ObjectBlueprint)
        return BotFault(f"raised {explain(error)}{own_place_of(error) if is_an_object else ''}")
