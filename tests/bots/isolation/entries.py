"""Entries that misbehave, or that are ordinary, and a way to play one in isolation."""

import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import replace

import pytest

from arena import load_game
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from tests.command import bot_source
from tournaments.referee.referee import Referee

IS_CONFINED = sys.platform == "linux" and not os.environ.get("ARENA_SPAWN")
confined = pytest.mark.skipif(not IS_CONFINED, reason="only Linux's fork server confines bots")
IMPORTS = "import ctypes, mmap, os, shutil, sys, tempfile, threading, time"
MOVE = "\nreturn view.moves[0]"
ONCE = "if hasattr(self, 'is_done'): return view.moves[0]\nself.is_done = True\n"
# The host's pipe is the second that the process opened.
RAW = "os.write(4, {})" + MOVE
IN_SCRATCH = "os.chdir(tempfile.gettempdir())\n"

# Each with a part of the reason that it must be given. An `act` begins on line 6.
ROGUES = {
    "loops": ("while True: pass", "over 0.3 s of CPU (loops.py, line 6), having used 0."),
    "exits": ("sys.exit(3)", "raised SystemExit: 3 (exits.py, line 6)"),
    "vanishes": ("os._exit(7)", "exited with status 7"),
    "crashes": ("ctypes.string_at(0)", "crashed: Segmentation fault (signal 11) (crashes.py, line"),
    "asks": ("input()", "raised EOFError"),
    "nothing": ("return None", "illegal move: None is not a move"),
    "huge": ("return 'x' * 10**7", "illegal move"),
    "floods": (RAW.format("b'x' * 10**6"), "reply longer than 256 KB"),
    "babbles": (RAW.format(r"b'\xff{[\n'"), "malformed reply"),
    "nests": (RAW.format(r"b'[' * 50000 + b'\n'"), "malformed reply"),
    "burrows": (RAW.format(r"""b'{"a":' * 900 + b'1' + b'}' * 900 + b'\n'"""), "nested deeper"),
    "assigns": ("view.table.me.impact = 30", "FrozenInstanceError"),
    "blank-lines": (r"while True: os.write(4, b'\n' * 100)", "ran out of time: over 0.3 s"),
    "chatters": ("while True: print('thinking')", "ran out of time: over 0.3 s"),
    "threads": (
        "threading.stack_size(1 << 16)\n"
        "for _ in range(2000): threading.Thread(target=time.sleep, args=[99]).start()" + MOVE,
        "threads, and the limit is 256",
    ),
    "digs": (
        IN_SCRATCH + "for _ in range(1100): os.mkdir('c'); os.chdir('c')\nraise KeyError('rare')",
        "raised KeyError: 'rare' (digs.py, line 8)",
    ),
}


def rogue(arena, name, act, top=""):
    return arena.write(f"{name}.py", IMPORTS + top + "\n" + bot_source(act))


def program(arena, name, command, files, build=None):
    """Write an entry in another language, and return its folder."""
    for file, text in files.items():
        arena.write(f"{name}/{file}", text)
    folder = arena.write(f"{name}/bot.toml", f"command = {command!r}").parent
    for needed in filter(None, [command, build]):
        if "/" not in needed.split()[0] and not shutil.which(needed.split()[0]):
            pytest.skip(f"needs {needed.split()[0]}")
    if build:
        subprocess.run(build.split(), cwd=folder, check=True)
    return folder


def c_program(arena, name, before_replying):
    source = f"""
        #include <pthread.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <sys/mman.h>
        #include <unistd.h>
        char line[1 << 20];
        int main(void) {{
            for (int turn = 0; fgets(line, sizeof line, stdin); turn++) {{
                {textwrap.indent(before_replying, " " * 16)}
                char *move = strstr(line, "\\"moves\\": [\\"");
                if (move) printf("{{\\"move\\": \\"%s\\"}}\\n", strtok(move + 11, "\\""));
                else puts("{{\\"ready\\": true}}");
                fflush(stdout);
            }}
        }}
    """
    return program(arena, name, "./bot", {"bot.c": source}, build="cc bot.c -o bot")


class Bench:
    """Plays short games against `random`. It keeps its hosts, which are slow to start."""

    def __init__(self):
        self.game = load_game("mmoist", turn_cap=3)
        self.hosts = {}

    def play(self, path, move_time=5, rival=None, seed=1, reserve=0, **limits):
        key = Sandbox(**limits), os.environ.get("ARENA_SPAWN")
        hosts = self.hosts.setdefault(key, Hosts(key[0]))
        draft = Loader().find(parse_spec(str(path)))
        table = [replace(draft, identity=str(path)), rival or Loader().resolve("random")]
        factory = PlayerFactory(hosts)
        clock = TimeControl(move_time, reserve)
        return Referee(self.game, table, seed, clock=clock, factory=factory).run()

    def reason(self, path, **options):
        forfeit = self.play(path, **options).forfeit
        return forfeit.reason if forfeit else "no forfeit"

    def close(self):
        for hosts in self.hosts.values():
            hosts.close()
