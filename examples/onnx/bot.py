"""Plays by the network that learn.py saved. Hand in the folder, so that both go in."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # a sandbox does this too

import numpy as np
import onnxruntime

from arena import Bot, Move, View
from arena.environments import observe

# The clock counts every thread's time, and ONNX Runtime's idle threads spin. A sandbox
# asks for one thread too, but only recent releases heed that.
OPTIONS = onnxruntime.SessionOptions()
OPTIONS.intra_op_num_threads = 1
OPTIONS.inter_op_num_threads = 1
# Loading it here, and not in `act`, takes from the time to start instead of a move's.
NETWORK = onnxruntime.InferenceSession(
    Path(__file__).with_name("policy.onnx"), OPTIONS, providers=["CPUExecutionProvider"]
)


class Onnx(Bot):
    games = ("mmoist",)

    def act(self, view: View) -> Move:
        seen = observe(view)["observation"][np.newaxis]
        (liking,) = NETWORK.run(["liking"], {"observation": seen})[0]
        return max(view.moves, key=lambda move: liking[move.id])
