"""Our `mcts` through the OpenSpiel plug-in, beside OpenSpiel's own searches on the same games."""

from functools import partial

import numpy as np
from open_spiel.python.algorithms import mcts

from arena import load_bot, load_game
from benchmarks.figures import Figure, at_least, best_rates

GAMES = ("connect_four", "othello")
SIMS = 500


def search_with(spec, view):
    """Return the simulations that a bot's note says it made."""
    bot = load_bot(f"{spec}:sims={SIMS}")

    def work():
        bot.act(view)
        return int(bot.note.split()[0])

    return work


def in_python(game):
    rng = np.random.RandomState(1)
    bot = mcts.MCTSBot(game.spiel, 2, SIMS, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    return partial(simulations_of, bot, game.spiel.new_initial_state())


def simulations_of(bot, state):
    return bot.mcts_search(state).explore_count


def measure():
    for name in GAMES:
        game = load_game(f"openspiel:{name}")
        view = game.deal(0).view(0)
        rates = best_rates(
            {
                "our mcts": search_with("mcts", view),
                "OpenSpiel's in Python": in_python(game),
                "OpenSpiel's in C++": search_with("openspiel-mcts", view),
            }
        )
        for who, rate in rates.items():
            yield Figure(f"{name}: {who}", f"{rate:,.0f} simulations a second")
        ratio = rates["our mcts"] / rates["OpenSpiel's in Python"]
        what = f"{name}: ours over OpenSpiel's in Python"
        if name == "connect_four":
            yield at_least(what, ratio, 3, "{:.1f}x")
        else:  # where nearly all the time goes on OpenSpiel's own rules
            yield Figure(what, f"{ratio:.1f}x")
