"""What a run may spend on language models, and what it is likely to."""

import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from bots.catalog import default_line_up
from bots.llm import prompts, server_of
from bots.llm.types import (
    BudgetSpent,
    Origin,
    Paused,
    Refused,
    Reply,
    Request,
    Server,
    rough_tokens,
)
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from engine.catalog import build_game
from engine.errors import ArenaError, ArenaWarning, UsageError, quote
from engine.words import count
from tournaments.referee.referee import Referee
from tournaments.schedule.fixtures import fixtures
from tournaments.schedule.tournament import Tournament

if TYPE_CHECKING:
    from tournaments.store.calls import Calls

TOKENS_AN_ANSWER = 60


@dataclass(frozen=True)
class Limits:
    """What one run may ask of language models. Replies that were stored before are free."""

    concurrency: int = 4
    calls: int | None = None
    cost: float | None = None
    calls_each: int | None = None
    """For one entry, over the whole tournament. Past it, the entry forfeits."""


class SpendingLedger:
    """Keeps calls within the limits, and stores them if it has a store. Threads may share it."""

    def __init__(
        self, stored: "Calls | None", owner: int | None = None, limits: Limits | None = None
    ) -> None:
        self.stored = stored
        self.owner = owner
        self.limits = limits or Limits()
        self.calls = 0
        self.cost = 0.0
        self._calls_by_bot: Counter[str] = Counter()
        if stored and self.limits.calls_each is not None:
            self._calls_by_bot.update(stored.by_bot(owner))
        self.stopped_by: Paused | None = None
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def settle(
        self, key: str, server: Server, request: Request, call: Callable[[], Reply], origin: Origin
    ) -> tuple[Reply, bool]:
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        try:
            with turn:  # tables that share a deal can ask the same thing at once
                if self.stored and (reply := self.stored.reply_to(key)):
                    return reply, True
                self._authorise(str(origin.get("bot")))
                reply = call()
                with self._lock:
                    self.cost += reply.cost
                if self.stored:
                    self.stored.add(key, self.owner, server.model, request, reply, origin)
                return reply, False
        except Refused:
            raise
        except ArenaError as error:  # the database's too, which is no fault of the bot's
            pause = error if isinstance(error, Paused) else Paused(str(error))
            self.stopped_by = self.stopped_by or pause  # the other games need not find out
            raise pause from None

    def _authorise(self, bot: str) -> None:
        limits = self.limits
        with self._lock:
            if self.stopped_by:
                raise type(self.stopped_by)(str(self.stopped_by))
            if limits.calls is not None and self.calls >= limits.calls:
                spent = f", having spent {self.cost:.4g}" if self.cost else ""
                raise BudgetSpent(f"Stopped at the limit of {count(limits.calls, 'call')}{spent}.")
            if limits.cost is not None and self.cost >= limits.cost:
                raise BudgetSpent(f"Stopped at the limit of cost, having spent {self.cost:.4g}.")
            if limits.calls_each is not None and self._calls_by_bot[bot] >= limits.calls_each:
                raise Refused(f"its budget of {count(limits.calls_each, 'call')} is spent.")
            self.calls += 1
            self._calls_by_bot[bot] += 1


class EntryBudgets:
    """A ledger in which each contestant has so many calls, over all their versions."""

    def __init__(self, stored: "Calls", ladder: int, calls_each: int) -> None:
        self.is_open = True
        self._stored, self._ladder, self._calls_each = stored, ladder, calls_each
        self._spent_before = stored.by_bot_on_ladders()
        self._ledgers: dict[str, SpendingLedger] = {}

    def is_spent(self, name: str) -> bool:
        return self._spent_before.get(name, 0) + self._ledger(name).calls >= self._calls_each

    def settle(
        self, key: str, server: Server, request: Request, call: Callable[[], Reply], origin: Origin
    ) -> tuple[Reply, bool]:
        if not self.is_open:
            raise Paused("The ladder has stopped.")
        ledger = self._ledger(str(origin["bot"]))
        ledger.stopped_by = None  # the ladder decides when to try a server again
        return ledger.settle(key, server, request, call, origin)

    def _ledger(self, name: str) -> SpendingLedger:
        limits = Limits(calls=self._calls_each - self._spent_before.get(name, 0))
        return self._ledgers.setdefault(name, SpendingLedger(self._stored, self._ladder, limits))


def check_servers(bots: Iterable[Blueprint], limits: Limits | None = None) -> None:
    """Fail before any game if a key is missing or wrong, or a model is unknown."""
    for bot in (bot for bot in bots if bot.model):
        from bots.llm.client import client_for

        is_priced = any(key.startswith("price_") for key, _ in bot.options)
        if limits and limits.cost is not None and not is_priced:
            raise UsageError(
                f"`max_cost` needs prices, and {quote(bot.label)} has none. Give its spec price_in "
                "and price_out, even if 0, or use `max_calls`."
            )
        try:
            client_for(server_of(bot)).check()
        except Refused as refusal:
            if bot.entry is None:
                raise
            remark = f"{quote(bot.label)} will forfeit its games. {refusal}"
            warnings.warn(remark, ArenaWarning, stacklevel=1)


def estimate(tournament: Tournament, games_left: int) -> str:
    """Say how many calls to expect, judging by a few games between built-in bots."""
    game, sizes = build_game(tournament.terms.setup), []
    stand_in = Loader().resolve(default_line_up(game)[:2][-1])
    for seed in range(3):
        steps = Referee(game, [stand_in] * game.players, seed).run().steps()
        views = [step.view(step.to_move) for step in steps if len(step.moves()) > 1]
        sizes += [len(prompts.question(view)) for view in views]
    a_seat = len(sizes) / (3 * game.players)
    sent = rough_tokens(len(prompts.instructions(game, "")) + sum(sizes) // max(len(sizes), 1))

    seats = Counter(each for fixture in fixtures(tournament, 0) for each in fixture.seats)
    rounds = games_left / len(fixtures(tournament, 0))
    calls = cost = 0.0
    for number, held in seats.items():
        if (bot := tournament.bot(number)).model:
            price_in, _, price_out = server_of(bot).prices
            calls += rounds * held * a_seat
            cost += rounds * held * a_seat * (sent * price_in + TOKENS_AN_ANSWER * price_out) / 1e6
    price = f", costing about {cost:.3g}" if cost else ""
    return (
        f"Expect about {calls:,.0f} calls to language models, of some {sent:,} tokens each{price}. "
        "Any that are stored already are free. `max_calls` and `max_cost` set limits."
    )
