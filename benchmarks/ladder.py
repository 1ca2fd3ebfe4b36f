"""How strong the learned bots and the searches are, on deals not used to train or tune them."""

import math
import subprocess
import tempfile
import tracemalloc
from pathlib import Path

from arena import load_bot, load_game
from benchmarks.figures import ARENA, at_least, at_most, seconds
from benchmarks.strength import SPARRING, duel, groups


def group(bot, deals, target):
    rows = groups(bot, "random", "--preset", "hard", "--deals", deals)
    wins = rows[bot]["group_wins"]
    z = 1.96
    # Wilson's interval, which holds near 100%.
    margin = z * math.sqrt(wins * (1 - wins) / deals + z**2 / (4 * deals**2)) / (1 + z**2 / deals)
    detail = f"(±{margin:.1%}, {deals:,} games)"
    return at_least(f"Open Science hard: {bot}", wins, target, "{:.1%}", detail)


def searched_views(game, bot):
    """The positions of one game at which a bot searches."""
    state = game.deal(1)
    adviser = load_bot("ml")
    while not state.is_over:
        view = state.view(state.to_move)
        bot.note = None
        bot.act(view)
        if bot.note and not bot.note.startswith("0 "):
            yield view
        state.play(adviser.act(view))


def clocks():
    for name in ("mmoist", "open-science"):
        for kind in ("mcts", "champion"):
            views = list(searched_views(load_game(name), load_bot(f"{kind}:sims=8")))[::3]
            bot = load_bot(f"{kind}:ms=50")
            spent = [seconds(lambda view=view, bot=bot: bot.act(view)) / 0.05 for view in views]
            detail = f"({50 * min(spent):.1f} to {50 * max(spent):.1f} ms)"
            worst = max(abs(each - 1) for each in spent)
            yield at_most(f"{kind}:ms=50 at {name}, worst miss", worst, 0.1, "{:.0%}", detail)


def memory():
    for kind, budgets in ("mcts", (200_000, 800_000)), ("champion", (2_000, 20_000)):
        view = next(searched_views(load_game(), load_bot(f"{kind}:sims=8")))
        peaks = []
        for sims in budgets:
            tracemalloc.start()
            load_bot(f"{kind}:sims={sims}").act(view)
            peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
            tracemalloc.stop()
        detail = f"({peaks[0]:.1f} MB at {budgets[0]:,})"
        yield at_most(f"{kind}'s memory at {budgets[1]:,} sims", peaks[1], 64, "{:.1f} MB", detail)


def from_nothing():
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.npz")
        command = [*ARENA, "train", "--minutes", "2", "--seed", "1", "--out", model]
        subprocess.run(command, capture_output=True, check=True)
        yield duel(f"two-minutes=ml:model={model}", "random", 500, 0.95)
        yield duel(f"two-minutes=ml:model={model}", "heuristic", 1000, None)


def measure():
    yield duel("ml", "heuristic", 2500, 0.55)
    yield group("ml", 1000, 0.85)
    yield from clocks()
    yield from memory()
    yield duel("mcts", "mcts:sims=30", 550, 0.56)
    yield duel("champion:ms=5", "mcts:ms=5", 500, 0.56)
    yield duel("champion:sims=50", f"{SPARRING / 'ismcts.py'}:sims=50", 350, 0.60)
    # The peer plays almost at random on so few, so it also gets ten times as many.
    yield duel("champion:sims=50", f"{SPARRING / 'ismcts.py'}:sims=500", 75, None)
    yield duel("champion:ms=50", "heuristic", 340, 0.74, "--adjust-luck")
    yield group("champion:ms=50", 160, 0.96)
    yield from from_nothing()
