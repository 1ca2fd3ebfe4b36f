"""Any game that has features, as a PettingZoo AEC environment with action masks."""

import random
from typing import Any, ClassVar

from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from arena.environments.observations import mask_space, observation_space, observe
from engine.catalog import load_game
from engine.game import Game
from tournaments.defaults import DEFAULT_GAME


def env(game: str = DEFAULT_GAME, render_mode: str | None = None, **options: Any) -> Any:
    """The options are those of `load_game`."""
    return OrderEnforcingWrapper(Environment(load_game(game, **options), render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    """An action is a move's id. Each seat's one reward is its score, at the end."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "academia_arena_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = game
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._deals = random.Random()
        moves = len(game.all_moves)
        self.action_spaces = {agent: spaces.Discrete(moves) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=observation_space(game), action_mask=mask_space(game))
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """A seed is the deal's, and also fixes the deals of later resets that have none."""
        if seed is not None:
            self._deals.seed(int(seed))
        self._state = self.game.deal(self._deals.getrandbits(53) if seed is None else int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._move_on()

    def observe(self, agent: str) -> dict[str, Any]:
        return observe(self._state.view(self.possible_agents.index(agent)))

    def step(self, action: int | None) -> None:
        """Raises `IllegalMove` for an action outside the mask."""
        if self._state.is_over:
            self._was_dead_step(action)
            return
        moves = self.game.all_moves
        self._state.play(
            moves[action] if action is not None and 0 <= action < len(moves) else action
        )
        self._move_on()
        if self.render_mode == "human":
            self.render()

    def _move_on(self) -> None:
        self.agent_selection = self.possible_agents[max(self._state.to_move, 0)]
        if self._state.is_over:
            self.rewards = dict(zip(self.agents, self._state.scores(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: self.game.result(self._state) for agent in self.agents}
            self._accumulate_rewards()

    def render(self) -> str | None:
        """In the mode "human" it prints the board. In any other it returns it."""
        view = self._state.view(max(self._state.to_move, 0))
        board = "\n".join(self.game.guide.position(view, self.possible_agents))
        if self.render_mode != "human":
            return board
        print(board)
        return None

    def close(self) -> None:
        """It holds nothing open."""
