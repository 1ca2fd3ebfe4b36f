"""One seat against any bot, as a Gymnasium environment."""

import random
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arena.environments.observations import check_seat, observation_space, observe
from bots.base import Bot, take_line
from bots.catalog import plain_player
from bots.loading.loader import Loader
from engine.catalog import load_game
from engine.errors import UsageError
from engine.move import Move
from engine.talk import Message, unheard
from engine.view import View
from tournaments.defaults import DEFAULT_GAME

ID = "AcademiaArena-v0"
Observation = NDArray[np.float32]


def gym_env(game: str = DEFAULT_GAME, **options: Any) -> gymnasium.Env[Observation, int]:
    """Return a `SingleEnv` that knows how it was made, as Gymnasium's tools expect."""
    return gymnasium.make(ID, game=game, disable_env_checker=True, **options).unwrapped


class SingleEnv(gymnasium.Env[Observation, int]):
    """An action is a move's id. The only reward is the seat's score, at the end.

    `against` plays every other seat, in this process. It is a spec or a `Bot` class. With no
    `seat`, each deal gives one at random. The other options are those of `load_game`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str = DEFAULT_GAME,
        against: str | type[Bot] | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = load_game(game, **options)
        check_seat(self.game, seat)
        against = against or plain_player(self.game)
        self._new_bot = (
            against
            if isinstance(against, type)
            else Loader().resolve(str(against), self.game).build
        )
        self._fixed_seat = seat
        self._is_over = True
        self._mask = np.zeros(len(self.game.all_moves), np.int8)
        self.render_mode = render_mode
        self.observation_space = observation_space(self.game)
        self.action_space = gymnasium.spaces.Discrete(len(self.game.all_moves))  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        rng = random.Random(int(self.np_random.integers(2**63)))
        game = self.game
        self.seat = rng.randrange(game.players) if self._fixed_seat is None else self._fixed_seat
        self._state = game.deal(rng.getrandbits(53))
        self._is_over = False
        self._movers: list[int] = []
        self._messages: list[Message] = []
        self._bots = {seat: self._new_bot() for seat in range(game.players) if seat != self.seat}
        for seat, bot in self._bots.items():
            bot.rng = random.Random(rng.getrandbits(53))
            bot.start(game, seat)
        self._play_others()
        return self._observe()

    def step(self, action: int | Move) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action outside the mask forfeits the game, as it would in a tournament."""
        if self._is_over:
            raise UsageError("No game is in play. Call reset().")
        if isinstance(action, Move | str):
            action = self.game.parse_move(action).id
        state = self._state
        details = {}
        if move := next((move for move in state.moves() if move.id == action), None):
            state.play(move)
            self._movers.append(self.seat)
            self._play_others()
        elif not state.is_over:  # as it may be, if it ended before the seat's first turn
            details = {"is_illegal": True}
        self._is_over = state.is_over or move is None
        observation, info = self._observe()
        reward = state.score(self.seat) if state.is_over else 0.0
        details = self.game.result(state) if state.is_over else details
        return observation, reward, self._is_over, False, info | details

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib's `MaskablePPO` looks for."""
        return self._mask.astype(bool)

    def render(self) -> Any:
        return str(self._view(self.seat)) if self.render_mode else None

    def _play_others(self) -> None:
        state = self._state
        while state.to_move in self._bots:
            mover = state.to_move
            bot = self._bots[mover]
            state.play(bot.act(self._view(mover)))
            if self.game.has_talk and (line := take_line(bot)):
                self._messages.append(Message(mover, line, len(self._movers)))
            self._movers.append(mover)
        if state.is_over:
            for seat, bot in self._bots.items():
                bot.finish(self._view(seat))

    def _view(self, seat: int) -> View:
        view = self._state.view(seat)
        if self._messages:
            view.set_messages(unheard(self._messages, self._movers, seat, bool(view.moves)))
        return view

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        seen = observe(self._state.view(self.seat))
        self._mask = seen["action_mask"]
        return seen["observation"], {"action_mask": self._mask, "seat": self.seat}


gymnasium.register(ID, f"{__name__}:SingleEnv")
