"""What a final costs when its entries use their whole clock, and whether its intervals hold."""

import math
import random
import re
import statistics
import tempfile
from pathlib import Path
from threading import Event
from time import perf_counter

import numpy as np

from arena import Arena
from arena.starters import python_starter
from benchmarks.figures import Figure, at_most
from benchmarks.planted_run import play_to_margin
from tournaments.defaults import CONTEST_MOVE_TIME, CONTEST_RESERVE, FINAL_MARGIN
from tournaments.runner.run import stored_tally
from tournaments.store import Store

# It thinks in one of several ways, and then spends what is left of its time. So a game costs the
# same whatever its players' strengths.
ENTRY = """
import time
from arena import Bot, load_bot

class Entry(Bot):
    def start(self, game, seat):
        self.helper = {helper}
        self.helper.rng = self.rng
        self.helper.start(game, seat)
        self.has_reserve = True

    def act(self, view):
        if len(view.moves) == 1:
            return view.moves[0]
        until = time.process_time() + 0.9 * (view.time_left + self.has_reserve * view.reserve_left)
        self.has_reserve = False
        move = self.helper.act(view)
        while time.process_time() < until:
            pass
        return move
"""
THINKERS = [
    "heuristic",
    "casual:whims=0.05",
    "casual:whims=0.2",
    "mcts:sims=30",
    "mcts:sims=60",
    "mcts:sims=100",
    "mcts:sims=200",
    "ml",
    "champion:sims=10",
    "champion:sims=30",
]
SHRINK = 10  # the real final's clock, so that it takes a quarter of an hour
SPREADS = 150, 300  # in Elo; from the starter to `champion` is about 400


def entries():
    """Return twelve: ten with a built-in bot to think for them, and two with the starter."""
    sources = [ENTRY.format(helper=f"load_bot({spec!r})") for spec in THINKERS]
    starter = python_starter("mmoist").replace("MyBot(Bot)", "Starter")
    starter = starter.replace('    games = ("mmoist",)', "    def start(self, *_): pass")
    for own in starter, starter.replace('"submit",', '"set", "submit",'):
        sources.append(own + ENTRY.format(helper="Starter()"))
    return {f"entry{number}.py": source.encode() for number, source in enumerate(sources)}


def seconds_a_game(folder, reserve):
    """Return the CPU time of a game at a contest's usual move time, by one worker's wall clock."""
    paths = [Path(folder, name) for name in entries()][3:7]
    for path in paths:
        path.write_bytes(entries()[path.name])
    clock = {"move_time": CONTEST_MOVE_TIME, "reserve": reserve}
    with Arena(Path(folder, "cost.db")) as arena:
        began = perf_counter()
        result = arena.run_tournament(paths, deals=1, workers=1, seed=1, **clock)
    assert not any(row.forfeits for row in result.standings)
    return (perf_counter() - began) / result.games


def real_final(folder):
    """Return its seconds, its forecasts of them, its result, and its dispersion."""
    database = Path(folder, "final.db")
    notices = []
    forecasts = []

    def note(progress):
        if progress.seconds_left:
            spent = perf_counter() - began
            forecasts.append((spent, spent + progress.seconds_left))

    with Arena(database) as arena:
        arena.init_contest(move_time=CONTEST_MOVE_TIME / SHRINK, reserve=CONTEST_RESERVE / SHRINK)
        assert {each.status for each in arena.submit(entries()).entries} == {"accepted"}
        play_ladder(arena)
        arena.set_contest(deadline="now")
        began = perf_counter()
        result = arena.play_final(on_progress=note, on_notice=notices.append)
        spent = perf_counter() - began
    assert any(re.search("games to play, which should take", each) for each in notices)
    with Store(database) as store:
        ratings, _ = stored_tally(store, store.tournaments.named("final"), True).ratings()
    return spent, forecasts, result, ratings.dispersion


def play_ladder(arena, games=400):
    """A final follows a ladder, from whose games it is forecast."""
    stop = Event()

    def halt(progress):
        if progress.games >= games:
            stop.set()

    arena.play_ladder(stop=stop, on_progress=halt)


def planted_field(seed, size, spread):
    rng = random.Random(seed)
    return [rng.gauss(0, spread) for _ in range(size)]


def coverage(size, margin, dispersion, runs):
    """Return how often the gap between two bots lies within its 95% interval, at the stop."""
    covered = []
    for seed in range(runs):
        strengths = np.array(planted_field(seed, size, SPREADS[0]))
        ratings, _ = play_to_margin(seed, strengths, margin, dispersion)[0].ratings()
        errors = ratings.elo - strengths
        margins = ratings.comparison_margin
        covered += [
            abs(errors[one] - errors[other]) <= math.hypot(margins[one], margins[other])
            for one in range(size)
            for other in range(one)
        ]
    return statistics.mean(map(float, covered))


def coverages():
    for size, margin, dispersion, runs in [
        (2, 25, 0.15, 1500),
        (5, 25, 0.15, 400),
        (5, 50, 1.0, 400),
        (12, 20, 0.15, 100),
        (60, 20, 0.15, 15),
    ]:
        share = coverage(size, margin, dispersion, runs)
        what = f"Coverage: {size} bots to ±{margin}{', plain' * (dispersion == 1)}"
        yield Figure(what, f"{share:.1%}", "93 to 97%", 0.93 <= share <= 0.97)


def measure():
    yield from coverages()
    with tempfile.TemporaryDirectory() as folder:
        each = seconds_a_game(folder, CONTEST_RESERVE)
        thrifty = seconds_a_game(folder, 0)
        yield Figure("A game between entries that use their clocks", f"{each:.1f} s")
        yield Figure("  and that leave their reserves", f"{thrifty:.1f} s")
        spent, forecasts, result, dispersion = real_final(folder)
    widest = max(row.margin for row in result.standings)
    forfeits = sum(row.forfeits for row in result.standings)
    detail = f"{result.games:,} games, {forfeits} forfeits, dispersion {dispersion:.3f}"
    yield Figure("A real final of 12", f"{spent:.0f} s to ±{widest:.1f}, {detail}")
    yield at_most(
        "  its first forecast is out by",
        abs(spent / forecasts[0][1] - 1),
        0.25,
        "{:.0%}",
        f"({forecasts[0][1]:.0f} s)",
    )
    later = max(abs(spent / total - 1) for at, total in forecasts if at > spent / 4)
    yield Figure("  and after a quarter of it, by at most", f"{later:.0%}")
    for spread in SPREADS:
        fields = [planted_field(seed, 60, spread) for seed in range(5)]
        games = [
            play_to_margin(seed, field, FINAL_MARGIN, dispersion)[0].games
            for seed, field in enumerate(fields)
        ]
        mean = statistics.mean(games)
        what = f"A final of 60, spread by {spread} Elo"
        yield at_most(what, mean * each / 3600, 20, "{:.1f} h", f"({mean:,.0f} games)")
        yield at_most("  if they leave their reserves", mean * thrifty / 3600, 20, "{:.1f} h")
