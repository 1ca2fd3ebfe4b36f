"""OpenSpiel's ISMCTS at our game, with our heuristic as its playout policy."""

import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot

from arena import Bot
from bots.heuristic import policy_for


class State:
    """As much of OpenSpiel's State as its search calls. Chance is inside our moves."""

    def __init__(self, state):
        self.state = state

    def get_game(self):
        return Game

    def current_player(self):
        return self.state.to_move

    def is_terminal(self):
        return self.state.is_over

    def is_chance_node(self):
        return False

    def legal_actions(self):
        return [move.id for move in self.state.moves()]

    def apply_action(self, action):
        self.state.apply(int(action))

    def returns(self):
        return self.state.scores()

    def information_state_string(self):
        stand_in = self.state.copy()
        stand_in.redeal(self.state.to_move, 0)
        return repr(stand_in.snapshot())


class Game:
    dynamics = pyspiel.GameType.Dynamics.SEQUENTIAL
    information = pyspiel.GameType.Information.IMPERFECT_INFORMATION

    @classmethod
    def get_type(cls):
        return cls


class Playouts:
    def __init__(self, policy):
        self.policy = policy

    def prior(self, state):
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]

    def evaluate(self, state):
        world = state.state.copy()
        self.policy.playout(world)
        return world.scores()


class OpenSpielIsmcts(Bot):
    def __init__(self, sims: int = 100, uct: float = 1.0) -> None:
        self.sims = sims
        self.uct = uct

    def start(self, game, seat):
        chance = np.random.RandomState(self.rng.getrandbits(32))
        self.search = ISMCTSBot(
            Game, Playouts(policy_for(game)), self.uct, self.sims, random_state=chance
        )

    def act(self, view):
        self.search.set_resampler(lambda *_: State(view.sample(self.rng.getrandbits(64))))
        return view.game.all_moves[self.search.step(State(view.sample(0)))]
