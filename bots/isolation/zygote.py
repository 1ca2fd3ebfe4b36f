"""A clean process that forks bots: a few milliseconds each, where starting Python takes dozens.

It has the engine loaded, and never sees a seed, a hand or a bot's code. When its socket closes, for
whatever reason, it kills its bots and removes their files.
"""

import gc
import marshal
import os
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from bots.isolation import child
from bots.isolation.confine import Confinement
from bots.isolation.sandbox import Sandbox, bare_environment
from bots.isolation.wire import read_frame


def main() -> None:
    settings = read_frame(sys.stdin.buffer)
    children: set[int] = set()
    # What ends the run must leave this process to tidy up.
    for each in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    try:
        sandbox = Sandbox(**settings["sandbox"])
        game = child.warm_up(settings["setup"], sandbox)
        confinement = Confinement(sandbox)
        gc.freeze()  # or each child's first collection would copy every page
        with socket.socket(fileno=settings["socket"]) as line, suppress(ConnectionError):
            line.send(marshal.dumps(confinement.gaps))
            while (received := socket.recv_fds(line, 1 << 16, 3))[0]:
                request, pipes = marshal.loads(received[0]), received[1]
                if "end" in request:
                    children.remove(request["end"])
                    line.send(marshal.dumps(end(request["end"])))
                    continue
                pid, failure = fork(request, pipes, confinement, game)
                children.add(pid)
                line.send(marshal.dumps((pid, failure)))
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
        for pid in children:
            os.waitpid(pid, 0)
        shutil.rmtree(settings["root"], ignore_errors=True)
    os._exit(0)


def end(pid: int) -> int:
    """A child is reaped only here, so its id cannot pass to a stranger while the host uses it."""
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def fork(request: Any, pipes: list[int], confinement: Confinement, game: Any) -> tuple[int, str]:
    """A confined child's id, and our reason if it could not be confined."""
    report, reporting = os.pipe()
    pid = os.fork()
    if pid == 0:
        become_bot(request, pipes, reporting, confinement, game)
    for each in (*pipes, reporting):
        os.close(each)
    with open(report, "rb") as failure:  # noqa: PTH123
        return pid, failure.read().decode()


def become_bot(
    request: Any, pipes: list[int], reporting: int, confinement: Confinement, game: Any
) -> NoReturn:
    folder, scratch, command = Path(request["folder"]), Path(request["scratch"]), request["command"]
    try:
        try:
            for each in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
                signal.signal(each, signal.SIG_DFL)
            for number, pipe in enumerate(pipes):
                os.dup2(pipe, number)
            os.chdir(folder)
            os.environ.update(bare_environment(scratch))
            confinement.apply(folder, scratch, Path(command[0]) if command else None)
        except Exception as error:
            os.write(reporting, f"{type(error).__name__}: {error}".encode())
            os._exit(1)
        # From here on, nothing can speak for us: not to the zygote, and not to the host.
        os.closerange(3, 1 << 16)
        if command:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execv(command[0], command)
        child.serve(game, confinement.sandbox)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
