"""Trains the one model that serves every preset of Open Science, for two to five players.

Run `python -m benchmarks.shared_model` when the game's rules, cards or features change. It takes
over an hour on two cores.
"""

import random
from importlib import import_module
from itertools import product

import numpy as np

from arena import load_game
from bots.ml.learner import Learner
from bots.ml.model import SHIPPED, Model, rules_of, shipped_network, write_model
from bots.ml.network import ONE_THREAD, Network
from bots.ml.shared import narrowed, widened
from engine.open_science.options import PRESETS
from tournaments.runner.workers import WorkerPool
from tournaments.schedule.seeds import derive
from tournaments.training.self_play import against_yardstick, calibrated, practise

SEATS = 2, 3, 4, 5
PASSES = (2000, 0.0), (1800, 0.65)  # lessons, and how far the learning rate has fallen at the start
GAMES = 25  # of one variant at a time
WORKERS = 2


def variant(preset, players, roles="deal"):
    return load_game("open-science", preset=preset, players=players, roles=roles)


def practise_a_mix(shared, seed):
    rng, rows, targets = random.Random(seed), [], []
    for players in (*SEATS, 3):
        game = variant(rng.choice(list(PRESETS)), players, rng.choice(["deal", "deal", "choose"]))
        found = practise(game, narrowed(shared, game.features), rng.getrandbits(50), GAMES)
        rows.append(widened(found[0], game.features))
        targets.append(found[1])
    return np.concatenate(rows), np.concatenate(targets)


def starting_point():
    """The model of `hard` for three players, which ignores all that a shared row adds."""
    game = variant("hard", 3)
    network, (places, rest) = shipped_network(game), game.features.shared_layout()
    first = np.zeros((len(rest), len(network.biases[0])), np.float32)
    first[places] = network.weights[0]
    return Network((first, *network.weights[1:]), network.biases)


def train(pool, start, lessons, slowed):
    learner = Learner(len(start.weights[0]), 1, start)

    def practice(lesson):
        seeds = [derive("shared", int(slowed * 1e6) + lesson, part) for part in range(WORKERS)]
        return [pool.submit(practise_a_mix, learner.latest(), seed) for seed in seeds]

    coming = practice(0)
    for lesson in range(1, lessons + 1):
        rows, targets = zip(*(each.result() for each in coming), strict=True)
        coming = practice(lesson)
        done = slowed + (1 - slowed) * lesson / lessons
        learner.learn(np.concatenate(rows), np.concatenate(targets), done)
        if lesson % 100 == 0:
            game = variant("tense", 3)
            score = against_yardstick(game, narrowed(learner.mean, game.features), 0, 400)
            print(f"Lesson {lesson}: a mean score of {score:.3f} in `tense`", flush=True)
    return learner.mean


def served(shared, preset, players):
    game = variant(preset, players)
    network = calibrated(game, narrowed(shared, game.features), derive("calibration"), 2000)
    return {"rules": rules_of(game), "chances": network.chances}


def main():
    with WorkerPool(WORKERS) as pool, ONE_THREAD:
        shared = starting_point()
        for lessons, slowed in PASSES:
            shared = train(pool, shared, lessons, slowed)
        jobs = [pool.submit(served, shared, *each) for each in product(PRESETS, SEATS)]
        about = {"rules": {}, "serves": [job.result() for job in jobs]}
    network = Network(shared.weights, shared.biases, ((0, 0),))
    write_model(Model(network, about), SHIPPED / "open-science-shared.npz")


if __name__ == "__main__":
    # Workers cannot find the functions of `__main__`.
    import_module(__spec__.name).main()
