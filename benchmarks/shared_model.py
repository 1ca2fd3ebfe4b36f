"""Trains the two models that between them serve Open Science's presets, for two to five players.

Run `python -m benchmarks.shared_model NAME`, with `shared` and then `easy`, when the game's rules,
cards or features change. Together they take nearly two hours on two cores. With `serve`, the
shared model keeps its weights, and is calibrated for any preset that no model serves yet.
"""

import random
import sys
from importlib import import_module
from itertools import product
from typing import NamedTuple

import numpy as np

from arena import load_game
from bots.attachment import Attachment
from bots.ml.learner import Learner
from bots.ml.model import Model, read_model, rules_of, shipped_network, write_model
from bots.ml.network import ONE_THREAD, Network
from bots.ml.shared import narrowed, widened
from engine.open_science.game import OpenScience
from engine.open_science.options import PRESETS
from tournaments.runner.workers import WorkerPool
from tournaments.schedule.seeds import derive
from tournaments.training.self_play import against_yardstick, calibrated, practise

SEATS = 2, 3, 4, 5
GAMES = 25  # of one variant at a time
WORKERS = 2
EASY = "standard", "hard", "classroom"


class Pass(NamedTuple):
    lessons: int
    slowed: float
    """How far the learning rate has fallen at the start."""
    presets: tuple[str, ...] = tuple(PRESETS)
    whims: float = 0.04
    trust: float = 0.75


# Where nearly every game is won, a card or two decides the score. Learning that takes less noise.
PASSES = {
    "shared": [Pass(2000, 0.0), Pass(1800, 0.65)],
    "easy": [Pass(1800, 0.75, ("standard", *EASY), whims=0.015, trust=0.5)],
}


def variant(preset, players, roles="deal"):
    return load_game("open-science", preset=preset, players=players, roles=roles)


def practise_a_mix(shared, seed, plan):
    rng = random.Random(seed)
    rows = []
    targets = []
    for players in (*SEATS, 3):
        game = variant(rng.choice(plan.presets), players, rng.choice(["deal", "deal", "choose"]))
        network = narrowed(shared, game.features)
        found = practise(game, network, rng.getrandbits(50), GAMES, plan.whims, plan.trust)
        rows.append(widened(found[0], game.features))
        targets.append(found[1])
    return np.concatenate(rows), np.concatenate(targets)


def starting_point():
    """The model of `hard` for three players, which ignores all that a shared row adds."""
    game = variant("hard", 3)
    network = shipped_network(game)
    (places, rest) = game.features.shared_layout()
    first = np.zeros((len(rest), len(network.biases[0])), np.float32)
    first[places] = network.weights[0]
    return Network((first, *network.weights[1:]), network.biases)


def train(pool, start, plan):
    lessons = plan.lessons
    slowed = plan.slowed
    learner = Learner(len(start.weights[0]), 1, start)

    def practice(lesson):
        seeds = [derive("shared", int(slowed * 1e6) + lesson, part) for part in range(WORKERS)]
        return [pool.submit(practise_a_mix, learner.latest(), seed, plan) for seed in seeds]

    coming = practice(0)
    for lesson in range(1, lessons + 1):
        rows, targets = zip(*(each.result() for each in coming), strict=True)
        coming = practice(lesson)
        done = slowed + (1 - slowed) * lesson / lessons
        learner.learn(np.concatenate(rows), np.concatenate(targets), done)
        if lesson % 100 == 0:
            game = variant("hard", 4)
            score = against_yardstick(game, narrowed(learner.mean, game.features), 0, 400)
            print(f"Lesson {lesson}: a mean score of {score:.3f} in `hard`", flush=True)
    return learner.mean


def served(shared, preset, players):
    game = variant(preset, players)
    network = calibrated(game, narrowed(shared, game.features), derive("calibration"), 2000)
    return {"rules": rules_of(game), "chances": network.chances}


def serve_new_presets():
    path = OpenScience.parts.data / "models" / "open-science-shared.npz"
    model = read_model(Attachment.read(str(path)))
    unserved = [each for each in product(PRESETS, SEATS) if not shipped_network(variant(*each))]
    serves = [*model.about["serves"], *(served(model.network, *each) for each in unserved)]
    write_model(Model(model.network, model.about | {"serves": serves}), path)


def main(name):
    if name == "serve":
        serve_new_presets()
        return
    with WorkerPool(WORKERS) as pool, ONE_THREAD:
        if name == "easy":
            shared = read_model(
                Attachment.read(str(OpenScience.parts.data / "models" / "open-science-shared.npz"))
            ).network
        else:
            shared = starting_point()
        for plan in PASSES[name]:
            shared = train(pool, shared, plan)
        presets = [each for each in PRESETS if (each in EASY) == (name == "easy")]
        jobs = [pool.submit(served, shared, *each) for each in product(presets, SEATS)]
        about = {"rules": {}, "serves": [job.result() for job in jobs]}
    network = Network(shared.weights, shared.biases, ((0, 0),))
    write_model(
        Model(network, about), OpenScience.parts.data / "models" / f"open-science-{name}.npz"
    )


if __name__ == "__main__":
    # Workers cannot find the functions of `__main__`.
    import_module(__spec__.name).main(sys.argv[1])
