"""Harold Kuhn's three-card poker, as a game for Academia Arena."""

import random
from dataclasses import dataclass
from functools import cached_property

from arena import Event, Game, Move, State
from engine.features import NO_MOVE, Features
from engine.game import Chapter
from engine.parts import Parts
from engine.state import HIDDEN, NOBODY

CARDS = ("Jack", "Queen", "King")
CHECK, BET, FOLD, CALL = range(4)
MOVES = tuple(Move(n, word, word) for n, word in enumerate(["check", "bet", "fold", "call"]))
DEALT = 4  # a kind of event; each move is one too


@dataclass(frozen=True)
class Table:
    card: str
    betting: tuple[str, ...]


class Hand(State):
    def __init__(self, game, cards, betting):
        super().__init__(game, players=2)
        self.cards = list(cards)  # seat 0's, seat 1's, and the one left over
        self.betting = list(betting)
        self.find_next_seat()

    def find_next_seat(self):
        is_over = self.betting == [CHECK, CHECK] or FOLD in self.betting or CALL in self.betting
        self.to_move = NOBODY if is_over else len(self.betting) % 2

    def list_moves(self, choices):
        for move in (FOLD, CALL) if BET in self.betting else (CHECK, BET):
            choices.add(move)

    def apply(self, move):
        self.announce(move, self.to_move)
        self.betting.append(move)
        self.find_next_seat()

    def score(self, seat):
        """Winnings from -2 to 2 chips, as a score from 0 to 1."""
        if FOLD in self.betting:
            has_won = self.betting.index(FOLD) % 2 != seat
        else:
            has_won = self.cards[seat] > self.cards[1 - seat]
        chips = 2 if CALL in self.betting else 1
        return 0.5 + (chips if has_won else -chips) / 4

    def redeal(self, seat, seed):
        # Start from what the seat knows, never from where the unseen cards really lie.
        unseen = [card for card in range(3) if card != self.cards[seat]]
        random.Random(seed).shuffle(unseen)
        self.cards[1 - seat], self.cards[2] = unseen

    def snapshot(self):
        return [list(self.cards), list(self.betting)]


class HandFeatures(Features):
    """A seat's card and the betting, as numbers from which positions can be valued."""

    def write(self, state, seat, move, rows):
        betting = state.betting if move == NO_MOVE else [*state.betting, move]
        for card in range(3):
            rows.flag(state.cards[seat] == card)
        for place in range(3):
            for each in MOVES:
                rows.flag(betting[place : place + 1] == [each.id])


class KuhnPoker(Game):
    name = "kuhn-poker"
    title = "Kuhn poker"
    summary = "A duel with three cards and one bet."
    all_moves = MOVES
    chance_events = frozenset([DEALT])
    parts = Parts(policy="kuhn_poker.policy:Cautious", starter="kuhn_poker:starter.py")

    @cached_property
    def features(self):
        features = HandFeatures()
        features.measure(self.deal(0))
        return features

    def deal(self, seed):
        hand = Hand(self, random.Random(seed).sample(range(3), 3), [])
        for seat in range(2):
            hand.confide(1 << seat, DEALT, seat, hand.cards[seat])
        return hand

    def restore(self, snapshot):
        return Hand(self, *snapshot)

    def table(self, state, seat):
        return Table(CARDS[state.cards[seat]], tuple(MOVES[move].text for move in state.betting))

    def describe(self, kind, seat, card, a, b):
        if kind != DEALT:
            return Event(MOVES[kind].kind, seat, f"{MOVES[kind]}s")
        if card == HIDDEN:
            return Event("deal", seat, "is dealt a card")
        return Event("deal", seat, f"is dealt the {CARDS[card]}", CARDS[card])

    def rulebook(self):
        rules = [
            "Each player stakes a chip and is dealt one of a Jack, a Queen and a King.",
            "In turn, check or bet a second chip. Facing a bet, call it or fold.",
            "After two checks or a call, the higher card takes the stakes.",
        ]
        return [Chapter("The game", rules)]
