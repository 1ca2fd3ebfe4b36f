"""Starts workers and zygotes by forking a process that has already imported their code.

Starting Python costs more than most tests' games. A forked copy is still a new process, with the
caller's streams, folder and environment, so no test sees what another left. It is for Linux only.
"""

import gc
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import traceback
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from bots.isolation import forked, zygote
from bots.isolation.sandbox import bare_environment, python_running

WORKER = "tournaments.runner.workers"
ZYGOTE = "bots.isolation.zygote"
READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "ARENA_PURE")
"""How the names of variables begin that a running Python would not notice a change in."""
GAMES = ("mmoist", "open-science")


def read_at_start(env):
    return {name: value for name, value in env.items() if name.startswith(READ_AT_START)}


class Copy:
    """As much of `Popen` as the owners of workers and zygotes use."""

    def __init__(self, pid, pidfd, stdin, stdout):
        self.pid = pid
        self.stdin = stdin
        self.stdout = stdout
        self._pidfd = pidfd

    def wait(self, timeout=None):
        poll = select.poll()
        poll.register(self._pidfd, select.POLLIN)
        if not poll.poll(None if timeout is None else timeout * 1000):
            raise subprocess.TimeoutExpired(str(self.pid), timeout)

    def kill(self):
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(self._pidfd, signal.SIGKILL)

    def __del__(self, close=os.close):
        close(self._pidfd)


class Template:
    """Stands in for `Popen`, and asks the template process at the other end of `line` to fork."""

    def __init__(self, line, env):
        self.line = line
        self.env = read_at_start(env)

    def __call__(self, command, **options):
        if read_at_start(options["env"]) != self.env:
            return subprocess.Popen(command, **options)
        return self.fork(command[-1], **options)

    def fork(self, program, env, stdout, cwd=".", pass_fds=(), start_new_session=False, **usual):
        their_input, our_input = os.pipe()
        if stdout == subprocess.PIPE:
            our_output, their_output = os.pipe()
        else:
            our_output = None
            their_output = os.open(os.devnull, os.O_WRONLY)
        request = {
            "program": program,
            "env": dict(env),
            "cwd": str(Path(cwd).absolute()),
            "cores": os.sched_getaffinity(0),
            "numbers": [0, 1, 2, *pass_fds],
            "new_session": start_new_session,
        }
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with ours:
            with theirs:
                files = [theirs.fileno(), their_input, their_output, 2, *pass_fds]
                socket.send_fds(self.line, [marshal.dumps(request)], files)
            os.close(their_input)
            os.close(their_output)
            pid, (pidfd,), *_ = socket.recv_fds(ours, 64, 1)
        return Copy(
            int(pid), pidfd, os.fdopen(our_input, "wb"), our_output and os.fdopen(our_output, "rb")
        )


@contextmanager
def started_template(module, env, zygotes=None):
    """Yield a `Template`. A worker starts zygotes of its own, so it is given theirs."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    lines = [zygotes.line.fileno()] if zygotes else []
    with theirs:
        process = subprocess.Popen(
            [*python_running(__name__), module, *map(str, lines)],
            stdin=theirs,
            env=env,
            pass_fds=lines,
            start_new_session=True,
        )
    try:
        yield Template(ours, env)
    finally:
        ours.shutdown(socket.SHUT_RDWR)
        ours.close()
        process.wait()


@contextmanager
def forking_from_templates():
    """While this lasts, this process's workers and zygotes are forked from templates."""
    worker_env = {**os.environ, "PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED") or "0"}
    with ExitStack() as stack:
        zygotes = stack.enter_context(started_template(ZYGOTE, bare_environment(Path("/"))))
        workers = stack.enter_context(started_template(WORKER, worker_env, zygotes))
        stack.enter_context(patch.object(forked, "Popen", zygotes))
        stack.enter_context(patch(f"{WORKER}.Popen", workers))
        yield


def load_for_zygotes():
    """Load no more than a zygote does: a contest may bar the built-in bots, and limits memory."""
    from bots.isolation.wire import pack_setup
    from engine.catalog import load_game

    for name in GAMES:
        zygote.child.warm_up(pack_setup(load_game(name).setup), zygote.Sandbox())
    zygote.confine.Confinement(zygote.Sandbox())


def load_for_workers(zygotes_line):
    from bots.catalog import BUILT_IN
    from engine.catalog import build_game, load_game
    from tournaments.ratings.luck import luck_of
    from tournaments.referee.referee import play_game

    line = socket.socket(fileno=int(zygotes_line))
    forked.Popen = Template(line, bare_environment(Path("/")))
    import_module(WORKER)
    import_module("tournaments.runner.playing")
    for target in BUILT_IN.values():
        import_module(target.partition(":")[0])
    for name in GAMES:
        game = build_game(load_game(name).setup)
        record = play_game(game, ["heuristic"] * game.players, seed=0)
        luck_of(game, record.seed, record.moves)


def main():
    """Run in a template: fork for each request on standard input, until that ends."""
    if sys.argv[1] == ZYGOTE:
        load_for_zygotes()
    else:
        load_for_workers(sys.argv[2])
    gc.freeze()
    signal.signal(signal.SIGCHLD, reap)
    line = socket.socket(fileno=os.dup(0))
    while (received := socket.recv_fds(line, 1 << 18, 8))[0]:
        request = marshal.loads(received[0])
        files = received[1]
        if os.fork() == 0:
            try:
                line.close()
                become(request, *files)
                exec(request["program"], {})
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(1)
        for each in files:
            os.close(each)


def reap(*signalled):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def become(request, answering, *files):
    """Take on what `Popen` would have given a new process, and tell the owner who this is."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if request["new_session"]:
        os.setsid()
    else:
        os.setpgid(0, 0)
    os.chdir(request["cwd"])
    os.sched_setaffinity(0, request["cores"])
    os.environ.clear()
    os.environ.update(request["env"])
    pidfd = os.pidfd_open(os.getpid())
    with socket.socket(fileno=answering) as owner:
        socket.send_fds(owner, [b"%d" % os.getpid()], [pidfd])
    os.close(pidfd)
    # Only the last may have to move to a number that another of them holds.
    for number, file in zip(request["numbers"], files, strict=True):
        if number != file:
            os.dup2(file, number)
            os.close(file)
