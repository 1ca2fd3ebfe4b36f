"""What entries cost: an isolated move against release 0.1.0's, and large entries against tiny."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import ARENA, Figure, at_most, median_seconds
from benchmarks.isolation import TRIVIAL
from benchmarks.release import released_command, run

ENTRIES = 12
MEGABYTES = 19
# Run by each install's own Python, on one core, as a worker and its bots are. For each line that it
# reads, it plays 20 games and prints the seconds for a move.
TIMING = """
import os, sys, time
from arena import load_game
from bots.isolation.host import Host
from bots.isolation.remote import IsolatedBot
from bots.isolation.sandbox import Sandbox
try:
    from bots.loading.loader import Loader
    from tournaments.referee.referee import Referee
except ImportError:  # where the release has them
    from bots.loader import Loader
    from tournaments.referee import Referee

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
game, bot = load_game(), Loader(None).resolve(sys.argv[1])
host = Host(game, Sandbox())
for line in sys.stdin:
    began, moves = time.perf_counter(), 0
    for deal in range(20 * int(line), 20 * int(line) + 20):
        table = [IsolatedBot(host, bot, deal, seat) for seat in (0, 1)]
        record = Referee(game, table, deal).run()
        assert record.forfeit is None
        moves += len(record.moves)
    print((time.perf_counter() - began) / moves, flush=True)
host.close()
"""


def isolated_move(folder):
    """The two installs take turns to play the same games, so that they share the noise."""
    path = Path(folder, "entry.py")
    path.write_text(TRIVIAL.format(number=0))
    pythons = sys.executable, Path(released_command()[0]).with_name("python")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": folder}
    timers = [subprocess.Popen([python, "-c", TIMING, path], **pipes) for python in pythons]

    def ask(timer, number):
        print(number, file=timer.stdin, flush=True)
        return float(timer.stdout.readline())

    rounds = [[ask(timer, number) for timer in timers] for number in range(101)][1:]
    for timer in timers:
        timer.communicate()
    ours, theirs = map(median, zip(*rounds, strict=True))
    ratio = median(mine / other for mine, other in rounds)
    detail = f"({ours * 1e6:.1f} µs against {theirs * 1e6:.1f} µs)"
    return at_most("An isolated move / 0.1.0", ratio, 1.1, "{:.2f}x", detail)


def write_entries(folder, size):
    for number in range(ENTRIES):
        entry = Path(folder, "in", f"entry{number}")
        entry.mkdir(parents=True)
        (entry / "bot.py").write_text(TRIVIAL.format(number=number))
        (entry / "model.bin").write_bytes(os.urandom(size))
    run(ARENA, "bot submit in --each", folder)


def compare(line, large, tiny, rounds):
    runs = [partial(run, ARENA, line, folder) for folder in (large, tiny)]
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
