"""A clean process that forks bots: a few milliseconds each, where starting Python takes dozens.

It has the engine loaded, and never sees a seed, a hand or a bot's code. When its socket closes, for
whatever reason, it kills its bots and removes their files.
"""

import gc
import marshal
import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from bots.isolation import child, confine, shims
from bots.isolation.runtimes import runtime_environment
from bots.isolation.sandbox import Sandbox, bare_environment
from bots.isolation.scratch import remove_tree
from bots.isolation.wire import Frames
from engine.errors import SHORTAGES

assert sys.platform == "linux"


def main() -> None:
    settings = Frames(0).next()
    if settings is None:  # the host has gone already
        return
    children: set[int] = set()
    # What ends the run must leave this process to tidy up.
    for each in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    try:
        sandbox = Sandbox(**settings["sandbox"])
        game = child.warm_up(settings["setup"], sandbox)
        confinement = confine.Confinement(sandbox)
        gc.freeze()  # or each child's first collection would copy every page
        with socket.socket(fileno=settings["socket"]) as line, suppress(ConnectionError):
            line.send(marshal.dumps(confinement.gaps))
            while (received := socket.recv_fds(line, 1 << 16, 3))[0]:
                request = marshal.loads(received[0])
                pipes = received[1]
                if "end" in request:
                    children.remove(request["end"])
                    line.send(marshal.dumps(end(request["end"])))
                    continue
                pid, *failure = fork(request, pipes, confinement, game)
                if pid:
                    children.add(pid)
                line.send(marshal.dumps((pid, *failure)))
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
        for pid in children:
            os.waitpid(pid, 0)
        remove_tree(Path(settings["root"]))
    os._exit(0)


def end(pid: int) -> int:
    """A child is reaped only here, so its id cannot pass to a stranger while the host uses it."""
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def fork(
    request: Any, pipes: list[int], confinement: confine.Confinement, game: Any
) -> tuple[int, str, str]:
    """Return a confined child's id; or else 0, the stage that failed, and the problem."""
    try:
        report, reporting = os.pipe()
        pipes = [*pipes, reporting]
        with open(report, "rb") as failure:  # noqa: PTH123
            pid = os.fork()
            if pid == 0:
                become_bot(request, pipes, confinement, game)
            os.close(pipes.pop())
            stage, _, problem = failure.read().decode().partition(" ")
    except OSError as error:
        return 0, "fork", SHORTAGES.get(error.errno or 0, "processes")
    finally:
        for each in pipes:
            os.close(each)
    if stage:
        end(pid)
        return 0, stage, problem
    return pid, "", ""


def become_bot(
    request: Any, pipes: list[int], confinement: confine.Confinement, game: Any
) -> NoReturn:
    """`pipes` are its three standard streams, and one on which to report a failure."""
    folder = Path(request["folder"])
    scratch = Path(request["scratch"])
    command = request["command"]
    stage = "confine"
    reporting = pipes[3]
    try:
        try:
            for each in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
                signal.signal(each, signal.SIG_DFL)
            for number in range(3):
                os.dup2(pipes[number], number)
            # Nothing that is left open could speak for us, to the zygote or to the host.
            os.closerange(3, reporting)
            os.closerange(reporting + 1, 1 << 16)
            os.chdir(folder)
            os.environ.update(bare_environment(scratch))
            confinement.apply(folder, scratch, Path(command[0]) if command else None)
            if command:
                stage = "exec"
                signal.signal(signal.SIGPIPE, signal.SIG_DFL)
                os.execve(
                    command[0], command, os.environ | runtime_environment(confinement.sandbox)
                )
        except Exception as error:
            os.write(reporting, f"{stage} {getattr(error, 'strerror', None) or error}".encode())
            os._exit(1)
        os.close(reporting)
        shims.install()
        child.serve(game, confinement.sandbox)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
