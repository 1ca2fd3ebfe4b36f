"""One bot's process: its pipes, its clock and its limits."""

import signal
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

import psutil

from bots.isolation import machine
from bots.isolation.causes import reason_for_death, with_memory_used
from bots.isolation.clock import SLICE, Clock
from bots.isolation.output import Output
from bots.isolation.routine import Pipes
from bots.isolation.sandbox import Sandbox
from bots.isolation.scratch import remove_tree
from bots.isolation.usage import Usage, excess
from bots.isolation.wire import parse_reply
from engine.errors import ArenaError, BotFault, MachineError

LONGEST_REPLY = 256 * 1024  # room for a prompt whose every letter is escaped
MOST_UNREAD = 4 << 20  # bytes of our messages
STACK_SECONDS = 0.3  # for an aborted process to print its stack
THOROUGH_SECONDS = 0.02  # of its CPU, after which an inspection is thorough
GLANCE_SECONDS = 0.003  # of its CPU, in which it can have gone hardly past a limit
KILLED = -9


class Process(ABC):
    """One thread talks to it. Meanwhile the watchdog's thread may call `police`."""

    def __init__(
        self, pid: int, folder: Path, scratch: Path, sandbox: Sandbox, is_python: bool
    ) -> None:
        self.pid = pid
        self.scratch = scratch
        self.sandbox = sandbox
        self.is_python = is_python
        self.deals: set[int] = set()
        """Those that it has seen, and must never see again."""
        self.is_alive = True
        self.is_paused = False
        self.memory = 0
        """In bytes, when last looked at."""
        self.clock = Clock()
        self.output = Output(folder)
        self.act_at = ""
        """Where its `act` is, for a move that was late but is no longer under way."""
        self._charged = 0.0  # its CPU time at its last reply
        self._policed = 0.0  # at the watchdog's last look
        self._inspected = 0.0  # and at its last thorough inspection
        self._glanced = -inf  # and when a game last ended with any inspection
        self._is_awaited = False
        self._breach: str | None = None
        self.unparsed = b""
        """What has been read of its replies."""
        self.pipes: Pipes | None = None
        """Where the system lets us use them without threads."""
        self._stats = psutil.Process(pid)
        self._kills_before = machine.kills_for_memory()
        self._ending = threading.RLock()  # so that the watchdog never meets an id that is reused

    @abstractmethod
    def _send(self, message: bytes) -> None:
        """Send a message, without ever blocking."""

    @abstractmethod
    def _unread(self) -> int:
        """Return how many bytes are waiting for room in its pipe."""

    @abstractmethod
    def _receive(self, seconds: float) -> bool:
        """Wait briefly, and collect replies and output. False once no reply can come."""

    @abstractmethod
    def _receive_output(self) -> None:
        """Collect what it has printed, without waiting for more."""

    @abstractmethod
    def _end(self) -> int:
        """Kill it if it lives, and return its exit status."""

    @abstractmethod
    def _cpu(self) -> float:
        """Return the CPU seconds that it has ever used."""

    @abstractmethod
    def _is_asleep(self, cpu_used: float) -> bool:
        """Return whether it wants no processor, having used so much since the last look."""

    @abstractmethod
    def _usage(self, is_thorough: bool) -> Usage: ...

    @abstractmethod
    def pause(self) -> None:
        """Suspend it between games, so that it takes no time from those who are playing."""

    @abstractmethod
    def resume(self) -> None: ...

    # Asking

    def ask(self, message: bytes) -> dict[str, Any]:
        """Return its reply within the limits on `clock`, or raise `BotFault`."""
        self._send(message)
        return self.await_reply()

    def await_reply(self) -> dict[str, Any]:
        """Do the same for a message that has been sent already."""
        if self._unread() > MOST_UNREAD:
            raise self.fault("does not read the messages that it is sent")
        self._is_awaited = True
        clock = self.clock
        looked = monotonic() - clock.unwatched
        is_open = True
        while True:
            # The clock comes first, so that no stream of output can put it off.
            if (now := monotonic()) - looked >= SLICE:
                self._look_at_clock(min(now - looked, 2 * SLICE))  # longer, and we were suspended
                looked = now
            reply, is_whole, rest = self.unparsed.lstrip().partition(b"\n")
            if len(reply) > LONGEST_REPLY:
                raise self.fault(f"sent a reply longer than {LONGEST_REPLY >> 10} KB")
            if is_whole:
                break
            if not is_open:
                raise self._death()
            self.unparsed = reply
            is_open = self._receive(looked + SLICE - now)
        self.unparsed = rest
        clock.unwatched = now - looked
        self._receive_output()
        self._charge()
        self._is_awaited = False
        return self._parse(reply)

    def _look_at_clock(self, wall: float) -> None:
        clock = self.clock
        cpu = self._cpu()
        used = cpu - self._charged
        self._charged = cpu
        clock.spent += used
        clock.add(wall, idle=max(0.0, wall - used) if self._is_asleep(used) else 0.0)
        if clock.overrun():
            self._abort()
            raise self.fault(str(clock.overrun(self.output.place)))

    def _charge(self) -> None:
        cpu = self._cpu()
        used = cpu - self._charged
        self._charged = cpu
        self.charge(used)

    def charge(self, seconds: float) -> None:
        """Take CPU time, its own or ours on its behalf, off its clock. Raise if that runs out."""
        clock = self.clock
        clock.spent += seconds
        if clock.spent > clock.cpu_limit:
            place = "" if clock.is_starting else self.act_at
            raise self.fault(str(clock.overrun(place)))

    def charge_if_in_time(self) -> float | None:
        """Return the CPU time since the last reading. If a move may not take so long, leave it."""
        cpu = self._cpu()
        used = cpu - self._charged
        if self.clock.allowed and used > self.clock.allowed.move_time:
            return None
        self._charged = cpu
        return used

    def _abort(self) -> None:
        """Abort a Python bot, which makes it print its stack."""
        if self.is_python:
            with suppress(psutil.Error, ValueError):
                self._stats.send_signal(signal.SIGABRT)
                deadline = monotonic() + STACK_SECONDS
                while monotonic() < deadline and self._receive(SLICE):
                    self.unparsed = b""
            self._receive_output()

    def _parse(self, reply: bytes) -> dict[str, Any]:
        try:
            return parse_reply(reply)
        except BotFault as fault:
            raise self.fault(str(fault)) from None

    # Its other limits

    def police(self) -> None:
        """Kill it if it has passed a limit. Whoever next asks it anything learns why."""
        with self._ending:
            if not self.is_alive or self._breach or (cpu := self._cpu()) == self._policed:
                return
            self._policed = cpu
            # A bot that spins during its rival's turn would starve the rival of the processor.
            # What it uses between two answers counts towards the second.
            used = cpu - self._charged
            allowed = self.clock.allowed
            if not self._is_awaited and allowed and used > allowed.longest_move:
                self._breach = allowed.overrun(used, " between moves")
            if self._breach or self._inspect(cpu - self._inspected > THOROUGH_SECONDS):
                with suppress(psutil.Error):
                    self._stats.kill()

    def _inspect(self, is_thorough: bool) -> str | None:
        if is_thorough:
            self._inspected = self._cpu()
        usage = self._usage(is_thorough)
        self.memory = usage.memory
        self._breach = self._breach or excess(usage, self.scratch, self.sandbox)
        return self._breach

    def check_limits(self) -> None:
        """Raise if it has passed a limit, or if the disk that it plays on is full."""
        with self._ending:
            if self._charged - self._glanced > GLANCE_SECONDS:
                self._glanced = self._charged
                self._inspect(self._charged - self._inspected > THOROUGH_SECONDS)
        if self._breach:
            raise self.fault(self._breach)
        if machine.free_disk(self.scratch) < machine.FULL_DISK:
            raise MachineError.short_of("disk space")

    def peak_memory(self) -> int:
        """In bytes, by the measure that its limit is kept by."""
        return self.memory

    # Ending

    def fault(self, reason: str) -> ArenaError:
        """End it. Return a `BotFault`, or a `MachineError` if the machine may be to blame."""
        reason = with_memory_used(reason, self.peak_memory())
        _, free = self._close_after_failure()
        return self._blame(reason, free)

    def _death(self) -> ArenaError:
        status, free = self._close_after_failure()
        was_killed = status == KILLED and not self._breach
        if was_killed and machine.kills_for_memory() > self._kills_before:
            return MachineError.short_of("memory")
        output = self.output
        reason = reason_for_death(status, output.place, output.last_words, self.sandbox)
        return self._blame(with_memory_used(reason, self.memory), free)

    def _close_after_failure(self) -> tuple[int, int]:
        """Return its exit status, and the bytes that were free on its disk."""
        with self._ending:
            if not self.is_alive:
                raise MachineError("A bot's process was closed in the middle of its game.")
            free = machine.free_disk(self.scratch)
            self._inspect(is_thorough=True)
            return self.close(), free

    def _blame(self, reason: str, free: int) -> ArenaError:
        if self._breach:
            return BotFault(self._breach)
        if resource := machine.shortage(free, f"{reason} {self.output.last_words}"):
            return MachineError.short_of(resource)
        return BotFault(reason)

    def close(self) -> int:
        with self._ending:
            if not self.is_alive:
                return 0
            self.is_alive = False
            try:
                return self._end()
            finally:
                remove_tree(self.scratch)
