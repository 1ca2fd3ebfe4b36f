"""Teaches a small network to imitate `heuristic` at MMOIST, and saves it beside bot.py as ONNX.

python -m pip install onnx onnxruntime
python examples/onnx/learn.py
arena bot check examples/onnx
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from arena import load_bot, load_game
from arena.environments import observe

GAMES = int(sys.argv[1]) if sys.argv[1:] else 300
UNITS = 64
EPOCHS = 20
BATCH = 64
RATE = 0.1

game = load_game("mmoist")
teachers = [load_bot("heuristic") for _ in range(game.players)]
lessons = []
for deal in range(GAMES):
    state = game.deal(deal)
    for seat, teacher in enumerate(teachers):
        teacher.start(game, seat)
    while not state.is_over:
        view = state.view(state.to_move)
        move = teachers[state.to_move].act(view)
        if len(view.moves) > 1:
            seen = observe(view)
            lessons.append((seen["observation"], seen["action_mask"], move.id))
        state.play(move)
observations, masks, choices = map(np.array, zip(*lessons, strict=True))

rng = np.random.default_rng(0)
first = rng.normal(0, 0.1, (observations.shape[1], UNITS)).astype(np.float32)
second = np.zeros((UNITS, masks.shape[1]), np.float32)
for _ in range(EPOCHS):
    for rows in np.array_split(rng.permutation(len(choices)), 1 + len(choices) // BATCH):
        hidden = np.maximum(observations[rows] @ first, 0)
        liking = np.where(masks[rows], hidden @ second, -np.inf)
        slopes = np.exp(liking - liking.max(axis=1, keepdims=True))
        slopes /= slopes.sum(axis=1, keepdims=True)
        slopes[np.arange(len(rows)), choices[rows]] -= 1  # of the cross-entropy
        slopes *= RATE / len(rows)
        first -= observations[rows].T @ (slopes @ second.T * (hidden > 0))
        second -= hidden.T @ slopes

graph = helper.make_graph(
    [
        helper.make_node("MatMul", ["observation", "first"], ["sums"]),
        helper.make_node("Relu", ["sums"], ["hidden"]),
        helper.make_node("MatMul", ["hidden", "second"], ["liking"]),
    ],
    "policy",
    [helper.make_tensor_value_info("observation", TensorProto.FLOAT, [None, len(first)])],
    [helper.make_tensor_value_info("liking", TensorProto.FLOAT, [None, masks.shape[1]])],
    [numpy_helper.from_array(first, "first"), numpy_helper.from_array(second, "second")],
)
# These versions are old enough for any recent ONNX Runtime to read.
model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
onnx.save(model, Path(__file__).with_name("policy.onnx"))
print(f"Saved policy.onnx, which learned from {len(choices):,} decisions.")
