"""Many games that take one step at a time together, for the batched environment."""

from typing import Final, final

from mypy_extensions import i64, u8

from bots.heuristic.policy import Policy
from engine.chance import Rng, to_seed
from engine.errors import IllegalMove
from engine.features import NO_MOVE, Features, Rows
from engine.game import Game
from engine.pile import zeros
from engine.state import NOBODY, State

EVERY_SEAT: Final[i64] = -2


@final
class Lockstep:
    """In each game the learner has one seat, and a policy, or else chance, has the others.

    After a step, `rows` and `masks` hold what the learner sees in each, and `ended` lists those
    that are over. The next step deals those afresh.
    """

    def __init__(
        self, game: Game, features: Features, size: i64, policy: Policy | None, seat: i64, seed: int
    ) -> None:
        """With a `seat` of `NOBODY`, each deal gives one at random. It may be `EVERY_SEAT`."""
        self.game = game
        self.features = features
        self.policy = policy
        self.seat: i64 = seat
        self.moves: i64 = len(game.all_moves)
        self.rng = Rng(to_seed(seed))
        self.seats = zeros(size)
        self.rows = Rows()
        self.masks = Rows()
        self.ended: list[int] = []
        self.states = [self.deal(number) for number in range(size)]
        self.observe()

    def deal(self, number: i64) -> State:
        state = self.game.deal(self.rng.next() >> 11)
        state.is_logging = False
        self.seats[number] = self.rng.below(state.players) if self.seat < 0 else self.seat
        self.play_others(state, number)
        return state

    def play_others(self, state: State, number: i64) -> None:
        if self.seat == EVERY_SEAT and state.to_move != NOBODY:
            self.seats[number] = state.to_move
        policy = self.policy
        seat = self.seats[number]
        while state.to_move != NOBODY and state.to_move != seat:
            if policy is None:
                choices = state.choices()
                state.apply(choices.ids[self.rng.below(choices.size)])
            else:
                state.apply(policy.pick(state))

    def step(self, actions: list[int]) -> None:
        """Raises `IllegalMove`, and changes nothing, if any action is outside its mask."""
        for number in range(len(self.states)):
            move = actions[number]
            if not (0 <= move < self.moves and self.masks.data[number * self.moves + move] != 0):
                raise IllegalMove(f"The action {move} is outside the mask of game {number}.")
        for number in range(len(self.states)):
            state = self.states[number]
            if state.to_move == NOBODY:
                self.states[number] = self.deal(number)
            else:
                state.apply(actions[number])
                self.play_others(state, number)
        self.observe()

    def observe(self) -> None:
        # New ones, since the caller's arrays may still be reading the old.
        rows, masks = self.rows, self.masks = Rows(), Rows()
        rows.reserve(len(self.states) * self.features.width)
        masks.reserve(len(self.states) * self.moves)
        self.ended = []
        for number in range(len(self.states)):
            state = self.states[number]
            self.features.write(state, self.seats[number], NO_MOVE, rows)
            choices = state.choices()
            for place in range(choices.size):
                masks.data[masks.at + choices.ids[place]] = u8(1)
            if state.to_move == NOBODY:
                self.ended.append(number)
                for move in range(self.moves):  # since the next action is ignored
                    masks.data[masks.at + move] = u8(1)
            masks.at += self.moves
