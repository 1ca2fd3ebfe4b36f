"""A sound game with hidden cards and dice, into which tests write an author's slips."""

import random
from dataclasses import dataclass

from arena import Event, Game, Move, State
from engine.game import Chapter
from engine.state import NOBODY

DECK = list(range(10, 16))
TURNS = 6
MOVES = (Move(0, "roll", "roll"), Move(1, "bank", "bank"))


@dataclass(frozen=True)
class Table:
    card: int
    points: tuple[int, ...]


class Round(State):
    def __init__(self, game, cards, points, turn, luck):
        super().__init__(game, 3)
        self.cards = list(cards)
        self.points = list(points)
        self.turn = turn
        self.luck = luck
        self.to_move = turn % 3 if turn < TURNS else NOBODY

    def list_moves(self, choices):
        choices.add(0)
        choices.add(1)

    def apply(self, move):
        roll = random.Random(self.luck + self.turn).randint(1, 6)
        self.points[self.to_move] += 3 if move else roll
        self.announce(move, self.to_move)
        self.turn += 1
        self.to_move = self.turn % 3 if self.turn < TURNS else NOBODY

    def score(self, seat):
        totals = [self.cards[each] + self.points[each] for each in range(3)]
        return (totals[seat] == max(totals)) / totals.count(max(totals))

    def redeal(self, seat, seed):
        own = self.cards.pop(seat)
        self.cards.sort()
        random.Random(seed).shuffle(self.cards)
        self.cards.insert(seat, own)
        self.luck = seed

    def snapshot(self):
        return [self.cards, self.points, self.turn, self.luck]


class Wager(Game):
    name = "wager"
    title = "Wager"
    summary = "Roll or bank."
    players = 3
    all_moves = MOVES

    def deal(self, seed):
        cards = list(DECK)
        random.Random(seed).shuffle(cards)
        return Round(self, cards, [0, 0, 0], 0, seed)

    def restore(self, snapshot):
        return Round(self, *snapshot)

    def table(self, state, seat):
        return Table(state.cards[seat], tuple(state.points))

    def describe(self, kind, seat, card, a, b):
        return Event(MOVES[kind].kind, seat, f"{MOVES[kind]}s")

    def rulebook(self):
        return [Chapter("The game", ["Roll a die or take 3. Add your card. The most wins."])]
