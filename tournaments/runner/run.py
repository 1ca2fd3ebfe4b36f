"""Plays a stored tournament's unplayed fixtures, and stores what comes back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import NamedTuple

from bots.isolation.hosts import Hosts
from bots.llm.types import Paused
from bots.loading.blueprint import prepare
from bots.loading.objects import OBJECT
from engine.catalog import build_game
from engine.errors import UsageError, explaining_shortages, quote
from tournaments.ratings.tally import Tally
from tournaments.record import PackedGame
from tournaments.runner.dispatcher import workers_for
from tournaments.runner.executors import Executors, start_executors
from tournaments.runner.forecast import Forecast, Forecaster
from tournaments.runner.pursuit import Pursuit
from tournaments.runner.spending import SpendingLedger, SpendingLimits, check_servers
from tournaments.runner.token_watch import TokenWatch
from tournaments.runner.workers import core_count
from tournaments.schedule.fixtures import fixtures, game_count, round_size, stages_of
from tournaments.schedule.formats import Pair
from tournaments.schedule.seating import Fixture
from tournaments.schedule.tournament import Tournament
from tournaments.store import Store

GAMES_A_LOOKUP = 4000  # so that memory does not grow with the run


@dataclass(frozen=True)
class RunSettings:
    """What one run may use. None of it is stored, or changes a game."""

    workers: int | None
    cluster: str | None
    limits: SpendingLimits
    adjusts_luck: bool
    began: float
    """When it was asked for, by `time.monotonic`."""


def check_playable(
    tournament: Tournament, hosts: Hosts, limits: SpendingLimits, cluster: str | None = None
) -> None:
    """Raise if the rules, a bot or a model's server cannot play, before anything is stored."""
    game = build_game(tournament.terms.setup)
    for bot in tournament.bots:
        if bot.kind == OBJECT:
            if cluster:
                raise UsageError(
                    f"Only this process has {quote(bot.label)}, so it cannot play on a `cluster`. "
                    "Save it in a .py file, and give that file's path."
                )
        elif hosts.isolates(bot):
            if bot.model or not cluster:  # a cluster's workers are asked when it is reached
                hosts.host_for(game).check_confines(bot)
        elif not bot.runs_own_code:  # a bot's own files are stored, and so cannot have changed
            prepare(bot)
    check_servers(tournament.bots, limits)


class Status(NamedTuple):
    """A run as it stands."""

    tournament: Tournament
    tally: Tally
    forecast: Forecast


@explaining_shortages()
def run(
    store: Store,
    tournament: Tournament,
    options: RunSettings,
    on_batch: Callable[[Status], None],
    stop: Event,
) -> Tally:
    """Play whatever a tournament has left, or until `stop` is set. Return all its games' tally.

    The caller holds its claim, and has passed it to `check_playable`. `on_batch` is called at the
    start, and after each batch is stored.
    """
    recounted = partial(stored_tally, store, tournament, options.adjusts_luck)
    tally = recounted()
    left = game_count(tournament) - tally.games
    is_fresh = tally.games == 0
    workers = workers_for(tournament.bots, options.workers)
    forecaster = forecaster_for(store, tournament, tally, workers)
    pursuit = None
    if tournament.open_goal or tournament.quotas:
        pursuit = Pursuit(store, tournament, tally, forecaster, stop, options.began)
    if not (pursuit and pursuit.goal.adds_deals):
        workers = min(workers, left)

    def report() -> None:
        if pursuit:
            on_batch(Status(pursuit.tournament, tally, pursuit.forecast()))
        else:
            forecast = forecaster.of(game_count(tournament) - tally.games, not tournament.sprt)
            on_batch(Status(tournament, tally, forecast))

    try:
        has_games = left > 0 and not is_decided(tournament, tally) and not stop.is_set()
        if not (has_games and options.cluster):  # whose size is not known yet
            report()
        if has_games:
            ledger = SpendingLedger.of_tournament(store, tournament, options.limits)
            store.tournaments.note_release(tournament)
            with start_executors(
                tournament, workers, options.cluster, ledger, tally.adjusts_luck
            ) as executors:
                if options.cluster:
                    forecaster.workers = executors.dispatcher.workers
                    report()
                if pursuit:
                    batches = pursuit.batches(executors)
                else:
                    batches = staged_batches(store, executors, tally, stop)
                for batch in storing(store, tournament, tally, batches):
                    forecaster.add(batch)
                    report()
    except (KeyboardInterrupt, Paused, SystemExit):  # the last, when a pipe's reader leaves
        save_ratings(store, tournament, recounted())
        raise
    if is_decided(tournament, tally):
        store.tournaments.save_schedule(
            replace(tournament, deals=tally.games // round_size(tournament))
        )
    # A newcomer's games belong among the earlier games of the same deals.
    if not is_fresh and not (tournament.open_goal and tournament.is_paired):
        tally = recounted()
    save_ratings(store, tournament, tally)
    return tally


def forecaster_for(store: Store, tournament: Tournament, tally: Tally, workers: int) -> Forecaster:
    """Go by the bots' games on the same terms, or else by their checks as entries."""
    seats = tournament.terms.seating.entrants_seats(tournament.terms.players)
    if tournament.terms.seating.is_head_to_head:
        seats = 1
    identities = [bot.identity for bot in tournament.entrants]
    checked = store.contest.seconds_a_game(identities) if tournament.is_contest else {}
    earlier = {bot: seats * seconds for bot, seconds in checked.items()}
    earlier |= store.pools.seconds_a_game(tournament.terms, identities)
    return Forecaster(tournament, tally, earlier, min(workers, core_count()))


def stored_tally(store: Store, tournament: Tournament, adjusts_luck: bool) -> Tally:
    return Tally.of(tournament, store.games.summaries(tournament), adjusts_luck)


def save_ratings(store: Store, tournament: Tournament, tally: Tally) -> None:
    """Keep the ratings that the tournament shows when nothing else is asked for."""
    usual = copy(tally)
    usual.adjusts_luck = tournament.rates_by_luck(None)
    standings = usual.standings()
    ratings = {row.bot: (row.elo, row.low, row.high) for row in standings.rows}
    store.tournaments.save_ratings(tournament, ratings, standings.first_move_elo)


def staged_batches(
    store: Store, executors: Executors, tally: Tally, stop: Event
) -> Iterator[list[PackedGame]]:
    """Yield the scheduled games. A stage is paired only when the one before it is stored."""
    tournament = executors.tournament
    for stage in range(tournament.stages):
        if stop.is_set():
            return
        drawn = stages_of(tournament, store.games.scores(tournament))
        pairs = drawn[stage].pairs if drawn else None
        rounds = range(stage * tournament.deals, (stage + 1) * tournament.deals)
        games = unplayed(store, tournament, rounds, pairs)
        left = 2 * len(pairs) * len(rounds) if pairs else game_count(tournament) - tally.games
        yield from executors.play(games, left, stop)


def storing(
    store: Store, tournament: Tournament, tally: Tally, batches: Iterable[list[PackedGame]]
) -> Iterator[list[PackedGame]]:
    """Yield each batch once it is stored and added up, until any test has its verdict."""
    watch = TokenWatch(tournament)
    last = None if tournament.open_goal else game_count(tournament)
    for batch in batches:
        for count, game in enumerate(batch, 1):
            tally.add(game.summary)
            watch.add(game.summary)
            if is_decided(tournament, tally):
                store.games.add(tournament, batch[:count])
                return
        store.games.add(tournament, batch)
        yield batch
        if tally.games != last:
            watch.check()


def is_decided(tournament: Tournament, tally: Tally) -> bool:
    """Return whether a sequential test has its verdict, or can only repeat its games.

    It is asked after every deal, in schedule order, so that quick games cannot bias the test.
    """
    if tournament.sprt is None or tally.games % tournament.terms.games_a_deal:
        return False
    return tally.pairs.is_settled(tournament.sprt)


def unplayed(
    store: Store, tournament: Tournament, rounds: range, pairs: Sequence[Pair] | None
) -> Iterator[Fixture]:
    size = 2 * len(pairs) if pairs else round_size(tournament)
    stride = 1 + GAMES_A_LOOKUP // size
    for start in range(0, len(rounds), stride):
        some = rounds[start : start + stride]
        done = store.games.slots_played(tournament, some)
        if len(done) < size * len(some):
            for number in some:
                games = fixtures(tournament, number, pairs)
                yield from (each for each in games if (each.round, each.slot) not in done)
