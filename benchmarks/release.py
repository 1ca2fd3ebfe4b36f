"""This checkout against an install of release 0.1.0: short commands, and a tournament."""

import compileall
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.figures import ARENA, Figure, at_most, median_seconds

ROOT = Path(__file__).parent.parent
COMMIT = "0484430"
READING = [
    "tournament list",
    "tournament show t",
    "leaderboard",
    "bot list",
    "export t",
    "replay 1 --json",
]
PLAYING = "tournament run heuristic casual random --deals 1000 --seed 1"


def released_command():
    """Install the release from git history, with the libraries that it locked, if need be."""
    home = ROOT / ".tools/0.1.0"
    if not (home / ".venv/bin/arena").exists():
        home.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=home, check=True)
        uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
        subprocess.run([uv, "sync", "-q", "--locked", "--no-editable"], cwd=home, check=True)
    return [str(home / ".venv/bin/arena")]


def run(command, line, folder):
    """Each has a database of its own, since the release cannot open one that we have upgraded."""
    env = os.environ | {"ARENA_DB": "ours.db" if command == ARENA else "theirs.db"}
    subprocess.run([*command, *line.split()], cwd=folder, env=env, capture_output=True, check=True)


def compare(release, line, folder, rounds):
    """Return the ratio of the median times, ours to the release's, and the times in words."""
    runs = [partial(run, command, line, folder) for command in (ARENA, release)]
    ours, theirs = median_seconds(runs, rounds)
    return ours / theirs, f"({ours * 1000:.0f} ms against {theirs * 1000:.0f} ms)"


def measure():
    release = released_command()
    for package in ("arena", "bots", "engine", "tournaments"):  # as installing does
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        run(release, "tournament run heuristic casual random --seed 1 --name t", folder)
        shutil.copy(Path(folder, "theirs.db"), Path(folder, "ours.db"))
        run(ARENA, READING[0], folder)
        for line in READING:
            ratio, detail = compare(release, line, folder, rounds=15)
            yield at_most(f"arena {line} / 0.1.0", ratio, 0.75, "{:.2f}x", detail)
        ratio, detail = compare(release, PLAYING, folder, rounds=3)
        yield Figure("A tournament of 6,000 games / 0.1.0", f"{ratio:.2f}x {detail}")
