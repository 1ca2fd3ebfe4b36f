"""Sends a tournament's unplayed fixtures to workers in batches, and stores what comes back."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from itertools import islice

from bots.blueprint import prepare
from bots.isolation import host_for
from bots.llm.talk import Paused
from engine.catalog import build_game
from engine.errors import ArenaError
from tournaments.outcome import Played
from tournaments.schedule import Fixture, fixtures, game_count, round_size
from tournaments.spending import Limits, Purse
from tournaments.store import Store
from tournaments.tally import Tally
from tournaments.threads import Threads
from tournaments.tournament import Tournament
from tournaments.workers import LocalWorkers, core_count, play_batch

BATCH_SECONDS = 0.2
LARGEST_BATCH = 400
BATCHES_A_WORKER = 4


def run(
    store: Store,
    tournament: Tournament,
    workers: int | None = None,
    watch: Callable[[Tally], None] = lambda tally: None,
    limits: Limits | None = None,
) -> Tally:
    """Play whatever a stored tournament has left, calling `watch` after each stored batch."""
    tally = store.tally(tournament)
    left, is_fresh = game_count(tournament) - tally.games, tally.games == 0
    try:
        if left > 0:
            check_playable(tournament)
            watch(tally)
            workers = min(workers or core_count(), left)
            purse = Purse(store.calls, tournament.id, limits)
            with LocalWorkers(workers) as executor, threads_for(tournament, purse) as threads:
                todo = unplayed(store, tournament)
                for batch in play_in_order(executor, threads, workers, tournament, todo, left):
                    store.add_games(tournament, batch)
                    for played in batch:
                        tally.add(played.outcome)
                    watch(tally)
    except (KeyboardInterrupt, Paused):
        store.save_ratings(tournament, store.tally(tournament).standings())
        raise
    except BrokenExecutor:
        raise ArenaError(
            "A worker process died: it was killed, or a bot ended it. No game was lost to it."
        ) from None
    if not is_fresh:  # a newcomer's games belong among the earlier games of the same deals
        tally = store.tally(tournament)
    store.save_ratings(tournament, tally.standings())
    return tally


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


def unplayed(store: Store, tournament: Tournament) -> Iterator[Fixture]:
    # A few thousand games are looked up at a time, so that memory does not grow with the run.
    size = round_size(tournament)
    stride = 1 + 4000 // size
    for start in range(0, tournament.deals, stride):
        rounds = range(start, min(start + stride, tournament.deals))
        done = store.slots_played(tournament, rounds)
        if len(done) < size * len(rounds):
            for number in rounds:
                yield from (each for each in fixtures(tournament, number) if each[:2] not in done)


def play_in_order(
    executor: Executor,
    threads: Threads | None,
    workers: int,
    tournament: Tournament,
    todo: Iterator[Fixture],
    left: int,
) -> Iterator[list[Played]]:
    """Batches in schedule order, so that a run stopped at any moment is balanced."""
    waiting: deque[Future[list[Played]]] = deque()
    games, seconds = 0, 0.0
    ahead = BATCHES_A_WORKER * (
        workers + (threads.count * len(tournament.entrants) if threads else 0)
    )
    while True:
        while len(waiting) < ahead:
            # Big enough to hide the cost of sending one, and smaller at the start and the end.
            by_time = int(BATCH_SECONDS * games / seconds) if seconds else games
            size = min(by_time, games, left // (2 * workers), LARGEST_BATCH)
            batch = list(islice(todo, 1 if threads else max(1, size)))
            if not batch:
                break
            left -= len(batch)
            bots = {each: tournament.bot(each) for game in batch for each in game.seats}
            if threads and any(bot.model for bot in bots.values()):
                waiting.append(threads.submit(bots, batch))
            else:
                job = tournament.terms, tournament.sandbox, bots, batch
                waiting.append(executor.submit(play_batch, *job))
        if not waiting:
            return
        played = waiting.popleft().result()
        games += len(played)
        seconds += sum(sum(game.outcome.seconds) for game in played)
        yield played
