"""What every environment shows a learner: a seat's features, and a mask of the legal moves."""

from typing import Any

import numpy as np

from bots.features import features_of
from engine.errors import UsageError
from engine.features import ONE
from engine.game import Game
from engine.view import View


def observe(view: View) -> dict[str, Any]:
    """What the environment shows for a view, so that a policy trained there can be a bot."""
    row = features_of(view.game).row(view.sample(0), view.seat)
    mask = np.zeros(len(view.game.all_moves), np.int8)
    mask[[move.id for move in view.moves]] = 1
    return {"observation": np.frombuffer(row, np.uint8) / np.float32(ONE), "action_mask": mask}


def observation_space(game: Game) -> Any:
    from gymnasium import spaces  # not above, since `observe` must work without it

    return spaces.Box(0, 4, (features_of(game).width,), np.float32)


def mask_space(game: Game) -> Any:
    from gymnasium import spaces

    return spaces.Box(0, 1, (len(game.all_moves),), np.int8)


def check_seat(game: Game, seat: int | None) -> None:
    if seat is not None and not 0 <= seat < game.players:
        raise UsageError(f"There is no seat {seat}: use 0 to {game.players - 1}.")
