"""Many games played in step, so that a network can weigh all their moves in one product."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from bots.heuristic.policy import Policy
from engine.chance import Rng, branch, scale, to_seed
from engine.features import Features, Rows
from engine.pile import Choices, empty, zeros
from engine.state import NOBODY, State


@final
class GameBatch:
    """Call `ask`, weigh `rows`, give the values to `answer`; until `ask` returns 0."""

    def __init__(self, features: Features, states: list[State]) -> None:
        self.features = features
        self.states = states
        self.rows = Rows()
        self.moves = empty()  # for each row
        # For each game that awaits an answer: its number, who decides, and where its rows end
        self.games = empty()
        self.seats = empty()
        self.ends = empty()
        # For each of those, once answered: the row taken, and the best value on offer
        self.taken = empty()
        self.bests = vec[float]()
        self.rng = Rng(0)
        self.whims: i64 = 0
        self.policy: Policy | None = None
        self.only: i64 = NOBODY
        self.watcher: i64 = NOBODY
        self.turns_left = zeros(len(states))
        self.is_away = zeros(len(states))
        self.values = vec[float]([0.0] * len(states))
        for number, state in enumerate(states):
            state.is_logging = False
            self.games.put(number)

    def explore(self, share: float, seed: int) -> None:
        """Make this share of the moves at random."""
        self.whims = int(share * 10_000)
        self.rng = Rng(to_seed(seed))

    def watch(self, seat: i64, turns: i64) -> None:
        """Stop each game when play has come back to a seat so often, and note its value."""
        self.watcher = seat
        self.turns_left = vec[i64]([turns] * len(self.states))

    def leave_to(self, policy: Policy | None, but: i64) -> None:
        """Let a policy, or else chance, play every seat but one."""
        self.policy = policy
        self.only = but

    def ask(self) -> i64:
        features = self.features
        rows = Rows()
        games = self.games
        rows.reserve(self.rows.at)
        self.rows = rows
        self.games = empty()
        self.seats = empty()
        self.ends = empty()
        self.moves = empty()
        for number in games.cards:
            state = self.states[number]
            if self.turns_left[number] < 0:
                continue
            choices = self.next_decision(number, state)
            if choices.size == 0:
                self.values[number] = features.worth(state, max(self.watcher, 0))
                continue
            first = self.moves.size()
            for place in range(choices.size):
                self.moves.put(choices.ids[place])
            rows.reserve(features.width * (self.moves.size() - first))
            for place in range(first, self.moves.size()):
                features.write(state, state.to_move, self.moves.cards[place], rows)
            self.games.put(number)
            self.seats.put(state.to_move)
            self.ends.put(self.moves.size())
        return self.moves.size()

    def next_decision(self, number: i64, state: State) -> Choices:
        """Make the moves that need no weighing."""
        policy = self.policy
        while state.to_move != NOBODY:
            self.note_mover(number, state.to_move)
            choices = state.choices()
            if choices.size == 1:
                state.apply(choices.ids[0])
            elif self.only == NOBODY or self.only == state.to_move:
                return choices
            elif policy is None:
                state.apply(choices.ids[self.rng.below(choices.size)])
            else:
                state.apply(policy.pick(state))
        return state.choices()

    def note_mover(self, number: i64, seat: i64) -> None:
        if seat != self.watcher:
            self.is_away[number] = 1
        elif self.is_away[number] == 1:
            self.is_away[number] = 0
            self.turns_left[number] = max(0, self.turns_left[number] - 1)

    def answer(self, values: list[float]) -> None:
        # Not a vec: one that is passed in from Python is never freed (librt 0.17).
        self.taken = empty()
        self.bests = vec[float]()
        start: i64 = 0
        for place in range(self.games.size()):
            number = self.games.cards[place]
            end = self.ends.cards[place]
            row = start
            for other in range(start + 1, end):
                if values[other] > values[row]:
                    row = other
            self.bests = append(self.bests, values[row])
            if self.seats.cards[place] == self.watcher and self.turns_left[number] == 0:
                self.values[number] = values[row]
                self.turns_left[number] = -1
            else:
                if self.whims > 0 and self.rng.below(10_000) < self.whims:
                    row = start + scale(self.rng.next(), end - start)
                self.states[number].apply(self.moves.cards[row])
            self.taken.put(row)
            start = end


def worlds(start: State, moves: list[int], seed: int, first: i64, count: i64) -> list[State]:
    """Each move made in each of a run of guesses at the hidden cards, guess by guess."""
    found: list[State] = []
    for number in range(first, first + count):
        guess = start.copy()
        guess.redeal(start.to_move, branch(to_seed(seed), number))
        for move in moves:
            world = guess.copy()
            world.is_logging = False
            world.apply(move)
            found.append(world)
    return found
