"""What a bot pays to read a view, and a learner's steps a second."""

from functools import partial

import numpy as np

from arena import load_game, play_game
from arena.environments import batched_env, env
from benchmarks.figures import Figure, at_least, best_rates

READINGS = {"with its table": lambda view: view.table, "as JSON": lambda view: view.to_json()}
SIZE = 256
STEPS = 300


def read_views(read, states):
    for state in states:
        read(state.view(state.to_move))
    return len(states)


def view_costs(name):
    game = load_game(name)
    records = [play_game(game, ["heuristic"] * game.players, seed) for seed in range(8)]
    states = [record.replay(n) for record in records for n in range(len(record.moves))]
    works = {how: partial(read_views, read, states) for how, read in READINGS.items()}
    for how, rate in best_rates(works, rounds=9).items():
        yield Figure(f"{name}: a view {how}", f"{1e6 / rate:.1f} µs")


def in_turns(name):
    """Random actions are chosen beforehand, so that only the environment is timed."""
    game = env(name)
    actions = []
    rng = np.random.default_rng(1)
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
    games = batched_env(name, SIZE, against)
    actions = []
    rng = np.random.default_rng(1)
    info = games.reset(seed=1)[1]
    steps = 0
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
    for name in "mmoist", "open-science":
        yield from view_costs(name)
        works = {against: batched(name, against) for against in ("self", "heuristic")}
        rates = best_rates(works | {"turns": in_turns(name)})
        # As in PettingZoo's, the learner makes every move.
        detail = f"({rates['self']:,.0f} against {rates['turns']:,.0f} steps/s)"
        ratio = rates["self"] / rates["turns"]
        yield at_least(f"{name}: batched / PettingZoo", ratio, 30, "{:.1f}x", detail)
        yield Figure("  with `heuristic` in the other seats", f"{rates['heuristic']:,.0f} steps/s")
