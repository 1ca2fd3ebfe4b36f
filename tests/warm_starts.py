"""Starts commands, workers and zygotes by forking a template that has imported their code.

Starting Python costs more than most tests' games. A forked copy is still a new process, with the
caller's streams, folder and environment, so no test sees what another left. It is for Linux only.
"""

import gc
import inspect
import marshal
import os
import pkgutil
import runpy
import select
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from bots.isolation import forked, zygote
from bots.isolation.sandbox import bare_environment, python_running
from engine.catalog import build_game, load_game

USERS = {
    "command": "tests.command.Popen",
    "worker": "tournaments.runner.workers.Popen",
    "zygote": "bots.isolation.forked.Popen",
}
READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "ARENA_PURE")
"""How the names of variables begin that a running Python would not notice a change in."""
GAMES = ("mmoist", "open-science")
ZYGOTE_ENV = bare_environment(Path("/"))


def read_at_start(env):
    return {name: value for name, value in env.items() if name.startswith(READ_AT_START)}


class Copy(subprocess.Popen):
    """A process that a template has forked. The template reports its exit status."""

    def __init__(self, line, command, **options):
        self._line = line
        self._waiting = threading.Lock()
        super().__init__(command, **options)

    def _execute_child(self, *arguments):
        given = inspect.signature(super()._execute_child).bind(*arguments).arguments
        streams = [given["p2cread"], given["c2pwrite"], given["errwrite"]]
        files = [number if each == -1 else each for number, each in enumerate(streams)]
        request = {
            "command": given["args"],
            "env": dict(given["env"]),
            "cwd": str(Path(given["cwd"] or ".").absolute()),
            "cores": os.sched_getaffinity(0),
            "numbers": [0, 1, 2, *given["pass_fds"]],
            "new_session": given["start_new_session"],
        }
        self._reports, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            files = [theirs.fileno(), *files, *given["pass_fds"]]
            socket.send_fds(self._line, [marshal.dumps(request)], files)
        ends = "p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite"
        self._close_pipe_fds(*(given[each] for each in ends))
        self.pid = int(self._reports.recv(64))

    def wait(self, timeout=None):
        if self._waiting.acquire(timeout=-1 if timeout is None else max(0, timeout)):
            try:
                self._await_report(timeout)
            finally:
                self._waiting.release()
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def _await_report(self, timeout):
        if self.returncode is None:
            reports = select.poll()
            reports.register(self._reports, select.POLLIN)
            if reports.poll(None if timeout is None else max(0, timeout) * 1000):
                with self._reports:  # which is empty at our exit, when the template has gone
                    self.returncode = int(self._reports.recv(64) or 0)

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def __del__(self):
        with suppress(AttributeError):  # it never started
            self._reports.close()


def start(line, template_env, command, **options):
    """Stand in for `Popen`. `line()` gives a template's socket."""
    if "preexec_fn" in options or read_at_start(options["env"]) != read_at_start(template_env):
        return subprocess.Popen(command, **options)
    return Copy(line(), command, **options)


class Template:
    """Its process starts when it is first needed. Workers start zygotes, so they get `zygotes`."""

    def __init__(self, kind, env, zygotes=None):
        self.popen = partial(start, self.line, env)
        self._command = [*python_running(__name__), kind]
        self._env = env
        self._zygotes = zygotes
        self._process = None
        self._starting = threading.Lock()

    def line(self):
        with self._starting:
            if self._process is None:
                self._line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
                shared = [self._zygotes.line().fileno()] if self._zygotes else []
                with theirs:
                    self._process = subprocess.Popen(
                        [*self._command, *map(str, shared)],
                        stdin=theirs,
                        stdout=subprocess.DEVNULL,
                        cwd="/",
                        env=self._env,
                        pass_fds=shared,
                        start_new_session=True,
                    )
            return self._line

    def close(self):
        if self._process:
            self._line.shutdown(socket.SHUT_RDWR)
            self._line.close()
            self._process.wait()


@contextmanager
def forking_from_templates():
    """A command's own workers start cold, since tests look for them among its children."""
    from unittest.mock import patch  # which would bring asyncio into every bot's process

    zygotes = Template("zygote", ZYGOTE_ENV)
    templates = {
        "zygote": zygotes,
        "worker": Template("worker", {"PYTHONHASHSEED": "0", **os.environ}, zygotes),
        "command": Template("command", {**os.environ, "PYTHONIOENCODING": "utf-8"}),
    }
    with ExitStack() as stack:
        for kind, template in templates.items():
            stack.enter_context(closing(template))
            stack.enter_context(patch(USERS[kind], template.popen))
        yield


# The rest runs in a template.


def import_all(*packages):
    for name in packages:
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            import_module(module.name)


def load_zygote():
    """Load no more than a zygote does: a contest may bar the built-in bots, and limits memory."""
    from bots.isolation.wire import pack_setup

    for name in GAMES:
        zygote.child.warm_up(pack_setup(load_game(name).setup), zygote.Sandbox())
    zygote.confine.Confinement(zygote.Sandbox())


def load_worker(zygotes_line):
    from bots.catalog import BUILT_IN
    from tournaments.ratings.luck import luck_of
    from tournaments.referee.referee import play_game

    line = socket.socket(fileno=int(zygotes_line))
    forked.Popen = partial(start, lambda: line, ZYGOTE_ENV)
    import_all("tournaments.runner", "arena.service.contest")  # the site's checks and ladder
    for target in BUILT_IN.values():
        import_module(target.partition(":")[0])
    for name in GAMES:
        game = build_game(load_game(name).setup)
        record = play_game(game, ["heuristic"] * game.players, seed=0)
        luck_of(game, record.seed, record.moves)


def load_command():
    import_all("arena.web", "arena.service.tournaments", "arena.terminal.tournaments")
    import_module("alembic.command")
    import_module("arena.cli").parser()


def main():
    kind, *arguments = sys.argv[1:]
    gc.disable()
    {"command": load_command, "worker": load_worker, "zygote": load_zygote}[kind](*arguments)
    build_game.cache_clear()  # or a test's own copy of a shipped deck would pass for the original
    gc.freeze()
    gc.enable()
    command = fork_on_request()
    if kind == "command":
        open_streams()
        sys.argv[:] = command[command.index("arena") :]
        runpy.run_module("arena", run_name="__main__")
    else:
        exec(command[-1], {})


def fork_on_request():
    """Fork for each request on standard input, until that ends. A copy returns its command."""
    line = socket.socket(fileno=os.dup(0))
    children = {}  # the process id and the owner's socket, by pidfd
    while True:
        ready, _, _ = select.select([line, *children], [], [])
        for pidfd in children.keys() & ready:
            pid, owner = children.pop(pidfd)
            with suppress(OSError):
                os.write(owner, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            os.close(pidfd)
            os.close(owner)
        if line not in ready:
            continue
        message, files, *_ = socket.recv_fds(line, 1 << 18, 8)
        if not message:
            os._exit(0)
        owner, *files = files
        pid = os.fork()
        if pid == 0:
            line.close()
            for pidfd, (_, other) in children.items():
                os.close(pidfd)
                os.close(other)
            return become(marshal.loads(message), owner, files)
        children[os.pidfd_open(pid)] = pid, owner
        for each in files:
            os.close(each)


def become(request, owner, files):
    """Take on what `Popen` would have given a new process, and tell the owner who this is."""
    if request["new_session"]:
        os.setsid()
    else:
        os.setpgid(0, 0)
    os.chdir(request["cwd"])
    os.sched_setaffinity(0, request["cores"])
    os.environ.clear()
    os.environ.update(request["env"])
    os.write(owner, b"%d" % os.getpid())
    os.close(owner)
    # Only the last may have to move to a number that another of them holds.
    for number, file in zip(request["numbers"], files, strict=True):
        if number != file:
            os.dup2(file, number)
            os.close(file)
    return request["command"]


def open_streams():
    """The template's own streams were opened on other kinds of file."""
    sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
