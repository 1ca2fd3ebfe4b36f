"""Plays a ladder: takes in new versions, plays the turns that its pairing chooses, and stores them.

A deal's two games are played by one worker and stored together, and no deal is played again. So
whatever can be read of a game gives nothing away about one that is still to end.
"""

from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from itertools import count
from time import monotonic
from typing import NamedTuple

from bots.llm.types import BudgetSpent, Paused
from bots.loading.blueprint import Blueprint
from bots.loading.code_key import code_key
from engine.catalog import build_game
from engine.errors import ArenaError
from tournaments.defaults import THOROUGH_LUCK_WAYS
from tournaments.ladder.tally import LadderTally, clearly_placed, deal_score
from tournaments.ratings.judge import has_judge
from tournaments.ratings.standings import Standings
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
from tournaments.store.ladders import LadderEntry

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


class LadderFit(NamedTuple):
    standings: Standings
    """By the key that each is rated by. Old versions and organisers' entries are `unlisted`."""
    keys: Mapping[str, str]
    """By a version's name and number, or a house bot's label."""
    workers: int


class LadderRun:
    """The caller holds the ladder's claim. Workers are kept only while there are games to play."""

    def __init__(
        self, store: Store, contest: ContestTerms, workers: int | None, cluster: str | None
    ) -> None:
        self.store = store
        self.contest = contest
        self.cluster = cluster
        self.terms = contest.conditions.terms
        ladder, self._keys = store.ladders.read(contest.ladder)
        self.ladder = replace(ladder, sandbox=contest.sandbox)
        self._measures_luck = has_judge(build_game(self.terms.setup))
        games = store.games.summaries(self.ladder)
        self._tally = LadderTally.of(self.terms, self._keys, games, self._measures_luck)
        self._rounds = count(store.ladders.next_round(contest.ladder))
        house = contest.conditions.house_bots
        self._pairing = Pairing(house[0].identity, workers or core_count())
        self._playing: dict[str, tuple[int, Blueprint]] = {}  # each owner's place and bot
        self._unranked: set[str] = set()
        for place, bot in enumerate(house):
            self._seat(place, bot, LadderPlayer(bot.identity, is_house=True))
        self._benched: dict[str, float] = {}
        self._begun: dict[Future[list[PackedGame]], StartedTurn] = {}
        self._ended: list[PackedGame] = []
        self._stored_at = monotonic()
        self._budgets = EntryBudgets(store.calls, contest.ladder, contest.settings.llm_calls)
        self._dispatchers: dict[str, Dispatcher] = {}  # by lane

    @property
    def games(self) -> int:
        return self._tally.tally.games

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
        self._unranked = {each.name for each in entries if not each.is_ranked}
        present = {bot.entry: owner for owner, (_, bot) in self._playing.items() if bot.entry}
        for owner in set(present.values()) - {each.name for each in entries}:
            del self._playing[owner], self._pairing.players[owner]
        newcomers = [each for each in entries if each.spec not in present]
        for entry in newcomers:
            self._enter(entry)
        if any(self._pairing.players[each.name].deals for each in newcomers):
            self.fit()  # which says whether their earlier games are enough

    def _enter(self, entry: LadderEntry) -> None:
        bot = self.store.contest.submitted(entry.spec)
        assert bot is not None
        entrants = self.ladder.entrants
        place = next((n for n, each in enumerate(entrants) if each.entry == bot.entry), None)
        if place is None:
            place = len(entrants)
            key = code_key(bot)
            self.store.ladders.enter(self.contest.ladder, place, bot, key)
            bare = replace(bot, code=None, has_files=False)
            self.ladder = replace(self.ladder, entrants=(*entrants, bare))
            self._keys.append(key)
            self._tally.enter(key)
        bot = self.contest.settings.with_server(bot)
        self._seat(place, bot, LadderPlayer(entry.name, likely_pace=2 * entry.seconds_a_game))

    def _seat(self, place: int, bot: Blueprint, player: LadderPlayer) -> None:
        player.deals = self._tally.deals_of(self._keys[place])
        self._playing[player.owner] = place, bot
        self._pairing.enter(player)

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
        self._stored_at = monotonic()
        if ended:
            self.store.games.add(self.ladder, ended)
        for game in ended:
            self._tally.add(game.summary)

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
        bots = dict(self._playing[each.owner] for each in (turn.player, turn.rival))
        one, other = bots
        deals = [
            ladder_deal(self.ladder, next(self._rounds), (one, other)) for _ in range(turn.deals)
        ]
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
            THOROUGH_LUCK_WAYS if self._measures_luck else 0,
            asks_model=bool(models),
        )
        self._begun[future] = StartedTurn(
            turn=turn, place=one, time=monotonic(), models=models, lane=lane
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
            entries = [each.owner for each in (turn.player, turn.rival) if not each.is_house]
            suspects = begun.models if isinstance(error, Paused) else entries
            if not suspects:
                raise
            self._benched |= dict.fromkeys(suspects, monotonic() + BENCH_SECONDS)
            self.store.terms.note_trouble(f"A game of {' and '.join(suspects)} must wait. {error}")
        summaries = [game.summary for game in games]
        deals = zip(summaries[::2], summaries[1::2], strict=True)
        scores = [deal_score(begun.place, deal, self.terms) for deal in deals]
        self._pairing.end_turn(turn, scores, monotonic() - begun.time)
        return games

    def _start_dispatcher(self, lane: str) -> Dispatcher:
        if lane == THREADS:
            return Dispatcher(0, threads=MODEL_TURNS, ledger=self._budgets)
        if self.cluster:
            bots = tuple(bot for _, bot in self._playing.values())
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

    # Rating

    def fit(self) -> LadderFit:
        """Rate every version from the stored games, and pair by those ratings from now on."""
        self._store_ended()
        keys = {owner: self._keys[place] for owner, (place, _) in self._playing.items()}
        listed = {key for owner, key in keys.items() if owner not in self._unranked}
        standings = self._tally.standings(listed)
        rows = [*standings.rows, *standings.unlisted]
        elos = {row.bot: row.elo for row in rows if row.elo is not None}
        apart = clearly_placed(rows, standings.close_calls)
        self._pairing.rate(
            elos={owner: elos[key] for owner, key in keys.items() if key in elos},
            told_apart={owner for owner, key in keys.items() if key in apart},
        )
        names = [bot.entry or bot.label for bot in self.ladder.entrants]
        named = dict(zip(names, self._keys, strict=True))
        return LadderFit(standings, named, self._pairing.workers)
