"""Many games at once as a Gymnasium vector environment, stepped in compiled code."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from arena.environments.observations import check_seat, observation_space
from bots.catalog import plain_player
from bots.features import features_of
from bots.ml.network import as_array
from engine.catalog import load_game
from engine.chance import Rng, to_seed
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
        self._against = against
        self._seat = EVERY_SEAT if against == "self" else NOBODY if seat is None else seat
        self._games: Lockstep | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """With `options={"reset_mask": mask}`, only the games where it is true are dealt again."""
        mask = (options or {}).get("reset_mask")
        numbers = None if mask is None else self._games_in(mask)
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**63))
        games = self._games
        if games is None or numbers is None:
            games = self._games = self._deal(seed)
        else:
            games.rng = Rng(to_seed(seed))
            for number in numbers:
                games.states[number] = games.deal(number)
            games.observe()
        return self._observe(games)

    def _games_in(self, mask: Any) -> list[int]:
        mask = np.asarray(mask)
        if self._games is None:
            raise UsageError("No games are in play. Call reset() with no reset_mask first.")
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise UsageError(f"reset_mask must be {self.num_envs:,} booleans: one for each game.")
        numbers: list[int] = np.flatnonzero(mask).tolist()
        return numbers

    def _deal(self, seed: int) -> "Lockstep":
        from bots.heuristic import policy_for
        from bots.ml.lockstep import Lockstep

        game = self.game
        policy = None if self._against == "random" else policy_for(game)
        return Lockstep(game, features_of(game), self.num_envs, policy, self._seat, seed)

    def __getstate__(self) -> dict[str, Any]:
        """The compiled games cannot be copied, but their positions, seats and luck can."""
        games = self._games
        kept = games and (games.states, list(games.seats), games.rng.bits)
        return vars(self) | {"_games": kept}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        if fields["_games"] is None:
            return
        states, seats, bits = fields["_games"]
        games = self._games = self._deal(0)
        games.rng = Rng(bits)
        for number, state in enumerate(states):
            games.states[number] = state.copy()
            games.states[number].is_logging = False
            games.seats[number] = seats[number]
        games.observe()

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
