"""Plays a ladder: takes in new versions, plays the turns that its pairing chooses, and stores them.

A deal's games are played by one worker and stored together, and no deal is played again. So
whatever can be read of a game gives nothing away about one that is still to end.
"""

from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from itertools import count
from math import inf
from time import monotonic
from typing import NamedTuple

from bots.llm.types import BudgetSpent, Paused
from bots.loading.blueprint import Blueprint
from bots.loading.code_key import code_key
from engine.catalog import build_game
from engine.errors import ArenaError
from engine.words import listing
from tournaments.defaults import THOROUGH_LUCK_WAYS
from tournaments.ladder.tally import deal_score
from tournaments.ratings.judge import has_judge
from tournaments.record import PackedGame
from tournaments.runner.cluster import Cluster
from tournaments.runner.dispatcher import Dispatcher
from tournaments.runner.playing import play_deals
from tournaments.runner.spending import EntryBudgets, SpendingLimits
from tournaments.runner.workers import core_count
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.fixtures import ladder_deal
from tournaments.schedule.pairing import MOST_DEALS, LadderPlayer, Pairing, Turn
from tournaments.store import Store
from tournaments.store.contest.ladders import LadderEntry

BENCH_SECONDS = 60  # for which an entry sits out, after a fault that is no game's result
SLOW_SECONDS = 2
MODEL_TURNS = SpendingLimits.concurrency
# the lanes in which a turn can be played
USUAL = "usual"
SPARE = "spare"
THREADS = "threads"


class StartedTurn(NamedTuple):
    turn: Turn
    place: int
    """On the ladder, of the bot whose turn it is."""
    time: float
    models: list[str]
    """The owners of those of its bots that ask a language model."""
    lane: str


class Rated(NamedTuple):
    """What a fit said of a bot."""

    deals: int
    elo: float | None
    is_told_apart: bool


class LadderRun:
    """The caller holds the ladder's claim. Workers are kept only while there are games to play."""

    def __init__(
        self, store: Store, contest: ContestTerms, workers: int | None, cluster: str | None
    ) -> None:
        self.store = store
        self.contest = contest
        self.cluster = cluster
        self.terms = contest.conditions.terms
        self.ladder = replace(store.ladders.read(contest.ladder), sandbox=contest.sandbox)
        entrants = store.ladders.keys(contest.ladder)
        self._keys = [key for _, key in entrants]
        self._places = {name: place for place, (name, _) in enumerate(entrants)}
        self._rated: dict[str, Rated] = {}  # by key
        self.measures_luck = has_judge(build_game(self.terms.setup))
        self.games_stored = 0
        self.entries: list[LadderEntry] = []
        self._rounds = count(store.ladders.next_round(contest.ladder))
        house = contest.conditions.house_bots
        seats = self.terms.players if self.terms.seating.has_tables else 2
        self._pairing = Pairing(
            house[0].identity, workers or core_count(), sweeps=True, seats=seats
        )
        self._playing: dict[str, tuple[int, Blueprint]] = {}  # each owner's place and bot
        for place, bot in enumerate(house):
            self._seat(place, bot, LadderPlayer(bot.identity, is_house=True))
        self._benched: dict[str, float] = {}
        self._begun: dict[Future[list[PackedGame]], StartedTurn] = {}
        self._ended: list[PackedGame] = []
        self._stored_at = -inf
        self._budgets = EntryBudgets(
            store.calls, contest.ladder, contest.settings.llm_calls, contest.settings.llm_model
        )
        self._dispatchers: dict[str, Dispatcher] = {}  # by lane

    @property
    def workers(self) -> int:
        return self._pairing.workers

    @property
    def games_left(self) -> int:
        """At most about so many, unless new versions come."""
        unsettled = [each for each in self._pairing.players.values() if not each.is_settled]
        return sum(MOST_DEALS - each.deals for each in unsettled) if self._has_entries else 0

    @property
    def _has_entries(self) -> bool:
        return len(self._playing) > len(self.contest.conditions.house_bots)

    # Who is on it

    def take_in(self, entries: list[LadderEntry]) -> None:
        """Make these the entries on the ladder."""
        present = {bot.entry: owner for owner, (_, bot) in self._playing.items() if bot.entry}
        for owner in set(present.values()) - {each.name for each in entries}:
            del self._playing[owner], self._pairing.players[owner]
        for entry in entries:
            if entry.spec not in present:
                place = self._places.get(entry.spec) or self._enter(entry)
                player = LadderPlayer(
                    entry.name, likely_pace=self._pairing.seats * entry.seconds_a_game
                )
                self._seat(place, self.ladder.entrants[place], player)
        self.entries = entries

    def _enter(self, entry: LadderEntry) -> int:
        """Give a version the ladder's next place."""
        bot = self.store.contest.submitted(entry.spec)
        assert bot is not None
        place = len(self._keys)
        key = code_key(bot)
        self.store.ladders.enter(self.contest.ladder, place, bot, key)
        bare = replace(bot, code=None, has_files=False)
        self.ladder = replace(self.ladder, entrants=(*self.ladder.entrants, bare))
        self._keys.append(key)
        self._places[entry.spec] = place
        return place

    def _seat(self, place: int, bot: Blueprint, player: LadderPlayer) -> None:
        before = self._playing.get(player.owner)
        self._playing[player.owner] = place, bot
        if not (before and self._keys[before[0]] == self._keys[place]):
            self._pairing.enter(player)
            self._apply_rating(player.owner)

    def _bot_of(self, owner: str) -> tuple[int, Blueprint]:
        """Return an owner's place and bot. Its files are fetched only once it is to play."""
        place, bot = self._playing[owner]
        if not bot.has_files:
            bot = self.contest.settings.with_server(self.store.ladders.with_files(bot))
            self._playing[owner] = place, bot
        return place, bot

    def rate(self, rated: Mapping[str, Rated]) -> None:
        """Pair by these ratings from now on. They go by key, and may lack the latest games."""
        self._rated |= rated
        for owner in self._playing:
            self._apply_rating(owner)

    def _apply_rating(self, owner: str) -> None:
        place, _ = self._playing[owner]
        if rated := self._rated.get(self._keys[place]):
            player = self._pairing.players[owner]
            player.deals = max(player.deals, rated.deals)
            player.rate(rated.elo, rated.is_told_apart)

    def _absent(self) -> set[str]:
        absent = {owner for owner, until in self._benched.items() if monotonic() < until}
        is_full = sum(bool(each.models) for each in self._begun.values()) >= MODEL_TURNS
        for owner, (_, bot) in self._playing.items():
            is_barred = self.contest.settings.objection_to(bot.model)
            if bot.model and (is_full or is_barred or self._budgets.is_spent(owner)):
                absent.add(owner)
        return absent

    # Playing

    def play(self, seconds: float, store_seconds: float) -> bool:
        """Play for about so long, and store games so often. Return whether there was any work."""
        until = monotonic() + seconds
        self._begin_turns()
        has_work = bool(self._begun)
        while self._begun and (left := until - monotonic()) > 0:
            for future in wait(self._begun, left, FIRST_COMPLETED).done:
                self._ended += self._end_turn(future)
            self._begin_turns()
        if not self._begun or monotonic() > self._stored_at + store_seconds:
            self._store_ended()
        if not has_work:
            self._dismiss_workers()
        return has_work

    def _store_ended(self) -> None:
        ended = self._ended
        self._ended = []
        if ended:
            self._stored_at = monotonic()
            if not self.games_stored:
                self.store.tournaments.note_release(self.ladder)
            self.store.games.add(self.ladder, ended)
            self.games_stored += len(ended)

    def _begin_turns(self) -> None:
        if any(each.is_broken for each in self._dispatchers.values()):
            if self._begun:  # which must end first
                return
            self._dismiss_workers()
        while self._has_entries and (lane := self._free_lane()):
            absent = self._absent()
            if lane == SPARE:
                players = self._pairing.players.values()
                absent |= {each.owner for each in players if each.pace > SLOW_SECONDS}
            turn = self._pairing.begin_turn(absent)
            if turn is None:
                return
            self._begin(turn, lane)

    def _free_lane(self) -> str | None:
        """Return who can play another turn. While all are slow, a spare plays the quick bots'."""
        usual = [each for each in self._begun.values() if each.lane == USUAL]
        if len(usual) < self._pairing.workers:
            return USUAL
        is_held_up = all(monotonic() > each.time + SLOW_SECONDS for each in usual)
        is_spare_busy = any(each.lane == SPARE for each in self._begun.values())
        return SPARE if is_held_up and not (is_spare_busy or self.cluster) else None

    def _begin(self, turn: Turn, lane: str) -> None:
        seated = [self._bot_of(each.owner) for each in turn.table]
        table = [place for place, _ in seated]
        bots = dict(seated)
        deals = [ladder_deal(self.ladder, next(self._rounds), table) for _ in range(turn.deals)]
        models = [bot.owner for bot in bots.values() if bot.model]
        bots |= {-1 - place: bot for place, bot in enumerate(self.terms.partners)}
        if models:
            lane = THREADS
        if lane not in self._dispatchers:
            self._dispatchers[lane] = self._start_dispatcher(lane)
        future = self._dispatchers[lane].submit(
            play_deals,
            SLOW_SECONDS,
            self.terms,
            self.ladder.sandbox,
            bots,
            deals,
            THOROUGH_LUCK_WAYS if self.measures_luck else 0,
            asks_model=bool(models),
        )
        self._begun[future] = StartedTurn(
            turn=turn, place=table[0], time=monotonic(), models=models, lane=lane
        )

    def _end_turn(self, future: Future[list[PackedGame]]) -> list[PackedGame]:
        begun = self._begun.pop(future)
        games = []
        turn = begun.turn
        try:
            games = future.result()
        except BudgetSpent:
            pass
        except ArenaError as error:
            entries = [each.owner for each in turn.table if not each.is_house]
            suspects = begun.models if isinstance(error, Paused) else entries
            if not suspects:
                raise
            self._benched |= dict.fromkeys(suspects, monotonic() + BENCH_SECONDS)
            owners = listing(suspects)
            sentence = f"A game of {owners} must wait. {error}"
            self.store.upkeep.troubles.note(f"game of {owners}", sentence, seconds=BENCH_SECONDS)
        summaries = [game.summary for game in games]
        size = self._pairing.seats  # a deal has a game for each bot that its turn seats
        deals = [summaries[start : start + size] for start in range(0, len(summaries), size)]
        scores = [deal_score(begun.place, deal, self.terms) for deal in deals]
        self._pairing.end_turn(turn, scores, monotonic() - begun.time)
        return games

    def _start_dispatcher(self, lane: str) -> Dispatcher:
        if lane == THREADS:
            return Dispatcher(0, threads=MODEL_TURNS, ledger=self._budgets)
        if self.cluster:
            bots = tuple(self._bot_of(owner)[1] for owner in self._playing)
            cluster = Cluster(self.cluster, replace(self.ladder, entrants=bots))
            self._pairing.workers = cluster.threads
            return Dispatcher(0, cluster=cluster)
        dispatcher = Dispatcher(self._pairing.workers if lane == USUAL else 1)
        if self._pairing.workers < core_count():
            dispatcher.leave_a_core()
        return dispatcher

    def _dismiss_workers(self) -> None:
        while self._dispatchers:
            _, dispatcher = self._dispatchers.popitem()
            dispatcher.close()

    def close(self) -> None:
        """Stop at once. The deals that are not stored yet are dropped, and nobody has seen them."""
        self._budgets.is_open = False
        self._dismiss_workers()
