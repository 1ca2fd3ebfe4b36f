"""Enters the policy that learn.py saved. Give a tournament the folder, so that both go in."""

from pathlib import Path

import numpy as np

from arena import Bot, Move, View
from arena.environments import observe

WEIGHTS = np.load(Path(__file__).with_name("policy.npy"))


class Learned(Bot):
    games = ("mmoist",)

    def act(self, view: View) -> Move:
        liking = WEIGHTS @ observe(view)["observation"]
        return max(view.moves, key=lambda move: liking[move.id])
