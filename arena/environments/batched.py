"""Many games at once as a Gymnasium vector environment, stepped in compiled code."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from arena.environments.observations import check_seat, observation_space
from bots.catalog import plain_player
from bots.ml.model import features_of
from bots.ml.network import as_array
from engine.catalog import load_game
from engine.errors import UsageError, quote
from engine.features import ONE
from engine.game import Game
from engine.state import NOBODY
from tournaments.defaults import DEFAULT_GAME

if TYPE_CHECKING:
    from bots.ml.lockstep import Lockstep

MOST_GAMES = 100_000
Array = NDArray[Any]


def batched_env(
    game: str = DEFAULT_GAME,
    size: int = 256,
    against: str | None = None,
    seat: int | None = None,
    **options: Any,
) -> "BatchedEnv":
    """`against` is "heuristic", "random", or "self" for every seat. The rest is as in `gym_env`."""
    return BatchedEnv(load_game(game, **options), size, against, seat)


class BatchedEnv(VectorEnv[Array, Array, Array]):
    """A game that has ended is dealt afresh at the next step, which ignores its action."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, game: Game, size: int, against: str | None, seat: int | None) -> None:
        # Not at the top, since a contest that bars the heuristic lets a bot import `observe`.
        from bots.heuristic import policy_for
        from bots.ml.lockstep import EVERY_SEAT

        check_seat(game, seat)
        if against == "self" and seat is not None:
            raise UsageError("Against self, you play every seat. Leave `seat` out.")
        against = against or plain_player(game)
        if against not in ("random", "self", plain_player(game)):
            raise UsageError(
                f"A batch faces heuristic, random or self. For {quote(against)}, use gym_env."
            )
        if not 1 <= size <= MOST_GAMES:
            raise UsageError(f"A batch has 1 to {MOST_GAMES:,} games, not {size:,}.")
        self.game = game
        self.num_envs = size
        self.single_observation_space = observation_space(game)
        self.single_action_space = Discrete(len(game.all_moves))
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)
        self._policy = None if against == "random" else policy_for(game)
        self._seat = EVERY_SEAT if against == "self" else NOBODY if seat is None else seat
        self._games: Lockstep | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        from bots.ml.lockstep import Lockstep

        super().reset(seed=seed)
        game = self.game
        seed = int(self.np_random.integers(2**63))
        self._games = Lockstep(
            game, features_of(game), self.num_envs, self._policy, self._seat, seed
        )
        return self._observe(self._games)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Raises `IllegalMove`, and changes nothing, if any action is outside its mask."""
        games = self._games
        actions = np.asarray(actions)
        if games is None:
            raise UsageError("No games are in play. Call reset().")
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise UsageError(f"Give {self.num_envs:,} whole numbers: an action for each game.")
        games.step(actions.tolist())
        observations, info = self._observe(games)
        scores = np.zeros((self.num_envs, self.game.players))
        ends = np.zeros(self.num_envs, bool)
        for number in games.ended:
            scores[number] = games.states[number].scores()
            ends[number] = True
        rewards = scores[np.arange(self.num_envs), info["seat"]]
        info["scores"] = scores
        return observations, rewards, ends, np.zeros_like(ends), info

    def _observe(self, games: "Lockstep") -> tuple[Array, dict[str, Any]]:
        data: Any = games.masks.data
        masks = np.frombuffer(data, np.int8, games.masks.at).reshape(self.num_envs, -1)
        observations = as_array(games.rows, games.features).astype(np.float32)
        observations *= 1 / ONE
        return observations, {"action_mask": masks.copy(), "seat": np.array(games.seats)}
