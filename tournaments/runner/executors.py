"""Plays a tournament's fixtures in batches."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from threading import Event

from tournaments.defaults import LUCK_WAYS, THOROUGH_LUCK_WAYS
from tournaments.record import PackedGame
from tournaments.runner.cluster import Cluster
from tournaments.runner.dispatcher import Dispatcher
from tournaments.runner.playing import play_batch
from tournaments.runner.spending import SpendingLedger
from tournaments.schedule.seating import Fixture
from tournaments.schedule.tournament import Tournament


@dataclass(frozen=True)
class Executors:
    tournament: Tournament
    dispatcher: Dispatcher
    measures_luck: bool

    def play(self, games: Iterator[Fixture], left: int, stop: Event) -> Iterator[list[PackedGame]]:
        """Yield the played games in batches, in the order given."""
        return self.dispatcher.in_batches(self._submit, games, left, stop)

    def _submit(self, batch: list[Fixture]) -> Future[list[PackedGame]]:
        bots = {each: self.tournament.bot(each) for game in batch for each in game.seats}
        return self.dispatcher.submit(
            play_batch,
            replace(self.tournament.terms, partners=()),  # they are among the bots
            self.tournament.sandbox,
            bots,
            batch,
            luck_ways(self.tournament) if self.measures_luck else 0,
            asks_model=any(bot.model for bot in bots.values()),
        )


def luck_ways(tournament: Tournament) -> int:
    """A closer measure is worth its time where it saves slow games, or a model's calls."""
    has_margin = tournament.goal and tournament.goal.margin
    is_quick = all(bot.is_quick for bot in tournament.bots)
    is_worth_it = tournament.asks_models or (has_margin and not is_quick)
    return THOROUGH_LUCK_WAYS if is_worth_it else LUCK_WAYS


@contextmanager
def start_executors(
    tournament: Tournament,
    workers: int,
    cluster: str | None,
    ledger: SpendingLedger,
    measures_luck: bool,
) -> Iterator[Executors]:
    """Start all that a run needs, and stop it afterwards."""
    dispatcher = Dispatcher(
        workers,
        cluster=None if cluster is None else Cluster(cluster, tournament),
        bots=tournament.bots,
        sandbox=tournament.sandbox,
        threads=ledger.limits.concurrency if tournament.asks_models else 0,
        ledger=ledger,
    )
    with dispatcher, closing(ledger):
        yield Executors(tournament, dispatcher, measures_luck)
