"""Checks the uploads that are waiting. Each owner's come in order, and owners take turns."""

import logging
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Event
from time import monotonic

from arena.service.submissions import SubmitRequest, submit
from arena.service.thinkers import Thinkers
from arena.service.uploads import Upload, confinement_gaps
from arena.service.workspace import Workspace
from engine.errors import ArenaError, MachineError

LOOK_SECONDS = 0.25  # between looks for new uploads
RETRY_SECONDS = 5
MOST_TRIES = 3
log = logging.getLogger(__name__)


def check_upload(db: str, upload: Upload) -> None:
    """Run in a worker: submit an upload, and store the verdict.

    If it is killed between the two, the next try finds the same version unchanged.
    """
    with Workspace(db) as workspace:
        uploads = workspace.store.uploads
        request = SubmitRequest(paths={upload.file: uploads.content(upload.id)}, name=upload.name)
        (verdict,) = submit(workspace, request).entries
        uploads.settle(upload.id, verdict.version, verdict.remark)


class UploadChecks:
    def __init__(self, workspace: Workspace, workers: int) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._workers = max(2, workers)  # so that one slow entry holds nobody up
        self._pool = Thinkers(self._workers)
        self._begun: dict[Future[None], tuple[Upload, float]] = {}
        self._seconds_used: dict[str, float] = {}
        self._tries: Counter[int] = Counter()

    def run(self, stop: Event) -> None:
        """Check uploads as they come, until `stop` is set."""
        try:
            while not stop.is_set():
                try:
                    self._step(stop)
                except ArenaError as error:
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
        self._store.terms.read().settings.check_confined(confinement_gaps())
        busy = {upload.account for upload, _ in self._begun.values()}
        for upload in sorted(waiting, key=lambda each: self._seconds_used.get(each.account, 0.0)):
            if upload.account not in busy and len(busy) < self._workers:
                busy.add(upload.account)
                future = self._pool.submit(check_upload, self._workspace.place, upload)
                self._begun[future] = upload, monotonic()
        for future in wait(self._begun, LOOK_SECONDS, FIRST_COMPLETED).done:
            self._end(future)

    def _end(self, future: Future[None]) -> None:
        upload, began = self._begun.pop(future)
        used = self._seconds_used.get(upload.account, 0.0)
        self._seconds_used[upload.account] = used + monotonic() - began
        error = future.exception()
        if isinstance(error, MachineError):  # which is no entry's fault, however often it comes
            raise error
        if error is not None:
            self._tries[upload.id] += 1
            if self._tries[upload.id] >= MOST_TRIES:
                self._store.uploads.settle(upload.id, None, f"It could not be checked. {error}")


def note_trouble(workspace: Workspace, sentence: str) -> None:
    """Tell the organiser, on their page. If the database is the trouble, the log must do."""
    try:
        if workspace.store.terms.trouble() != sentence:
            log.warning("%s", sentence)
            workspace.store.terms.note_trouble(sentence)
    except ArenaError:
        log.warning("%s", sentence)
