"""One bot's process: its pipes, its clock and its limits."""

import json
import re
import shutil
import signal
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

import psutil

from bots.isolation.sandbox import Sandbox
from engine.errors import BotFault, quote

SLICE = 0.05
LONGEST_REPLY = 256 * 1024  # room for a prompt whose every letter is escaped
OUTPUT_KEPT = 2000  # bytes from each end of what it prints in a game
LEAST_PATIENCE = 5.0
PARSED_REPLIES: dict[bytes, dict[str, Any]] = {}  # short replies, which repeat, already parsed


class Process(ABC):
    def __init__(self, pid: int, folder: Path, scratch: Path, sandbox: Sandbox) -> None:
        self.pid = pid
        self.folder = folder
        self.scratch = scratch
        self.sandbox = sandbox
        self.deals: set[int] = set()
        """Those that it has seen, and must never see again."""
        self.is_alive = True
        self.memory = 0
        """In bytes, when last looked at."""
        self.spent = 0.0
        """CPU seconds since the last reply, or its start: work between moves is charged too."""
        self._clock = 0.0
        self._replies = b""
        self._output = b""
        self._cut = 0
        self._stats = psutil.Process(pid)

    @abstractmethod
    def _send(self, message: bytes) -> None:
        """Send a message, without ever blocking."""

    @abstractmethod
    def _receive(self, seconds: float) -> bool:
        """Wait briefly, and collect replies and output. False once no reply can come."""

    @abstractmethod
    def _end(self) -> int:
        """Kill it if it lives, and return its exit status."""

    def _cpu(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self._stats.cpu_times()[:2]))
        return self._clock

    def pause(self) -> None:
        """Suspend it between games, so that it takes no time from those who are playing."""
        with suppress(psutil.Error):
            self._stats.suspend()

    def resume(self) -> None:
        with suppress(psutil.Error):
            self._stats.resume()

    def ask(self, message: bytes, clock: float | None, patience: float = 0.0) -> dict[str, Any]:
        """Its reply, or `BotFault`. A clock is in CPU seconds, and patience in idle ones."""
        self._send(message)
        return self._await_reply(clock, patience)

    def _await_reply(self, clock: float | None, patience: float) -> dict[str, Any]:
        looked, idle, cpu = monotonic(), 0.0, self._clock
        while True:
            is_open = self._receive(0 if b"\n" in self._replies else SLICE)
            reply, is_whole, rest = self._replies.partition(b"\n")
            if len(reply) > LONGEST_REPLY:
                raise self.fault(f"sent a reply longer than {LONGEST_REPLY >> 10} KB")
            if is_whole:
                self._replies = rest
                if reply.strip():
                    break
            elif not is_open:
                raise self._death()
            elif (now := monotonic()) - looked >= SLICE:
                before, cpu = cpu, self._cpu()
                # Only time that we saw it spend asleep counts: not waiting for a busy processor,
                # and not the hours that the whole run was suspended.
                if cpu - before < SLICE / 10 and self._is_asleep():
                    idle += min(now - looked, 2 * SLICE)
                looked = now
                self.check_memory()
                if clock is not None:
                    self._check_clock(cpu, clock, idle, patience or max(LEAST_PATIENCE, 3 * clock))
        self._charge(self._cpu(), clock)
        return self._parse(reply)

    def _charge(self, cpu: float, clock: float | None) -> None:
        self.spent, self._clock = cpu - self._clock, cpu
        if clock is not None and self.spent > clock:
            raise self.fault(f"ran out of time: over {clock:g} s of CPU")

    def _is_asleep(self) -> bool:
        with suppress(psutil.Error):
            return self._stats.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return True

    def _check_clock(self, cpu: float, clock: float, idle: float, patience: float) -> None:
        if cpu - self._clock > clock:
            self.spent = cpu - self._clock
            raise self.fault(f"ran out of time: over {clock:g} s of CPU{self._whereabouts()}")
        if idle > patience:
            raise self.fault(f"ran out of time: idle for {patience:g} s{self._whereabouts()}")

    def check_memory(self) -> None:
        with suppress(psutil.Error):
            self.memory = self._stats.memory_info().rss
        if self.memory > self.sandbox.memory << 20:
            raise self.fault(f"ran out of memory, with {self.sandbox.memory} MB allowed")

    def peak_memory(self) -> int:
        """In bytes, by the measure that its limit is kept by."""
        return self.memory

    def _parse(self, reply: bytes) -> dict[str, Any]:
        try:
            found = json.loads(reply.decode())
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            text = quote(reply[:200].decode(errors="replace"))
            raise self.fault(f"sent a malformed reply, which is no JSON object: {text}")
        if len(reply) < 100 and len(PARSED_REPLIES) < 10_000:
            PARSED_REPLIES[reply + b"\n"] = found
        return found

    def _whereabouts(self) -> str:
        """Where a Python bot is stuck: aborted, it prints its stack."""
        with suppress(psutil.Error, ValueError):
            self._stats.send_signal(signal.SIGABRT)
            deadline = monotonic() + 0.3
            while monotonic() < deadline and self._receive(SLICE):
                self._replies = b""
        return self._last_place()

    def _last_place(self) -> str:
        stack = self._output.decode(errors="replace").rpartition("most recent call first")
        found = re.search(rf'File "{re.escape(str(self.folder))}.(.*?)", line (\d+)', stack[2])
        return f" ({found[1]}, line {found[2]})" if found and stack[1] else ""

    def _death(self) -> BotFault:
        status = self.close()
        if status >= 0:
            return BotFault(f"exited with status {status}{self._last_place()}")
        name = signal.strsignal(-status) or "unknown"
        return BotFault(f"crashed: {name} (signal {-status}){self._last_place()}")

    def fault(self, reason: str) -> BotFault:
        self.close()
        return BotFault(reason)

    def close(self) -> int:
        if not self.is_alive:
            return 0
        self.is_alive = False
        try:
            return self._end()
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)

    def _heard(self, output: bytes) -> None:
        self._output += output
        if (extra := len(self._output) - 2 * OUTPUT_KEPT) > 0:
            self._output = self._output[:OUTPUT_KEPT] + self._output[-OUTPUT_KEPT:]
            self._cut += extra

    def take_output(self) -> str:
        """Return what it has printed since this was last called."""
        output = self._output
        gap = f"\n[{self._cut:,} bytes left out]\n".encode() if self._cut else b""
        self._output, self._cut = b"", 0
        text = (output[:OUTPUT_KEPT] + gap + output[OUTPUT_KEPT:]).decode(errors="replace")
        return text.replace(f"{self.folder}/", "").replace("\0", "")
