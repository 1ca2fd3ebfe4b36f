"""What a bot pays to read a view, beside release 0.1.0; and a learner's steps a second."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from arena.environments import batched_env, env
from benchmarks.figures import Figure, at_least, best_rates
from benchmarks.release import released_command

# Run by each install's own Python. It prints the CPU seconds for one view, at their best.
COSTS = """
import json, time
from arena import load_game, play_game

def best(work, states):
    began = time.process_time()
    for state in states:
        work(state.view(state.to_move))
    return (time.process_time() - began) / len(states)

costs = {}
for name in "mmoist", "open-science":
    game = load_game(name)
    records = [play_game(game, ["heuristic"] * game.players, seed) for seed in range(8)]
    states = [record.replay(n) for record in records for n in range(len(record.moves))]
    for what, work in ("table", lambda view: view.table), ("JSON", lambda view: view.to_json()):
        costs[f"{name}: a view with its {what}"] = min(best(work, states) for _ in range(3))
print(json.dumps(costs))
"""
SIZE = 256
STEPS = 300


def view_costs():
    pythons = sys.executable, Path(released_command()[0]).with_name("python")
    homes = str(Path(__file__).parents[1]), ""
    rounds = [], []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(3):
            for python, home, found in zip(pythons, homes, rounds, strict=True):
                variables = os.environ | {"PYTHONPATH": home}
                printed = subprocess.check_output([python, "-c", COSTS], cwd=folder, env=variables)
                found.append(json.loads(printed))
    for what in rounds[0][0]:
        ours, theirs = (min(each[what] for each in found) for found in rounds)
        detail = f"({ours * 1e6:.1f} against {theirs * 1e6:.1f} microseconds)"
        yield at_least(what, theirs / ours, 8 if "JSON" in what else 3, "{:.1f}x", detail)


def in_turns(name):
    """Random actions are chosen beforehand, so that only the environment is timed."""
    game, actions, rng = env(name), [], np.random.default_rng(1)
    game.reset(seed=1)
    for _ in game.agent_iter():
        seen, _, is_over, _, _ = game.last()
        actions.append(None if is_over else int(rng.choice(np.flatnonzero(seen["action_mask"]))))
        game.step(actions[-1])

    def work():
        game.reset(seed=1)
        for action in actions:
            game.last()
            game.step(action)
        return len(actions) - actions.count(None)

    return work


def batched(name, against):
    """Counts only the learner's moves: not its rivals', nor the steps that deal afresh."""
    games, actions, rng = batched_env(name, SIZE, against), [], np.random.default_rng(1)
    info, steps = games.reset(seed=1)[1], 0
    for _ in range(STEPS):
        actions.append(
            (info["action_mask"] * rng.uniform(1, 2, info["action_mask"].shape)).argmax(1)
        )
        _, _, ends, _, info = games.step(actions[-1])
        steps += SIZE - int(ends.sum())

    def work():
        games.reset(seed=1)
        for each in actions:
            games.step(each)
        return steps

    return work


def measure():
    yield from view_costs()
    for name in "mmoist", "open-science":
        works = {against: batched(name, against) for against in ("self", "heuristic")}
        rates = best_rates(works | {"turns": in_turns(name)})
        # As in PettingZoo's, the learner makes every move.
        detail = f"({rates['self']:,.0f} against {rates['turns']:,.0f} steps/s)"
        ratio = rates["self"] / rates["turns"]
        yield at_least(f"{name}: batched / PettingZoo", ratio, 30, "{:.1f}x", detail)
        yield Figure("  with `heuristic` in the other seats", f"{rates['heuristic']:,.0f} steps/s")
