"""Whether `arena tune` finds a gain that is there, and claims none that is not."""

import tempfile
from pathlib import Path
from statistics import fmean

from arena import Arena
from benchmarks.figures import Figure, at_least, at_most
from benchmarks.strength import SPARRING

BOT = str(SPARRING / "planted.py")
RANGES = {"x": (0, 1), "y": (-5, 5), "idle": (0, 1)}
NEAR = 0.15  # of each range
SEARCHES = 10
BLIND_SEARCHES = 60


def runs(count, **options):
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "arena.db")) as arena:
        return [arena.tune(BOT, seed=seed, isolation="none", **options) for seed in range(count)]


def measure():
    found = runs(SEARCHES, param=RANGES, games=6000)
    misses = [max(abs(each.best["x"] - 0.7), abs(each.best["y"] + 2) / 10) for each in found]
    hits = sum(miss <= NEAR and each.is_gain for miss, each in zip(misses, found, strict=True))
    detail = f"of {SEARCHES} (the furthest was {max(misses):.0%} of a range away)"
    yield at_least("A planted optimum is found in 6,000 games", hits, 9, "{}", detail)
    gain = fmean(each.gain for each in found)
    margin = fmean(each.margin for each in found)
    yield Figure("  the mean gain, and its mean interval", f"{gain:.1%} ±{margin:.1%}")
    last = sum(min(each.importance, key=each.importance.get) == "idle" for each in found)
    yield Figure("  the idle option matters least", f"{last} of {SEARCHES}")
    found = runs(BLIND_SEARCHES, param={"idle": (0, 1)}, games=400)
    claims = sum(each.is_gain for each in found)
    detail = f"({claims} of {BLIND_SEARCHES})"
    yield at_most(
        "A gain is claimed for an idle option", claims / len(found), 0.05, "{:.1%}", detail
    )
