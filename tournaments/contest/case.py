"""A decision at which a bot failed, kept so that its author can meet it again in a debugger."""

import json
import random
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from time import thread_time

from bots.base import Bot
from bots.isolation.hosts import Hosts
from bots.llm.connection import Rehearsal
from bots.loading.blueprint import Blueprint
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.catalog import build_game
from engine.deck import Deck
from engine.errors import ArenaError, BotFault, IllegalMove, UsageError
from engine.game import Setup
from engine.move import Move
from engine.naming import read_moves
from engine.state import State
from engine.talk import Message, unheard
from engine.view import View
from tournaments.files.messages import read_messages
from tournaments.record import Forfeit, Record
from tournaments.referee.seat import Seat


@dataclass(frozen=True)
class Case:
    setup: Setup
    deal: int
    seat: int
    bot_seed: int
    moves: list[str]
    """Those made before the failure."""
    reason: str
    clock: TimeControl | None = None
    openings: int = 0
    """How many of the moves were random, so that no bot was asked for them."""
    messages: tuple[Message, ...] = ()
    """What had been said by then."""

    @classmethod
    def of(cls, record: Record, forfeit: Forfeit, bot_seed: int, clock: TimeControl) -> "Case":
        moves = [move.text for move in record.moves[: forfeit.after]]
        setup = record.game.setup
        return cls(
            setup,
            record.seed,
            forfeit.seat,
            bot_seed,
            moves,
            forfeit.reason,
            clock,
            record.openings,
            tuple(each for each in record.messages if each.after <= forfeit.after),
        )

    def save(self) -> Path:
        handle, path = tempfile.mkstemp(prefix="arena-case-", suffix=".json")
        fields = asdict(self)
        fields |= fields.pop("clock") or {}
        with open(handle, "w", encoding="utf-8") as file:  # noqa: PTH123
            json.dump(fields, file)
        return Path(path)

    @classmethod
    def load(cls, path: Path) -> "Case":
        try:
            fields = json.loads(path.read_bytes())
            rules = fields.pop("setup")
            deck = rules["deck"] and Deck(rules["deck"]["json"], rules["deck"]["origin"])
            options = tuple((key, value) for key, value in rules["options"])
            times = {key: fields.pop(key, None) for key in ("move_time", "reserve")}
            clock = times["move_time"] and TimeControl(times["move_time"], times["reserve"] or 0.0)
            setup = Setup(rules["name"], rules["version"], options, deck)
            players = build_game(setup).players
            said = read_messages(fields.pop("messages", None), players, len(fields["moves"]))
            return cls(setup, **fields, clock=clock, messages=said)
        except UsageError as error:
            raise ArenaError(f"{path} cannot be replayed. {error}") from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise ArenaError(f"{path} is not a case saved by `arena bot check`.") from None

    @cached_property
    def _record(self) -> Record:
        game = build_game(self.setup)
        moves = read_moves(game, self.deal, self.moves)
        return Record(game, self.deal, moves, (), openings=self.openings)

    @cached_property
    def _movers(self) -> list[int]:
        return [state.to_move for state in self._record.steps()[:-1]]

    def position(self, before_own_move: Callable[[View], object] = lambda view: None) -> State:
        state = self._record.replay(0)
        for number in range(len(self.moves)):
            if state.to_move == self.seat and number >= self.openings:
                before_own_move(self._view(state, number))
            self._record.make_move(state, number)
        return state

    def _view(self, state: State, made: int | None = None) -> View:
        """Return the bot's view of the state after so many moves, or after them all."""
        view = state.view(self.seat)
        if state.game.has_talk:
            movers = self._movers[:made]
            view.set_messages(unheard(self.messages, movers, self.seat, bool(view.moves)))
        if self.clock:
            view.set_clock(self.clock.move_time, self.clock.reserve)
            view.count_down(thread_time, thread_time())
        return view

    def rehearse(self, bot: Bot) -> tuple[Callable[[View], Move | None], View]:
        """Take a bot through the earlier moves, so that its memory and `rng` are as they were.

        Returns the method that failed, and the view to call it with.
        """
        bot.rng = random.Random(self.bot_seed)
        bot.start(build_game(self.setup), self.seat)
        state = self.position(bot.act)
        if state.is_over:
            return bot.finish, self._view(state)
        is_its_move = state.to_move == self.seat  # or else it had failed to start
        return bot.act if is_its_move else lambda view: None, self._view(state)

    def retry_isolated(self, bot: Blueprint, hosts: Hosts) -> "Retrial":
        """Meet the decision again in a process of the bot's own, within the hosts' limits."""
        game = build_game(self.setup)
        move = None
        fault = None
        seats = [bot] * game.players, self.deal, [self.bot_seed] * game.players
        seat = Seat(PlayerFactory(hosts, Rehearsal()).players(game, *seats)[0], self.clock)
        spent = memory = None
        try:
            seat.start(game, self.seat, self.bot_seed)
            state = self.position(seat.act)
            before = seat.seconds
            if state.is_over:
                seat.finish(self._view(state))
            elif state.to_move == self.seat:
                move = seat.act(self._view(state)).move
                spent = seat.seconds - before
                state.play(move)
            if seat.isolated and seat.isolated.process and seat.isolated.process.is_alive:
                memory = seat.isolated.process.peak_memory()
        except BotFault as error:
            fault = str(error)
        except IllegalMove as error:
            fault = error.as_fault
        finally:
            seat.dismiss()
        output = seat.isolated.printout.text if seat.isolated else ""
        return Retrial(move, fault, spent, memory, output)


@dataclass(frozen=True)
class Retrial:
    move: Move | None
    fault: str | None
    """Why it would forfeit again."""
    seconds: float | None
    memory: int | None
    """In bytes."""
    output: str
