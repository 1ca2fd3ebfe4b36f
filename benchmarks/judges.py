"""Trains a shipped judge, which values positions for `--adjust-luck`.

Run `python -m benchmarks.judges GAME [PRESET]` when a game's rules, cards or features change. It
takes about twenty-five minutes, and up to 9 GB of memory.
"""

import gc
import sys
from functools import partial
from itertools import chain

import numpy as np

from arena.requests.options import RulesOptions
from bots.heuristic import policy_for
from bots.ml.game_batch import GameBatch
from bots.ml.learner import Learner
from bots.ml.model import Model, rules_of, shipped_network, write_model
from bots.ml.network import ONE_THREAD, Network, as_array
from tournaments.ratings.judge import Positions, after_chances, as_values
from tournaments.schedule.seeds import derive

# For each game: batches kept, then the games in each of `ml` and of `heuristic`, then lessons
PLANS = {"mmoist": (1000, 200, 100, 12_000), "open-science": (500, 40, 260, 7000)}
HIDDEN = (64, 16)
WHIMS = 0.01
TRUST = 0.3
STRETCH = 5  # for a group's scores, which lie too close together to be learned as they are


def learned_games(game, seeds):
    """Yield the positions of games that `ml` plays against or beside itself."""
    batch = GameBatch(game.features, list(map(game.deal, seeds)))
    moves = [[] for _ in seeds]
    batch.explore(WHIMS, seeds[0])
    while batch.ask():
        batch.answer(shipped_network(game)(as_array(batch.rows, game.features)).tolist())
        for number, row in zip(batch.games.cards, batch.taken.cards, strict=True):
            moves[number].append(batch.moves.cards[row])

    def pick(chosen, state):
        return legal[0].id if len(legal := state.moves()) == 1 else next(chosen)

    for seed, own in zip(seeds, moves, strict=True):
        yield from after_chances(game.deal(seed), partial(pick, iter(own)))


def play_batch(game, number):
    _, learned, plain, _ = PLANS[game.name]
    seeds = [derive("judge", number, each) for each in range(learned + plain)]
    rest = (after_chances(game.deal(seed), policy_for(game).pick) for seed in seeds[learned:])
    found = Positions.of(game, chain(learned_games(game, seeds[:learned]), *rest))
    return found._replace(rows=found.rows.copy())


def train(game):
    kept, _, _, lessons = PLANS[game.name]
    batches = [play_batch(game, number) for number in range(kept)]
    rng = np.random.default_rng(1)
    learner = Learner(batches[0].rows.shape[1], 1, None, HIDDEN, not game.is_cooperative)
    centre, stretch = (np.nanmean(batches[0].results), STRETCH) if game.is_cooperative else (0, 1)

    def unstretched(network):
        (*weights, last) = network.weights
        (*biases, bias) = network.biases
        return Network((*weights, last / stretch), (*biases, np.float32(centre) + bias / stretch))

    for lesson in range(lessons):
        batch = batches[rng.integers(kept)]
        done = lesson / lessons
        values = as_values(game, unstretched(learner.mean)(batch.rows))
        # Until its own values are worth anything, it learns from the results.
        targets = (batch.targets(values, max(TRUST, 1 - 5 * done)) - centre) * stretch
        is_on = np.isnan(batch.results)
        learner.learn(batch.rows[is_on], targets[is_on].astype(np.float32), done)
    return unstretched(learner.mean)


if __name__ == "__main__":
    gc.disable()
    game = RulesOptions(game=sys.argv[1], preset=[*sys.argv, None][2]).rated_rules()
    with ONE_THREAD:
        network = train(game)
    # A model's file must have a table of chances, for which a judge has no use.
    model = Model(Network(network.weights, network.biases, ((0, 0),)), {"rules": rules_of(game)})
    write_model(model, game.parts.data / "judges" / f"{'-'.join(sys.argv[1:])}.npz")
