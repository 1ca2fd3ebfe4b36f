"""Checks the uploads that are waiting. Each owner's come in order, and owners take turns."""

import logging
import tempfile
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from threading import Event
from time import monotonic

from arena.service.contest.entries.confinement import check_takes_entries
from arena.service.contest.entries.upload import Upload
from arena.service.workspace import Workspace
from bots.isolation.hosts import SHARED_HOSTS
from engine.catalog import build_game
from engine.errors import ArenaError, MachineError, explaining_shortages
from tournaments.contest.trial import Trial
from tournaments.runner.lazy_pool import LazyWorkerPool
from tournaments.runner.workers import WorkerPool
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.seeds import secret_seed
from tournaments.store.contest import Version
from tournaments.store.submissions import Finding

LOOK_SECONDS = 0.25  # between looks for new uploads
RETRY_SECONDS = 5
SLOW_SECONDS = 2
MOST_TRIES = 3
log = logging.getLogger(__name__)


def check_upload(
    contest: ContestTerms, upload: Upload, content: bytes, latest: Version | None
) -> Finding:
    """Run in a worker, so that nothing of the file is unpacked in the ladder's own process."""
    settings, terms = contest.settings, contest.conditions.terms
    game = build_game(terms.setup)
    with (
        explaining_shortages(),
        tempfile.TemporaryDirectory(prefix="arena-upload-") as folder,
        SHARED_HOSTS.borrow(contest.sandbox) as hosts,
    ):
        path = Path(folder, upload.file)
        path.write_bytes(content)
        limits = terms.move_time, settings.check_time
        trial = Trial(hosts, game.name, lambda name: game, *limits, secret_seed(), settings)
        return trial.judge(path, upload.name, latest)


class UploadChecks:
    def __init__(self, workspace: Workspace, workers: int) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._workers = workers
        self._pool = LazyWorkerPool(workers + 1, WorkerPool.leave_a_core)
        self._begun: dict[Future[Finding], tuple[Upload, float]] = {}
        self._seconds_used: dict[str, float] = {}
        self._tries: Counter[int] = Counter()

    def run(self, stop: Event) -> None:
        """Check uploads as they come, until `stop` is set."""
        try:
            while not stop.is_set():
                try:
                    self._step(stop)
                except Exception as error:  # whatever it is, the checks must go on
                    note_trouble(self._workspace, f"Uploads must wait. {error}")
                    stop.wait(RETRY_SECONDS)
        finally:
            self._pool.shutdown()

    def _step(self, stop: Event) -> None:
        waiting = self._store.uploads.waiting()
        if not (waiting or self._begun):
            self._seconds_used.clear()
            stop.wait(LOOK_SECONDS)
            return
        contest = self._store.terms.read()
        check_takes_entries(self._workspace, contest.settings.allow_unconfined)
        busy = {upload.account for upload, _ in self._begun.values()}
        # A spare worker sees to it that one slow entry holds nobody up.
        has_slow_one = any(monotonic() > began + SLOW_SECONDS for _, began in self._begun.values())
        for upload in sorted(waiting, key=lambda each: self._seconds_used.get(each.account, 0.0)):
            if upload.account not in busy and len(busy) < self._workers + has_slow_one:
                busy.add(upload.account)
                self._begin(contest, upload)
        for future in wait(self._begun, LOOK_SECONDS, FIRST_COMPLETED).done:
            self._end(future)

    def _begin(self, contest: ContestTerms, upload: Upload) -> None:
        owner = self._store.contest.find(upload.name)
        content, latest = self._store.uploads.content(upload.id), owner.latest if owner else None
        future = self._pool.submit(check_upload, contest, upload, content, latest)
        self._begun[future] = upload, monotonic()

    def _end(self, future: Future[Finding]) -> None:
        upload, began = self._begun.pop(future)
        used = self._seconds_used.get(upload.account, 0.0)
        self._seconds_used[upload.account] = used + monotonic() - began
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


def note_trouble(workspace: Workspace, sentence: str) -> None:
    """Tell the organiser, on their page. If the database is the trouble, the log must do."""
    try:
        if workspace.store.terms.trouble() != sentence:
            log.warning("%s", sentence)
            workspace.store.terms.note_trouble(sentence)
    except ArenaError:
        log.warning("%s", sentence)
