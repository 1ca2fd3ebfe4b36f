"""What entries cost: an isolated move, and large entries against tiny ones."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from arena import load_game
from benchmarks.figures import ARENA, Figure, at_most, median_seconds, on_one_core
from benchmarks.isolation import TRIVIAL
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from bots.player import PlayerFactory
from tournaments.referee.referee import Referee

ENTRIES = 12
MEGABYTES = 19


def seconds_a_move(game, bot, factory, deals):
    began = perf_counter()
    records = [Referee(game, [bot, bot], deal, factory=factory).run() for deal in deals]
    spent = perf_counter() - began
    assert not any(record.forfeit for record in records)
    return spent / sum(len(record.moves) for record in records)


def isolated_move(folder):
    path = Path(folder, "entry.py")
    path.write_text(TRIVIAL.format(number=0))
    game = load_game()
    bot = Loader(None).resolve(str(path))
    with on_one_core(), Hosts(Sandbox()) as hosts:
        factory = PlayerFactory(hosts)
        rounds = [seconds_a_move(game, bot, factory, range(n, n + 20)) for n in range(0, 2000, 20)]
    return Figure("An isolated move", f"{median(rounds) * 1e6:.1f} µs")


def run(line, folder):
    command = [*ARENA, *line.split(), "--db", "arena.db"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)


def write_entries(folder, size):
    for number in range(ENTRIES):
        entry = Path(folder, "in", f"entry{number}")
        entry.mkdir(parents=True)
        (entry / "bot.py").write_text(TRIVIAL.format(number=number))
        (entry / "model.bin").write_bytes(os.urandom(size))
    run("bot submit in --each", folder)


def compare(line, large, tiny, rounds):
    runs = [partial(run, line, folder) for folder in (large, tiny)]
    slow, quick = median_seconds(runs, rounds)
    return slow / quick, f"({slow:.2f} s against {quick:.2f} s)"


def measure():
    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as tiny:
        yield isolated_move(tiny)
        write_entries(large, MEGABYTES << 20)
        write_entries(tiny, 100)
        for deals in (10, 2):
            line = f"tournament run --submitted --deals {deals}"
            ratio, detail = compare(line, large, tiny, rounds=5)
            what = f"{ENTRIES} entries of {MEGABYTES} MB / tiny ones, {deals} deals"
            yield at_most(what, ratio, 1.5, "{:.2f}x", detail)
        ratio, detail = compare("tournament list", large, tiny, rounds=9)
        yield Figure("  and then `tournament list`", f"{ratio:.2f}x {detail}")
