"""Learns a linear MMOIST policy in the PettingZoo environment, and saves it beside bot.py.

python examples/pettingzoo/learn.py
arena tournament run examples/pettingzoo random
"""

from pathlib import Path

import numpy as np

from arena.environments import env

EPISODES = 150

game = env("mmoist", turn_cap=12)
rng = np.random.default_rng(0)
shape = game.action_space("player_0").n, game.observation_space("player_0")["observation"].shape[0]
weights = np.zeros(shape)

for episode in range(EPISODES):
    game.reset(seed=episode)
    slopes = {agent: np.zeros(shape) for agent in game.agents}
    for agent in game.agent_iter():
        seen, reward, is_over, _, _ = game.last()
        if is_over:
            weights += 0.01 * (reward - 0.5) * slopes[agent]  # REINFORCE
            game.step(None)
            continue
        legal = np.flatnonzero(seen["action_mask"])
        liking = weights[legal] @ seen["observation"]
        chances = np.exp(liking - liking.max())
        chances /= chances.sum()
        action = rng.choice(legal, p=chances)
        slopes[agent][legal] += np.outer((legal == action) - chances, seen["observation"])
        game.step(action)

np.save(Path(__file__).with_name("policy.npy"), weights)
