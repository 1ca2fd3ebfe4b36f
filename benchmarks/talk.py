"""What partners gain by talking, and what talk costs."""

import tempfile
from pathlib import Path

from arena import Arena, load_game, play_game
from benchmarks.figures import ROOT, Figure, at_least, best_rates

DEALS = 2000


def gain():
    bots = [ROOT / "examples/sharer.py", "heuristic"]
    terms = {"game": "open-science", "preset": "steady", "seed": 1, "deals": DEALS}
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "db")) as arena:
        arena.run_tournament(bots, name="silent", adjust_luck=False, **terms)
        arena.run_tournament(bots, name="talking", adjust_luck=False, set={"talk": "on"}, **terms)
        sharer, _ = arena.compare("silent", "talking").bots
    for what, change in ("score", sharer.score), ("group wins", sharer.group_wins):
        detail = f"({change.first:.3f} to {change.second:.3f}, +/- {change.margin:.3f})"
        least = change.difference - change.margin
        yield at_least(f"sharer's gain in {what}, at least", least, 0, "{:.3f}", detail)


def games_of(talk):
    game = load_game("open-science", talk=talk)
    deals = iter(range(10**9))
    return lambda: bool(play_game(game, ["heuristic"] * 3, next(deals)))


def measure():
    yield from gain()
    rates = best_rates({talk: games_of(talk) for talk in ("off", "on")})
    measured = f"{1000 / rates['on']:.1f} ms, and {1000 / rates['off']:.1f} ms without"
    yield Figure("a game of three heuristics that talk", measured)
