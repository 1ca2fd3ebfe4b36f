"""What it costs to keep each bot in a process of its own. All on the wall clock."""

import io
import logging
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from subprocess import PIPE

import psutil

from arena import load_game
from benchmarks.figures import PLAIN, Figure, at_most, on_one_core, seconds, tournament_command
from bots.isolation.host import MOST_IDLE, Host
from bots.isolation.hosts import Hosts
from bots.isolation.remote import IsolatedBot
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from bots.player import PlayerFactory
from tournaments.referee.referee import Referee
from tournaments.runner.workers import core_count

TRIVIAL = """
from arena import Bot

class Entry{number}(Bot):
    def act(self, view):
        return self.rng.choice(view.moves)
"""
ECHO = "import os\nwhile os.read(0, 4096): os.write(1, b'move')"
ENTRIES = 60
seeds = count()


def kaggles_overhead():
    """Seconds for each move of two in-process agents that do nothing, at its simplest game."""
    logging.disable()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        from kaggle_environments import make

        game = make("rps", configuration={"episodeSteps": 100})
    return seconds(lambda: game.run([lambda *_: 0, lambda *_: 1])) / (2 * (len(game.steps) - 1))


def bare_pipe(trips=5000):
    """Seconds for a 600-byte message to reach an idle child, and its reply to return."""
    with subprocess.Popen([sys.executable, "-c", ECHO], stdin=PIPE, stdout=PIPE) as child:

        def talk():
            for _ in range(trips):
                os.write(child.stdin.fileno(), bytes(600))
                os.read(child.stdout.fileno(), 256)

        talk()
        return seconds(talk) / trips


def our_overhead(game, bot, factory):
    """Seconds for each move of two isolated bots: the referee, the engine and the pipe together."""
    records = []

    def play():
        for _ in range(10):
            records.append(Referee(game, [bot, bot], next(seeds), factory=factory).run())

    spent = seconds(play)
    assert not any(record.forfeit for record in records)
    return spent / sum(len(record.moves) for record in records)


def per_move(game, bot):
    with on_one_core(), Hosts(Sandbox()) as hosts:
        factory = PlayerFactory(hosts)
        rounds = [
            (our_overhead(game, bot, factory), kaggles_overhead(), bare_pipe()) for _ in range(7)
        ]
    ours, theirs, bare = map(min, zip(*rounds, strict=True))
    detail = f"({ours * 1e6:.0f} µs against {theirs * 1e6:.0f} µs)"
    yield at_most("An isolated move / kaggle's in-process", ours / theirs, 1 / 3, "{:.2f}x", detail)
    yield Figure("  and / a bare pipe", f"{ours / bare:.1f}x (against {bare * 1e6:.1f} µs)")


def starting(game, bot):
    hosts = []
    first = seconds(lambda: hosts.append(Host(game, Sandbox())))
    rounds = []
    for _ in range(15):
        isolated = IsolatedBot(hosts[0], bot, next(seeds), 0)
        start = seconds(lambda isolated=isolated: isolated.start(game, 0))
        isolated.dismiss()
        rounds.append(
            (start, seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True)))
        )
    hosts[0].close()
    ours, bare = map(min, zip(*rounds, strict=True))
    detail = f"({ours * 1000:.1f} ms against {bare * 1000:.1f} ms)"
    yield at_most("Starting an isolated bot / a bare Python", ours / bare, 5, "{:.2f}x", detail)
    yield Figure("  and once for each worker, its fork server", f"{first * 1000:.0f} ms")


def contest(paths, isolation):
    """Its seconds, and the most processes alive at once."""
    with tempfile.TemporaryDirectory() as folder:
        terms = "--deals", 10, "--isolation", isolation, PLAIN
        command = tournament_command(folder, *paths, *terms)
        began = time.perf_counter()
        most = 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, len(process.children(recursive=True)))
                process.wait(3)
        assert process.returncode == 0
        return time.perf_counter() - began, most


def measure():
    game = load_game()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"entry{number}.py") for number in range(ENTRIES)]
        for number, path in enumerate(paths):
            path.write_text(TRIVIAL.format(number=number))
        with Hosts(Sandbox()) as hosts:
            bot = Loader(hosts).resolve(str(paths[0]), game)
        yield from per_move(game, bot)
        yield from starting(game, bot)
        # The short run swings most, and a slow one would flatter the ratio.
        before, (apart, most), after = (contest(paths, way) for way in ("none", "process", "none"))
    together = min(before[0], after[0])
    detail = f"({apart:.0f} s against {together:.0f} s)"
    yield at_most("60 entries, isolated / in-process", apart / together, 5, "{:.2f}x", detail)
    yield at_most("  most processes alive", most, core_count() * (MOST_IDLE + 4) + 2, "{}")
