"""What taking luck out of scores gains, and what it costs."""

import shlex
import subprocess
from time import perf_counter, process_time

from arena import evaluate, load_game, play_game
from benchmarks.figures import ROOT, Figure, at_least, at_most, run_tournament
from tournaments.ratings.luck import luck_of

# The bot, whom it plays against or beside, the deals, the rules, and any target for the gain
MATCHES = [
    ("ml", "heuristic", 3000, {}, 5),
    ("heuristic", "casual", 2000, {}, None),
    ("mcts", "heuristic", 400, {}, None),
    ("champion", "ml", 400, {}, None),
    ("heuristic", "casual", 2000, {"preset": "expansion"}, None),
    ("heuristic", "heuristic", 4000, {"game": "open-science"}, 3),
    ("ml", "ml", 2000, {"game": "open-science"}, None),
    ("heuristic", "heuristic", 2000, {"game": "open-science", "preset": "hard"}, None),
    ("heuristic", "heuristic", 2000, {"game": "open-science", "preset": "tense"}, None),
]


def gains():
    for bot, against, deals, rules, target in MATCHES:
        found = evaluate(bot, against, deals=deals, seed="luck", adjust_luck=True, **rules)
        gain = (found.margin / found.adjusted_margin) ** 2
        what = " ".join([f"Variance cut: {bot}, {against}", *rules.values()])
        detail = f"({found.score:.3f} plain, {found.adjusted_score:.3f} adjusted)"
        if target:
            yield at_least(what, gain, target, "{:.1f}x", detail)
        else:
            yield Figure(what, f"{gain:.1f}x {detail}")


def milliseconds(name, bots, games=300):
    game = load_game(name)
    records = [play_game(game, bots, seed) for seed in range(games)]
    luck_of(game, 0, ())  # which loads the judge
    began = process_time()
    for record in records:
        luck_of(game, record.seed, record.moves)
    return 1000 * (process_time() - began) / games


def make_tournament(rounds=3):
    """Runs the Makefile's own command."""
    recipe = subprocess.check_output(["make", "-n", "tournament"], cwd=ROOT, text=True)
    options = shlex.split(recipe.split(" arena tournament run ")[1])
    began = perf_counter()
    rows = [row for _ in range(rounds) for row in run_tournament(*options)["standings"]]
    yield Figure("make tournament", f"{(perf_counter() - began) / rounds:.1f} s")
    margins = [row["margin"] for row in rows if row["bot"] != "random"]
    yield at_most("  its widest good interval", max(margins), 35, "±{:.0f}", f"(of {len(margins)})")


def measure():
    yield at_most(
        "Luck of a game: mmoist", milliseconds("mmoist", ["ml", "heuristic"]), 10, "{:.1f} ms"
    )
    yield Figure(
        "Luck of a game: open-science", f"{milliseconds('open-science', ['heuristic'] * 3):.1f} ms"
    )
    yield from gains()
    yield from make_tournament()
