"""What a stored game costs through the command, beside an earlier commit. It needs Linux.

That commit is built in a temporary folder, unless `ARENA_EARLIER` names one where it is built.
"""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.figures import ARENA, PLAIN, ROOT, Figure, at_least, at_most, on_one_core, seconds
from benchmarks.isolation import TRIVIAL

EARLIER = "8de4868"
FEW_DEALS = 20
ROUNDS = 3
MARGIN_RUNS = 8
SETTING_UP = [
    "bot new ada.py",
    "bot submit ada.py",
    "tournament run heuristic casual --submitted --deals 20 --seed 1 --name class",
    "tournament close class",
    f"tournament run heuristic casual random --deals 2000 --seed 1 --name large {PLAIN}",
]
COMMANDS = [
    "balance",
    "balance --game open-science --preset tense",
    "tune casual --param whims=0:1 --games 2000",
    "sprt ml heuristic --elo1 5 --seed 1",
    "contest feedback class --games 30",
    "report large --out large.html",
    "export large",
]


@contextmanager
def earlier_command():
    with tempfile.TemporaryDirectory() as empty:
        folder = os.environ.get("ARENA_EARLIER", empty)
        if folder == empty:
            files = subprocess.check_output(["git", "archive", EARLIER], cwd=ROOT)
            subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
            uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
            subprocess.run([uv, "sync", "--locked", "--quiet"], cwd=folder, check=True)
        yield [str(Path(folder, ".venv/bin/arena"))]


def timed(arena, *arguments):
    """Return a tournament's seconds on one core, and its result."""
    with tempfile.TemporaryDirectory() as folder, on_one_core():
        command = [*arena, "tournament", "run", *map(str, arguments), "--db", "arena.db", "--json"]
        began = perf_counter()
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return perf_counter() - began, json.loads(done.stdout)


def milliseconds_a_game(commands, deals, *arguments):
    """Return each command's cost for one more game, from its best long run and its best short."""
    times = {(place, size): [] for place in range(len(commands)) for size in (FEW_DEALS, deals)}
    scores = set()
    for _ in range(ROUNDS):
        for place, size in times:
            spent, result = timed(commands[place], *arguments, "--deals", size, "--seed", 1)
            times[place, size].append(spent)
            scores.add((size, *(row["mean_score"] for row in result["standings"])))
    assert len(scores) == 2, "The two commits played different games."
    return [
        1000 * (min(times[place, deals]) - min(times[place, FEW_DEALS])) / (deals - FEW_DEALS) / 2
        for place in range(len(commands))
    ]


def cheaper(what, costs, target):
    before, now = costs
    return at_least(what, before / now, target, "{:.1f}x", f"({now:.2f} ms against {before:.2f})")


def games(commands):
    quickest = milliseconds_a_game(commands, 3000, "heuristic", "casual", PLAIN)
    yield cheaper("heuristic against casual", quickest, 3)
    plain = milliseconds_a_game(commands, 1000, "ml", "heuristic", PLAIN)
    yield cheaper("ml against heuristic", plain, 3)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"entry{number}.py") for number in range(2)]
        for number, path in enumerate(paths):
            path.write_text(TRIVIAL.format(number=number))
        yield cheaper("Two isolated entries", milliseconds_a_game(commands, 600, *paths, PLAIN), 2)
    measured = milliseconds_a_game(commands, 600, "ml", "heuristic", "--adjust-luck")
    yield cheaper("A game's luck", [a - b for a, b in zip(measured, plain, strict=True)], 3)


def built_in_bots(earlier):
    bare, result = timed(earlier)
    widest = max(row["margin"] for row in result["standings"] if row["bot"] != "random")
    yield Figure("The bare command before", f"{bare:.0f} s, to ±{widest:.0f}")
    runs = [timed(ARENA, "--margin", 25) for _ in range(MARGIN_RUNS)]
    times = sorted(spent for spent, _ in runs)
    mean = statistics.mean(times)
    detail = f"({mean:.0f} s, from {times[0]:.0f} to {times[-1]:.0f})"
    yield at_most("--margin 25 / the bare command before", mean / bare, 0.2, "{:.2f}x", detail)
    rows = [row for _, result in runs for row in result["standings"] if row["bot"] != "random"]
    yield at_most("  its widest interval", max(row["margin"] for row in rows), 25, "±{:.1f}")


def other_commands(earlier):
    def seconds_in(folder, arena, line):
        command = [*arena, *line.split()]
        env = os.environ | {"ARENA_DB": str(Path(folder, "arena.db"))}
        run = partial(subprocess.run, command, cwd=folder, env=env, capture_output=True, check=True)
        return seconds(run)

    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new, on_one_core():
        for line in SETTING_UP + COMMANDS:
            before = seconds_in(old, earlier, line)
            now = seconds_in(new, ARENA, line)
            if line in COMMANDS:
                yield Figure(line, f"{before / now:.1f}x ({now:.1f} s against {before:.1f})")


def measure():
    with earlier_command() as earlier:
        yield from games([earlier, ARENA])
        yield from built_in_bots(earlier)
        yield from other_commands(earlier)
