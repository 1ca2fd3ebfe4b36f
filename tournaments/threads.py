"""Games that mostly wait on the network, played on the runner's own threads."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread

from bots.blueprint import Blueprint
from bots.isolation.host import close_hosts
from bots.llm.talk import Ledger
from tournaments.outcome import Played
from tournaments.schedule import Fixture
from tournaments.tournament import Tournament
from tournaments.workers import play_batch

Job = tuple[Future[list[Played]], Mapping[int, Blueprint], Sequence[Fixture]]


class Threads:
    """They are daemons, unlike a `ThreadPoolExecutor`'s, so that Ctrl-C waits for no server."""

    def __init__(self, count: int, tournament: Tournament, ledger: Ledger) -> None:
        self.count = count
        self.tournament = tournament
        self.ledger = ledger
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._threads = [Thread(target=self._work, daemon=True) for _ in range(count)]
        self._is_open = True
        for thread in self._threads:
            thread.start()

    def submit(
        self, bots: Mapping[int, Blueprint], batch: Sequence[Fixture]
    ) -> Future[list[Played]]:
        future: Future[list[Played]] = Future()
        self._jobs.put((future, bots, batch))
        return future

    def _work(self) -> None:
        terms, sandbox = self.tournament.terms, self.tournament.sandbox
        try:
            while (job := self._jobs.get()) and self._is_open:
                future, bots, batch = job
                try:
                    future.set_result(play_batch(terms, sandbox, bots, batch, self.ledger))
                except BaseException as error:
                    future.set_exception(error)
        finally:
            close_hosts()

    def close(self, wait: bool) -> None:
        self._is_open = False
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads if wait else ():
            thread.join()
