"""The rules of Poster Session, which need only the methods that every game must have."""

import random
from dataclasses import dataclass

from arena import Event, Game, Move, State
from engine.game import Chapter
from engine.options import Option
from engine.state import HIDDEN, NOBODY

FIELDS = ("biology", "history", "physics")
RANKS = {1: "Undergrad", 2: "PhD", 3: "Postdoc", 4: "Professor"}
COLUMNS, ROWS = "abcd", "123"
BOARDS = [column + row for row in ROWS for column in COLUMNS]
HAND = 3
DRAW, PIN, CITE = range(3)  # the kinds of event


@dataclass(frozen=True)
class Poster:
    field: str
    rank: int

    def __str__(self):
        return f"{self.field} {RANKS[self.rank]}"


POSTERS = [Poster(field, rank) for field in FIELDS for rank in RANKS]  # a card is a place in this
DECK = 2 * list(range(len(POSTERS)))
PINS = [(card, board) for card in range(len(POSTERS)) for board in range(len(BOARDS))]
MOVES = tuple(
    Move(number, "pin", f"pin {POSTERS[card]} {BOARDS[board]}", str(POSTERS[card]))
    for number, (card, board) in enumerate(PINS)
)


def are_neighbours(one, other):
    (row, column), (other_row, other_column) = divmod(one, 4), divmod(other, 4)
    return abs(row - other_row) + abs(column - other_column) == 1


NEIGHBOURS = [[b for b in range(12) if are_neighbours(a, b)] for a in range(12)]


def citations(poster, rival):
    """What a poster earns from a rival's beside it."""
    if {poster.rank, rival.rank} == {1, 4}:
        is_better = poster.rank == 1  # the Undergrad asks the question that the Professor dreads
    else:
        is_better = poster.rank > rival.rank
    return is_better * rival.rank * (2 if poster.field == rival.field else 1)


@dataclass(frozen=True)
class Pinned:
    board: str
    poster: Poster
    seat: int


@dataclass(frozen=True)
class Table:
    """What one seat sees."""

    hand: tuple[Poster, ...]
    hall: tuple[Pinned, ...]
    """The posters that are up."""
    citations: tuple[int, ...]
    """Of each seat."""


class Session(State):
    def __init__(self, game, hands, deck, hall, cited):
        super().__init__(game, game.players)
        self.hands = [list(hand) for hand in hands]
        self.deck = list(deck)
        self.hall = list(hall)  # for each board, None or (card, seat)
        self.cited = list(cited)
        self.find_next_seat()

    def find_next_seat(self):
        free = self.hall.count(None)
        self.to_move = (len(BOARDS) - free) % self.players if free else NOBODY

    def list_moves(self, choices):
        for card in sorted(set(self.hands[self.to_move])):
            for board, pinned in enumerate(self.hall):
                if pinned is None:
                    choices.add(card * len(BOARDS) + board)

    def apply(self, move):
        seat = self.to_move
        self.pin(seat, *PINS[move])
        if self.hall.count(None) >= self.players:  # this seat has another turn to come
            self.draw(seat)
        self.find_next_seat()

    def pin(self, seat, card, board):
        self.hands[seat].remove(card)
        self.hall[board] = card, seat
        self.announce(PIN, seat, card, board)
        for rival_card, rival in filter(None, [self.hall[each] for each in NEIGHBOURS[board]]):
            if rival != seat:
                self.cite(seat, citations(POSTERS[card], POSTERS[rival_card]), rival)
                self.cite(rival, citations(POSTERS[rival_card], POSTERS[card]), seat)

    def cite(self, seat, amount, giver):
        if amount:
            self.cited[seat] += amount
            self.announce(CITE, seat, 0, amount, giver)

    def draw(self, seat):
        card = self.deck.pop()
        self.hands[seat] = sorted([*self.hands[seat], card])
        self.confide(1 << seat, DRAW, seat, card)  # only this seat sees which card

    def score(self, seat):
        """A point for each rival beaten and a half for each tie, as a share of all the points."""
        own = self.cited[seat]
        points = sum(own > each for each in self.cited) + (self.cited.count(own) - 1) / 2
        return points / sum(range(self.players))

    def redeal(self, seat, seed):
        rivals = [each for each in range(self.players) if each != seat]
        # Sorted first, or where the cards really lie would affect the guess.
        self.deck = sorted(self.deck + [card for each in rivals for card in self.hands[each]])
        random.Random(seed).shuffle(self.deck)
        for each in rivals:
            self.hands[each] = sorted(self.deck.pop() for _ in self.hands[each])

    def snapshot(self):
        return [list(map(list, self.hands)), list(self.deck), list(self.hall), list(self.cited)]

    def reshuffle(self, luck):
        """Optional: another order for the cards that nobody has seen, to measure luck by."""
        self.deck.sort()
        random.Random(luck.seed).shuffle(self.deck)


class Rules(Game):
    title = "Poster Session"
    summary = "Pin up your posters where your rivals will have to cite them."
    all_moves = MOVES
    known_options = (Option("players", 2, "The number of seats", least=2, most=4),)

    def deal(self, seed):
        deck = random.Random(seed).sample(DECK, len(DECK))
        session = Session(self, [[]] * self.players, deck, [None] * 12, [0] * self.players)
        for seat in range(self.players):
            for _ in range(HAND):
                session.draw(seat)
        return session

    def restore(self, snapshot):
        return Session(self, *snapshot)

    def table(self, state, seat):
        hall = [
            Pinned(board, POSTERS[pinned[0]], pinned[1])
            for board, pinned in zip(BOARDS, state.hall, strict=True)
            if pinned
        ]
        hand = [POSTERS[card] for card in state.hands[seat]]
        return Table(tuple(hand), tuple(hall), tuple(state.cited))

    def describe(self, kind, seat, card, a, b):
        if kind == CITE:
            text = "gains a citation from" if a == 1 else f"gains {a} citations from"
            return Event("cite", seat, text, amount=a, other=b)
        if card == HIDDEN:
            return Event("draw", seat, "draws a poster")
        name = str(POSTERS[card])
        if kind == DRAW:
            return Event("draw", seat, f"draws a {name}", name)
        return Event("pin", seat, f"pins a {name} at {BOARDS[a]}", name)

    def rulebook(self):
        game = [
            "The hall has twelve boards, from a1 to d3. You hold three posters, in secret. "
            "On your turn, pin one on a free board, and draw another.",
            "When the hall is full, the players are placed by their citations.",
            "Each poster has a field (biology, history or physics) and a rank: Undergrad 1, PhD 2, "
            "Postdoc 3 or Professor 4. The deck has two of each.",
        ]
        citing = [
            "Whenever two players' posters come to share a side, the lower rank cites the higher. "
            "The higher one's owner gains the lower one's rank in citations, or twice that if "
            "they are in the same field.",
            "But an Undergrad asks the question that a Professor dreads: the Professor cites the "
            "Undergrad, who gains 4, or 8 in the same field.",
            "Equals ignore each other, and citing yourself does not count.",
        ]
        return [Chapter("The game", game), Chapter("Citations", citing)]
