"""The real command: its start, its use of two cores, and its memory."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial

import psutil

from benchmarks.figures import (
    ARENA,
    PLAIN,
    at_least,
    at_most,
    run_tournament,
    seconds,
    tournament_command,
)


def start_up():
    commands = [[*ARENA, "--help"], [sys.executable, "-c", "import typer, rich.console"]]
    times = [
        [seconds(lambda c=c: subprocess.run(c, capture_output=True, check=True)) for c in commands]
        for _ in range(15)
    ]
    ours, floor = map(min, zip(*times, strict=True))
    detail = f"({ours * 1000:.0f} ms against {floor * 1000:.0f} ms)"
    return at_most("arena --help / importing typer and rich", ours / floor, 2, "{:.2f}x", detail)


def scaling():
    """A round robin of the default length, and a longer one. Start-up is timed too."""
    for deals in (50, 150):
        run = partial(
            run_tournament,
            "random",
            "heuristic",
            "mcts",
            "--seed",
            1,
            "--deals",
            deals,
            "--workers",
        )
        one = seconds(partial(run, 1))
        two = seconds(partial(run, 2))
        what = f"Two workers / one, {deals} deals"
        detail = f"({one:.1f} s to {two:.1f} s)"
        yield at_least(what, one / two, 1.7, "{:.2f}x", detail)


def peak_megabytes(games):
    with tempfile.TemporaryDirectory() as folder:
        command = tournament_command(folder, "heuristic", "random", "--deals", games // 2, PLAIN)
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        assert process.returncode == 0
    return peak / 2**20


def memory():
    few = peak_megabytes(10_000)
    many = peak_megabytes(100_000)
    detail = f"({few:.0f} MB to {many:.0f} MB)"
    return at_most("Runner's memory, 100,000 games / 10,000", many / few, 1.1, "{:.2f}x", detail)


def measure():
    yield start_up()
    yield from scaling()
    yield memory()
