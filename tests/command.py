"""Runs the `arena` command in a folder of its own: in this process, or in a new one."""

import io
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import ExitStack, chdir, closing, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from subprocess import Popen
from unittest.mock import patch

import psutil
import psycopg

from arena import cli

ROOT = Path(__file__).parent.parent
CLASSROOM = "classroom.test"
COMMAND = [sys.executable, "-P", "-m", "arena"]
SEEDED = ("tournament run", "match", "sprt", "bot check", "bot submit", "balance", "train", "play")


class CommandLine:
    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "arena.db"
        self.started = []
        self.commands_run = 0
        self.uses_secret_seeds = False

    def seed_for(self, args):
        """A test that leaves out --seed would otherwise pass or fail by chance."""
        words = " ".join(map(str, args)) + " "
        has_own = {"--seed", "--config", "--resume", "--help"} & set(map(str, args))
        if (
            self.uses_secret_seeds
            or has_own
            or not words.startswith(tuple(f"{c} " for c in SEEDED))
        ):
            return []
        return ["--seed", f"a seed that nobody would guess {self.commands_run}"]

    def start(self, *args, env=None, **popen):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        popen = pipes | popen
        process = Popen(
            [*COMMAND, *map(str, args), *self.seed_for(args)],
            cwd=self.folder,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
            encoding="utf-8",
            start_new_session=True,
            **popen,
        )
        self.started.append(process)
        self.commands_run += 1
        return process

    def stop_all(self):
        for process in self.started:
            process.kill()
            process.wait()

    def __call__(self, *args, status=0, env=None, typed="", spawn=False):
        """Run a command to its end. Give `spawn` only where a process of its own is the point."""
        run = self.run_spawned if spawn else self.run_here
        returned, out, err = run(args, env, typed)
        assert returned == status, err
        assert "Traceback" not in err
        assert "went wrong inside" not in err
        return subprocess.CompletedProcess(args, status, out, err)

    def run_spawned(self, args, env, typed):
        process = self.start(*args, env=env, stdin=subprocess.PIPE)
        out, err = process.communicate(typed, timeout=240)
        return process.returncode, out, err

    def run_here(self, args, env, typed):
        words = [*map(str, args), *self.seed_for(args)]
        self.commands_run += 1
        with ExitStack() as stack:
            stack.enter_context(chdir(self.folder))
            stack.enter_context(patch.dict(os.environ, env or {}))
            stack.enter_context(patch.object(sys, "stdin", io.StringIO(typed)))
            out = stack.enter_context(captured(1, redirect_stdout))
            err = stack.enter_context(captured(2, redirect_stderr))
            return cli.run(words), out(), err()

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def run(self, *args, **options):
        return self.json("tournament", "run", *args, **options)

    def refuses(self, *args, status=2):
        """The error of a call that must fail, with nothing on standard output."""
        done = self(*args, status=status)
        assert done.stdout == ""
        return done.stderr

    def export(self, name, *args):
        lines = self("export", name, "--format", "jsonl", *args).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def bot(self, name, act="return view.moves[0]"):
        return self.write(name, bot_source(act))

    @property
    def is_sqlite(self):
        return isinstance(self.db, Path)

    def sql(self, statement):
        connect = sqlite3.connect if self.is_sqlite else psycopg.connect
        with closing(connect(self.db)) as connection, connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def stored_games(self):
        try:
            is_made = not self.is_sqlite or self.db.exists()
            return self.sql("SELECT count(*) FROM game")[0][0] if is_made else 0
        except (sqlite3.OperationalError, psycopg.errors.UndefinedTable):
            return 0


@contextmanager
def captured(descriptor, redirect):
    """Catch what this process and its children write to a stream. Yields a function to read it."""
    with tempfile.TemporaryFile("a+b") as file:
        original = os.dup(descriptor)
        os.dup2(file.fileno(), descriptor)
        # Never closed, since a library may keep it to log to.
        stream = open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115

        def read():
            stream.flush()
            file.seek(0)
            return file.read().decode().replace("\r\n", "\n")

        try:
            with redirect(stream):
                yield read
        finally:
            stream.flush()
            os.dup2(original, descriptor)
            os.close(original)


def bot_source(act):
    """A bot whose `act` begins on line 5."""
    head = "from arena import Bot\n\nclass Mine(Bot):\n    def act(self, view):\n"
    return head + textwrap.indent(textwrap.dedent(act), " " * 8) + "\n"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
