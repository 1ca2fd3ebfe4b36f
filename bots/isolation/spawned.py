"""Bots' processes on macOS and Windows: separate and watched, but not confined."""

import os
import queue
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

from bots.isolation.process import Process
from bots.isolation.sandbox import Sandbox, bare_environment, python_running
from bots.isolation.wire import frame
from engine.errors import BotFault


class Spawner:
    def __init__(self, root: Path, settings: dict[str, Any], sandbox: Sandbox) -> None:
        self.settings = settings
        self.sandbox = sandbox
        reach = "read and write your files, use the network and start or signal processes"
        self.gaps = [f"{reach} (only Linux can confine them, and this is {sys.platform})"]

    def launch(self, folder: Path, scratch: Path, command: list[str]) -> Process:
        try:
            popen = subprocess.Popen(
                command or python_running("bots.isolation.child"),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=bare_environment(scratch),
                start_new_session=True,
            )
        except OSError as error:
            raise BotFault(
                f"failed to start: its command cannot be run: {error.strerror}"
            ) from None
        return Spawned(
            popen, folder, scratch, self.sandbox, b"" if command else frame(self.settings)
        )

    def close(self) -> None:
        """Nothing is kept between launches."""


class Spawned(Process):
    """Windows cannot wait on pipes with a time limit, so a thread serves each."""

    def __init__(
        self,
        popen: "subprocess.Popen[bytes]",
        folder: Path,
        scratch: Path,
        sandbox: Sandbox,
        greeting: bytes,
    ) -> None:
        super().__init__(popen.pid, folder, scratch, sandbox)
        self._popen = popen
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._incoming: queue.Queue[tuple[bool, bytes]] = queue.Queue(16)
        self._outgoing.put(greeting)
        jobs: list[tuple[Callable[..., None], tuple[Any, ...]]] = [
            (self._write, (popen.stdin,)),
            (self._read, (popen.stdout, True)),
            (self._read, (popen.stderr, False)),
        ]
        for job, arguments in jobs:
            Thread(target=job, args=arguments, daemon=True).start()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (message := self._outgoing.get()) is not None:
                while message:
                    message = message[pipe.write(message) :]

    def _read(self, pipe: IO[bytes], is_reply: bool) -> None:
        with pipe:
            data = b"?"
            while data and self.is_alive:
                data = os.read(pipe.fileno(), 1 << 16)
                self._incoming.put((is_reply, data))

    def _is_asleep(self) -> bool:
        """These systems call a sleeper running, so using no processor must be proof enough."""
        return True

    def _send(self, message: bytes) -> None:
        self._outgoing.put(message)

    def _receive(self, seconds: float) -> bool:
        try:
            is_reply, data = self._incoming.get(timeout=seconds)
        except queue.Empty:
            return True
        if is_reply:
            self._replies += data
        else:
            self._heard(data)
        return bool(data) or not is_reply

    def _end(self) -> int:
        self._outgoing.put(None)
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(0.02)  # one that is exiting keeps its own status
        self._popen.kill()
        while not self._incoming.empty():
            self._receive(0)
        return self._popen.wait()
