"""Lets requests wait for an upload's verdict. However many wait, one query looks for them all."""

import asyncio
from contextlib import suppress

from arena.service.contest.entries.upload import waiting_ids
from arena.service.workspace import Workspace
from engine.errors import ArenaError

LOOK_SECONDS = 0.25
PATIENCE = 20  # seconds, well within a proxy's own


class Verdicts:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._awaited: dict[int, asyncio.Event] = {}
        self._watcher: asyncio.Task[None] | None = None

    async def wait_for(self, upload: int) -> None:
        """Return when an upload has its verdict, or after a while."""
        event = self._awaited.setdefault(upload, asyncio.Event())
        if self._watcher is None:
            self._watcher = asyncio.create_task(self._watch())
        with suppress(TimeoutError):
            await asyncio.wait_for(event.wait(), PATIENCE)

    async def _watch(self) -> None:
        while self._awaited:
            await asyncio.sleep(LOOK_SECONDS)
            asked = set(self._awaited)
            waiting = set()
            with suppress(ArenaError):  # each request then meets it, and reports it
                waiting = await asyncio.to_thread(waiting_ids, self._workspace)
            for upload in asked - waiting:
                self._awaited.pop(upload, asyncio.Event()).set()
        self._watcher = None

    def release_all(self) -> None:
        """Let every request be answered now, so that the site can stop."""
        while self._awaited:
            self._awaited.popitem()[1].set()
