"""Checks the uploads that are waiting. Each owner's come in order, and owners take turns.

Trial runs are played too, but none begins while an upload waits for a worker.
"""

from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from threading import Event
from time import monotonic
from typing import Any

from arena.service.contest.entries.confinement import check_takes_entries
from arena.service.contest.entries.trial_queue import TrialQueue
from arena.service.workspace import Workspace
from engine.errors import MachineError
from tournaments.contest.trial import check_upload
from tournaments.runner.lazy_pool import LazyWorkerPool
from tournaments.runner.workers import WorkerPool
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.entrants import Finding, Upload
from tournaments.store.upkeep.troubles import UPLOADS

LOOK_SECONDS = 0.25  # between looks for new uploads
RETRY_SECONDS = 5
SLOW_SECONDS = 2
MOST_TRIES = 3


class UploadChecks:
    def __init__(self, workspace: Workspace, workers: int) -> None:
        self._workspace = workspace
        self._store = workspace.store
        self._workers = workers
        self._pool = LazyWorkerPool(workers + 1, WorkerPool.leave_a_core)
        self._trials = TrialQueue(workspace, workers)
        self._begun: dict[Future[Finding], tuple[Upload, float]] = {}
        self._seconds_used: dict[str, float] = {}
        self._tries: Counter[int] = Counter()

    def run(self, stop: Event) -> None:
        """Check uploads as they come, until `stop` is set."""
        troubles = self._store.upkeep.troubles
        with closing(self):
            while not stop.is_set():
                try:
                    if not self.step():
                        troubles.end(UPLOADS)
                        stop.wait(LOOK_SECONDS)
                except Exception as error:  # whatever it is, the checks must go on
                    troubles.note(UPLOADS, f"Uploads must wait. {error}", seconds=6 * RETRY_SECONDS)
                    stop.wait(RETRY_SECONDS)

    def close(self) -> None:
        self._pool.shutdown()
        self._trials.close()

    def step(self) -> bool:
        """Start the checks that can start, and store any verdicts. Return whether any were due."""
        waiting = self._store.uploads.waiting()
        trial_runs = self._store.trial_runs.waiting()
        if not (waiting or self._begun):
            self._seconds_used.clear()
            if not (trial_runs or self._trials.begun):
                return False
        contest = self._store.terms.read()
        check_takes_entries(self._workspace, contest.settings.allow_unconfined)
        busy = {upload.name for upload, _ in self._begun.values()}
        # A spare worker sees to it that one slow entry holds nobody up.
        has_slow_one = any(monotonic() > began + SLOW_SECONDS for _, began in self._begun.values())
        for upload in sorted(waiting, key=lambda each: self._seconds_used.get(each.name, 0.0)):
            if upload.name not in busy and len(busy) < self._workers + has_slow_one:
                busy.add(upload.name)
                self._begin(contest, upload)
        if all(upload.name in busy for upload in waiting):
            self._trials.begin(contest, trial_runs)
        jobs: list[Future[Any]] = [*self._begun, *self._trials.begun]
        wait(jobs, LOOK_SECONDS, FIRST_COMPLETED)
        self._trials.settle()
        for future in [each for each in self._begun if each.done()]:
            self._end(future)
        return True

    def _begin(self, contest: ContestTerms, upload: Upload) -> None:
        content = self._store.uploads.content(upload.id)
        latest = self._store.submissions.latest_of(upload.name)
        future = self._pool.submit(check_upload, contest, upload, content, latest)
        self._begun[future] = upload, monotonic()

    def _end(self, future: Future[Finding]) -> None:
        upload, began = self._begun.pop(future)
        used = self._seconds_used.get(upload.name, 0.0)
        self._seconds_used[upload.name] = used + monotonic() - began
        error = future.exception()
        if isinstance(error, MachineError):  # which is no entry's fault, however often it comes
            raise error
        if error is None:
            self._store.submissions.settle_upload(upload, future.result())
            return
        self._tries[upload.id] += 1
        if self._tries[upload.id] >= MOST_TRIES:
            finding = Finding(None, f"It could not be checked. {error}")
            self._store.submissions.settle_upload(upload, finding)
