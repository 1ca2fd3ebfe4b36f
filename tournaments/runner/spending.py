"""What a run may spend on language models, and what it is likely to."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self
from weakref import WeakValueDictionary

from bots.catalog import default_line_up
from bots.llm import prompts, server_of
from bots.llm.types import (
    BudgetSpent,
    Call,
    Meter,
    OnlyToolCalls,
    Origin,
    Paused,
    Question,
    Refused,
    Reply,
    Request,
    Server,
    may_be_one_model,
    rough_tokens,
)
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from engine.catalog import build_game
from engine.errors import ArenaError, UsageError, quote, warn
from engine.options import SWITCH_WORDS
from engine.words import count
from tournaments.defaults import CONCURRENCY
from tournaments.referee.referee import Referee
from tournaments.schedule.fixtures import fixtures
from tournaments.schedule.tournament import Tournament

if TYPE_CHECKING:
    from tournaments.store import Store
    from tournaments.store.calls import Calls, RunCalls

TOKENS_AN_ANSWER = 60


@dataclass(frozen=True)
class SpendingLimits:
    """What one run may ask of language models. Replies that it has stored before are free."""

    concurrency: int = CONCURRENCY
    calls: int | None = None
    cost: float | None = None
    calls_each: int | None = None
    """For one entry, over the whole tournament. Past it, the entry forfeits."""
    reuses_replies: bool = False
    """Whether another run's stored replies may answer for this one."""
    forfeits_cut_offs: bool = False

    @property
    def has_limit(self) -> bool:
        return any(each is not None for each in (self.calls, self.cost, self.calls_each))


class Receipts:
    """A meter that keeps the cost of each request that may be billed, and passes it on."""

    def __init__(self, meter: Meter) -> None:
        self.costs: list[float] = []
        self._meter = meter

    def begin(self) -> None:
        self._meter.begin()

    def end(self, cost: float | None) -> None:
        self._meter.end(cost)
        if cost is not None:
            self.costs.append(cost)


class SpendingLedger:
    """Keeps calls within the limits, and stores them if it has a store. Threads may share it."""

    def __init__(
        self,
        stored: "RunCalls | None",
        limits: SpendingLimits | None = None,
        allowances: "Allowances | None" = None,
        fixed_model: str | None = None,
    ) -> None:
        """`fixed_model` is the one that a contest's terms make every entry ask."""
        self.stored = stored
        self.limits = limits or SpendingLimits()
        self.forfeits_cut_offs = self.limits.forfeits_cut_offs
        self.calls = 0
        self.cost = 0.0
        each = self.limits.calls_each
        used = stored.replies_by_bot() if stored and each is not None else {}
        self._allowances = allowances or Allowances(each, used, Refused)
        self.stopped_by: Paused | None = None
        self._fixed_model = fixed_model
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    @classmethod
    def of_tournament(cls, store: "Store", tournament: Tournament, limits: SpendingLimits) -> Self:
        """Return a stored tournament's ledger. Raise if a server now has another model for it."""
        stored = store.calls.of_tournament(tournament.id, limits.reuses_replies)
        before = stored.weights_by_bot() if tournament.asks_models else {}
        for bot in tournament.bots:
            if bot.label in before and not may_be_one_model(before[bot.label], weights_at(bot)):
                raise Paused(
                    f"The server has another model under the name {quote(bot.model)} than the one "
                    f"that played as {quote(bot.label)}. Serve that one, or start a new tournament."
                )
        contest = store.terms.find() if tournament.asks_models else None
        return cls(stored, limits, fixed_model=contest.settings.llm_model if contest else None)

    def close(self) -> None:
        """Refuse any further call."""
        self.stopped_by = Paused("The run has stopped.")

    def settle(
        self, key: str, server: Server, request: Request, call: Call, origin: Origin
    ) -> tuple[Reply, bool]:
        from bots.llm.client import client_for

        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        try:
            question = Question(key, server.model, client_for(server).weights, request, origin)
            with turn:  # tables that share a deal can ask the same thing at once
                if self.stored and (reply := self.stored.reply_to(question)):
                    return reply, True
                with self._allowances.drawn_on(str(origin.get("bot"))):
                    return self._pay_for(question, call), False
        except ArenaError as error:  # the database's too, which is no fault of the bot's
            is_organisers = isinstance(error, OnlyToolCalls) and server.model == self._fixed_model
            if isinstance(error, Refused) and not is_organisers:
                raise
            pause = error if isinstance(error, Paused) and not is_organisers else Paused(str(error))
            self.stopped_by = self.stopped_by or pause  # the other games need not find out
            raise pause from None

    def _pay_for(self, question: Question, call: Call) -> Reply:
        """Make a call, and store each request that may be billed, whether or not a reply comes."""
        if self.stored is None:
            return call(self)
        receipts = Receipts(self)
        try:
            reply = call(receipts)
            own_cost = receipts.costs.pop()
        finally:
            for cost in receipts.costs:
                self.stored.add(question, Reply("", cost=cost), is_lost=True)
        self.stored.add(question, replace(reply, cost=own_cost, lost_calls=0))
        return reply

    def begin(self) -> None:
        """Count a request that is about to be sent, or raise if it may not be."""
        limits = self.limits
        with self._lock:
            if self.stopped_by:
                raise type(self.stopped_by)(str(self.stopped_by))
            if limits.calls is not None and self.calls >= limits.calls:
                spent = f", having spent {self.cost:.4g}" if self.cost else ""
                raise BudgetSpent(f"Stopped at the limit of {count(limits.calls, 'call')}{spent}.")
            if limits.cost is not None and self.cost >= limits.cost:
                raise BudgetSpent(f"Stopped at the limit of cost, having spent {self.cost:.4g}.")
            self.calls += 1

    def end(self, cost: float | None) -> None:
        with self._lock:
            if cost is None:
                self.calls -= 1
            else:
                self.cost += cost


class Allowances:
    """So many replies for each entry. A server's trouble uses up none of them."""

    def __init__(self, each: int | None, used: Mapping[str, int], refusal: type[Paused]) -> None:
        self._each = each
        self._used = Counter(used)
        self._refusal = refusal
        self._lock = threading.Lock()

    def is_spent(self, name: str) -> bool:
        return self._each is not None and self._used[name] >= self._each

    @contextmanager
    def drawn_on(self, name: str) -> Iterator[None]:
        with self._lock:
            if self.is_spent(name):
                raise self._refusal(f"its budget of {count(self._each or 0, 'call')} is spent.")
            self._used[name] += 1
        try:
            yield
        except ArenaError as error:
            was_billed = isinstance(error, Refused) and error.calls
            if not was_billed:
                with self._lock:
                    self._used[name] -= 1
            raise


class EntryBudgets:
    """A ledger in which each contestant has so many calls, over all their versions."""

    forfeits_cut_offs = False

    def __init__(self, stored: "Calls", ladder: int, calls_each: int, model: str | None) -> None:
        self.is_open = True
        self._model = model
        self._stored = stored.of_tournament(ladder)
        self._allowances = Allowances(calls_each, stored.replies_on_ladders(), BudgetSpent)
        self._ledgers: dict[str, SpendingLedger] = {}

    def is_spent(self, name: str) -> bool:
        return self._allowances.is_spent(name)

    def settle(
        self, key: str, server: Server, request: Request, call: Call, origin: Origin
    ) -> tuple[Reply, bool]:
        if not self.is_open:
            raise Paused("The ladder has stopped.")
        fresh = SpendingLedger(self._stored, allowances=self._allowances, fixed_model=self._model)
        ledger = self._ledgers.setdefault(str(origin["bot"]), fresh)
        ledger.stopped_by = None  # the ladder decides when to try a server again
        return ledger.settle(key, server, request, call, origin)


def weights_at(bot: Blueprint) -> str:
    """Return what a bot's server said of its model, when it was checked."""
    from bots.llm.client import client_for

    return client_for(server_of(bot)).weights


def check_may_spend(entry: Blueprint, limits: SpendingLimits) -> None:
    """Someone else chose an entry's model, so whoever pays must say where, and how much."""
    has_server = "base_url" in dict(entry.options) or os.environ.get("OPENAI_BASE_URL")
    needed = []
    if not has_server:
        needed.append("name its server, with the contest's `llm_url` or in OPENAI_BASE_URL")
    if not limits.has_limit:
        needed.append("give `max_calls`")
    if needed:
        raise UsageError(
            f"The entry {quote(entry.label)} asks the language model {quote(entry.model)}, and you "
            f"would pay. To let it play, {', and '.join(needed)}."
        )


def check_servers(bots: Iterable[Blueprint], limits: SpendingLimits) -> None:
    """Fail before any game if a key is missing or wrong, a model is unknown, or nobody agreed."""
    asking = [bot for bot in bots if bot.model]
    for bot in asking:
        if bot.entry:
            check_may_spend(bot, limits)
    for bot in asking:
        from bots.llm.client import client_for

        is_priced = any(key.startswith("price_") for key, _ in bot.options)
        if limits.cost is not None and not is_priced:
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
            warn(remark)


def estimate(tournament: Tournament, games_left: int) -> str:
    """Say how many calls to expect, judging by a few games between built-in bots."""
    game = build_game(tournament.terms.setup)
    sizes = []
    routine = 0
    stand_in = Loader().resolve(default_line_up(game)[:2][-1])
    for seed in range(3):
        table = [stand_in] * game.players
        record = Referee(game, table, seed, openings=tournament.terms.openings).run()
        for step in record.steps()[record.openings :]:
            if len(step.moves()) > 1:
                view = step.view(step.to_move)
                lately = step.events(view.seat, max(0, step.event_count - prompts.RECENT_EVENTS))
                sizes.append(len(prompts.question(view, earlier=lately)))
                routine += game.guide.routine(view) is not None
    sent = rough_tokens(len(prompts.instructions(game, "")) + sum(sizes) // max(len(sizes), 1))

    # Rivals who are fewer than the seats take turns, from round to round, to hold the spare ones.
    entrants = len(tournament.entrants)
    turns = entrants if entrants < tournament.terms.games_a_deal else 1
    sample = [fixture for number in range(turns) for fixture in fixtures(tournament, number)]
    seats = Counter(each for fixture in sample for each in fixture.seats)
    rounds = games_left / len(sample)
    calls = cost = 0.0
    for number, held in seats.items():
        if (bot := tournament.bot(number)).model:
            price_in, _, price_out = server_of(bot).prices
            skips = SWITCH_WORDS.get(dict(bot.options).get("skip_routine", "").casefold(), False)
            a_seat = (len(sizes) - routine * skips) / (3 * game.players)
            calls += rounds * held * a_seat
            cost += rounds * held * a_seat * (sent * price_in + TOKENS_AN_ANSWER * price_out) / 1e6
    price = f", costing about {cost:.3g}" if cost else ""
    return (
        f"Expect about {calls:,.0f} calls to language models, of some {sent:,} tokens each{price}. "
        "Reasoning costs more. `max_calls` and `max_cost` set limits."
    )
