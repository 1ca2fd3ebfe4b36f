"""Bots' processes on Linux: forked from a zygote, and confined."""

import marshal
import os
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import Popen
from typing import Any

from bots.isolation.causes import reason_for_unrunnable
from bots.isolation.process import Process
from bots.isolation.routine import Pipes
from bots.isolation.sandbox import Sandbox, bare_environment, python_running
from bots.isolation.usage import Usage, has_running_thread, linux_usage, read_proc
from bots.isolation.wire import READY, frame
from engine.errors import BotFault, MachineError

assert sys.platform == "linux"


class Zygote:
    """Starts the zygote process, and asks it to fork and to end bots."""

    def __init__(self, root: Path, settings: dict[str, Any], sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = Popen(
                python_running("bots.isolation.zygote"),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd=root,
                env=bare_environment(root),
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # away from the terminal, and from signals to our group
            )
            assert self._process.stdin is not None
            with suppress(BrokenPipeError), self._process.stdin as pipe:
                pipe.write(frame({**settings, "socket": theirs.fileno(), "root": str(root)}))
        self.gaps: list[str] = self.ask(None)

    def ask(self, request: Any, pipes: tuple[int, ...] = ()) -> Any:
        with self._lock, suppress(ConnectionError):
            if request is not None:
                socket.send_fds(self._socket, [marshal.dumps(request)], pipes)
            if answer := self._socket.recv(1 << 16):
                return marshal.loads(answer)
        raise MachineError("The process that starts bots has died. No game was lost to it.")

    def launch(self, folder: Path, scratch: Path, command: list[str]) -> Process:
        request = {"folder": str(folder), "scratch": str(scratch), "command": command}
        with ExitStack() as theirs, ExitStack() as ours:
            their_ends = []
            our_ends = []
            for is_input in (True, False, False):  # requests, replies and output
                reading, writing = os.pipe()
                their_ends.append(reading if is_input else writing)
                our_ends.append(writing if is_input else reading)
                theirs.callback(os.close, their_ends[-1])
                ours.callback(os.close, our_ends[-1])
            pid, stage, problem = self.ask(request, tuple(their_ends))
            if stage == "fork":
                raise MachineError.short_of(problem)
            if stage == "confine":
                raise MachineError(f"A bot's process could not be confined ({problem}).")
            if stage == "exec":
                raise BotFault(reason_for_unrunnable(problem))
            process = Forked(self, pid, folder, scratch, our_ends, is_python=not command)
            ours.pop_all()
        return process

    def close(self) -> None:
        with self._lock:
            self._socket.close()
        self._process.wait()


class Forked(Process):
    pipes: Pipes

    def __init__(
        self,
        zygote: Zygote,
        pid: int,
        folder: Path,
        scratch: Path,
        pipes: list[int],
        is_python: bool,
    ) -> None:
        super().__init__(pid, folder, scratch, zygote.sandbox, is_python)
        self._zygote = zygote
        self._all_pipes = pipes
        request_pipe, self._reply_pipe, self._output_pipe = pipes
        self._cpu_clock = (~pid << 3) | 2  # what clock_getcpuclockid(pid) gives
        self._poll = select.poll()
        self.pipes = Pipes(request_pipe, self._reply_pipe, self._poll.poll)
        for pipe in pipes:
            os.set_blocking(pipe, False)
        for pipe in pipes[1:]:
            self._poll.register(pipe, select.POLLIN)

    def ask(self, message: bytes) -> dict[str, Any]:
        # A game's start and its finish usually have one answer, promptly and alone.
        self._send(message)
        if not (self.unparsed or self.pipes.unsent):
            self.unparsed = self.pipes.read_promptly()
            if self.unparsed == READY and not self._poll.poll(0):
                self.unparsed = b""
                self._charge()
                return {}
        return self.await_reply()

    def _send(self, message: bytes) -> None:
        self.pipes.send(message)

    def _unread(self) -> int:
        return len(self.pipes.unsent)

    def _receive(self, seconds: float) -> bool:
        if self.pipes.unsent:
            self._send(b"")
        is_open = True
        for pipe, _ in self._poll.poll(1 if self.pipes.unsent else seconds * 1000):
            data = os.read(pipe, 1 << 16)
            if pipe == self._reply_pipe:
                self.unparsed += data
                is_open = bool(data)
            elif data:
                self.output.add(data)
            else:
                self._poll.unregister(pipe)
        return is_open

    def _receive_output(self) -> None:
        with suppress(BlockingIOError):
            self.output.add(os.read(self._output_pipe, 1 << 16))

    def _cpu(self) -> float:
        try:
            return time.clock_gettime(self._cpu_clock)
        except OSError:
            return self._charged

    def _is_asleep(self, cpu_used: float) -> bool:
        return not has_running_thread(self.pid)

    def _usage(self, is_thorough: bool) -> Usage:
        return linux_usage(self.pid, self.scratch, is_thorough)

    def peak_memory(self) -> int:
        limited = b"VmPeak" if self.is_python else b"VmData"  # what its resource limit counts
        status = read_proc(f"/proc/{self.pid}/status")
        sizes = re.findall(rb"(?m)^(?:VmHWM|%b):\s*(\d+)" % limited, status)
        return max([self.memory, *(int(size) << 10 for size in sizes)])

    def pause(self) -> None:
        self.is_paused = True
        os.kill(self.pid, signal.SIGSTOP)

    def resume(self) -> None:
        self.is_paused = False
        os.kill(self.pid, signal.SIGCONT)

    def _end(self) -> int:
        try:
            status: int = self._zygote.ask({"end": self.pid})
            self._receive_output()
            return status
        finally:
            for pipe in self._all_pipes:
                os.close(pipe)
