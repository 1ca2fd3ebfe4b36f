"""Sends a tournament's unplayed fixtures to workers in batches, and stores what comes back."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from bots.blueprint import prepare
from bots.isolation import host_for
from bots.llm.talk import Paused
from engine.catalog import build_game
from tournaments.batches import Pace, in_batches
from tournaments.cluster import Cluster
from tournaments.formats import STAGED, Pair
from tournaments.outcome import Played
from tournaments.schedule import Fixture, fixtures, game_count, round_size
from tournaments.spending import Limits, Purse
from tournaments.sprt import UNDECIDED
from tournaments.store import Store
from tournaments.tally import Tally
from tournaments.threads import Threads
from tournaments.tournament import Tournament
from tournaments.workers import LocalWorkers, core_count, play_batch

CLUSTER_BATCH_SECONDS = 1.0  # a task there costs some 30 ms


@dataclass(frozen=True)
class Crew:
    """Whoever plays the games."""

    executor: Executor
    pace: Pace
    threads: Threads | None


def run(
    store: Store,
    tournament: Tournament,
    workers: int | None = None,
    watch: Callable[[Tally], None] = lambda tally: None,
    limits: Limits | None = None,
    cluster: str | None = None,
) -> Tally:
    """Play whatever a stored tournament has left, calling `watch` after each stored batch.

    It must have passed `check_playable`.
    """
    with store.running(tournament):
        tally = store.tally(tournament)
        left, is_fresh = game_count(tournament) - tally.games, tally.games == 0
        try:
            if left > 0 and not is_decided(tournament, tally):
                watch(tally)
                purse = Purse(store.calls, tournament.id, limits)
                with hired(tournament, min(workers or core_count(), left), cluster, purse) as crew:
                    for _ in play(store, tournament, crew, tally):
                        watch(tally)
        except (KeyboardInterrupt, Paused, SystemExit):  # the last, when a pipe's reader leaves
            store.save_ratings(tournament, store.tally(tournament).standings())
            raise
        if is_decided(tournament, tally):
            store.cut_short(tournament, tally.games // 2)
        if not is_fresh:  # a newcomer's games belong among the earlier games of the same deals
            tally = store.tally(tournament)
        store.save_ratings(tournament, tally.standings())
        return tally


def play(store: Store, tournament: Tournament, crew: Crew, tally: Tally) -> Iterator[None]:
    """Yields after storing each batch. A stage is paired only when the one before it is whole."""
    for stage in range(tournament.stages):
        pairs = store.stages(tournament)[stage].pairs if tournament.format in STAGED else None
        rounds = range(stage * tournament.deals, (stage + 1) * tournament.deals)
        games = unplayed(store, tournament, rounds, pairs)
        left = 2 * len(pairs) * len(rounds) if pairs else game_count(tournament) - tally.games
        for batch in play_in_order(crew, tournament, games, left):
            for count, played in enumerate(batch, 1):
                tally.add(played.outcome)
                if is_decided(tournament, tally):
                    store.add_games(tournament, batch[:count])
                    return
            store.add_games(tournament, batch)
            yield


def is_decided(tournament: Tournament, tally: Tally) -> bool:
    """Asked after every deal, in schedule order, so that quick games cannot bias a test."""
    test = tournament.sprt
    return bool(test and tally.games % 2 == 0 and test.verdict(tally.pairs()) != UNDECIDED)


@contextmanager
def hired(
    tournament: Tournament, workers: int, cluster: str | None, purse: Purse
) -> Iterator[Crew]:
    with ExitStack() as stack:
        threads = stack.enter_context(threads_for(tournament, purse))
        if cluster is None:
            local = LocalWorkers(workers, tournament.has_own_code and bool(tournament.sandbox))
            yield Crew(stack.enter_context(local), Pace(workers), threads)
        else:
            remote = stack.enter_context(Cluster(cluster, tournament))
            yield Crew(remote, Pace(remote.threads, CLUSTER_BATCH_SECONDS), threads)


@contextmanager
def threads_for(tournament: Tournament, purse: Purse) -> Iterator[Threads | None]:
    if not tournament.asks_models:
        yield None
        return
    threads, is_hurried = Threads(purse.limits.concurrency, tournament, purse), False
    try:
        yield threads
    except KeyboardInterrupt:
        is_hurried = True
        raise
    finally:
        # Calls under way are paid for, so they are waited for and stored.
        purse.stopped_by = Paused("The run has stopped.")
        threads.close(wait=not is_hurried)


def check_playable(tournament: Tournament) -> None:
    """Fail unless the rules and bots installed now are those that were entered."""
    game = build_game(tournament.terms.setup)
    if tournament.sandbox and tournament.has_own_code:
        host_for(game, tournament.sandbox)  # which warns if it cannot confine them
    for bot in tournament.bots:
        if not bot.runs_own_code:  # a bot's own files are stored, and so cannot have changed
            prepare(bot)


def unplayed(
    store: Store, tournament: Tournament, rounds: range, pairs: Sequence[Pair] | None
) -> Iterator[Fixture]:
    # A few thousand games are looked up at a time, so that memory does not grow with the run.
    size = 2 * len(pairs) if pairs else round_size(tournament)
    stride = 1 + 4000 // size
    for start in range(0, len(rounds), stride):
        some = rounds[start : start + stride]
        done = store.slots_played(tournament, some)
        if len(done) < size * len(some):
            for number in some:
                games = fixtures(tournament, number, pairs)
                yield from (each for each in games if each[:2] not in done)


def play_in_order(
    crew: Crew, tournament: Tournament, games: Iterator[Fixture], left: int
) -> Iterator[list[Played]]:
    threads, pace = crew.threads, crew.pace
    if threads:
        # Not every game has a language model, so more must be in hand to keep the threads busy.
        pace = Pace(pace.workers + threads.count * len(tournament.entrants), largest=1)

    def submit(batch: list[Fixture]) -> Future[list[Played]]:
        bots = {each: tournament.bot(each) for game in batch for each in game.seats}
        if threads and any(bot.model for bot in bots.values()):
            return threads.submit(bots, batch)
        return crew.executor.submit(play_batch, tournament.terms, tournament.sandbox, bots, batch)

    return in_batches(games, left, submit, pace)
