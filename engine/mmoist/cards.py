"""The cards and numbers that one game of MMOIST is played with, and the vocabulary of effects."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from engine.pile import pile_of

GOAL: Final[i64] = 30
OPENING_HAND: Final[i64] = 5
MOST_REACTIONS: Final[i64] = 3
SUBMISSION_FEE: Final[i64] = 1
MOST_DRAWS: Final[i64] = 10  # by cards in one turn, or else a free card could be played for ever

# Kinds of card. A reaction's trigger is one of the first four, or a paper.
STAFF: Final[i64] = 0
CONFERENCE: Final[i64] = 1
GRANT: Final[i64] = 2
ATTACK: Final[i64] = 3
REACTION: Final[i64] = 4
PAPER: Final[i64] = 5

NONE: Final[i64] = 0

# Field powers
BUDGET: Final[i64] = 1
DISCOUNT: Final[i64] = 2
STRENGTH: Final[i64] = 3
RECRUIT: Final[i64] = 4
SCOUT: Final[i64] = 5
CRANK: Final[i64] = 6

# What an attack does to a member of staff
DISMISS: Final[i64] = 1
SICKEN: Final[i64] = 2
DISTRACT: Final[i64] = 3

# What a reaction does
DENY: Final[i64] = 1
HALVE: Final[i64] = 2
CITE: Final[i64] = 3
COPY: Final[i64] = 4
STEAL: Final[i64] = 5

# Moves that name no card. The ids of the others follow: see `Box`.
PAY: Final[i64] = 0
DONE: Final[i64] = 1
RETHINK: Final[i64] = 2
DRAW: Final[i64] = 3
SUBMIT: Final[i64] = 4
PASS: Final[i64] = 5
BUY: Final[i64] = 6
PLAY: Final[i64] = 7

CONDITIONS: Final[i64] = 4  # well, distracted, ill, both


@final
@mypyc_attr(acyclic=True)
class Card:
    """One kind of card. Numbers that do not apply to its kind are 0."""

    def __init__(self, name: str, kind: i64, copies: i64, bp: i64, ap: i64) -> None:
        self.name = name
        self.kind: i64 = kind
        self.copies: i64 = copies
        self.bp: i64 = bp
        self.ap: i64 = ap
        # Staff
        self.rank = ""
        self.field = ""
        self.colour = ""
        self.first_ap: i64 = 0
        self.later_ap: i64 = 0
        self.wage: i64 = 0
        self.power: i64 = NONE
        self.power_amount: i64 = 0
        self.is_student = False
        self.is_protected = False
        self.stays: i64 = 0
        self.draw_for: i64 = 0
        # Actions
        self.needs_staff: i64 = 0
        self.gain_if: i64 = 0
        self.gain_bs: i64 = 0
        self.gain_bp: i64 = 0
        self.gain_ap: i64 = 0
        self.draw: i64 = 0
        self.cures = False
        self.perk_bp: i64 = 0
        self.perk_ap: i64 = 0
        self.perk_turns: i64 = 0
        # Attacks alone
        self.lose_if: i64 = 0
        self.lose_bs: i64 = 0
        self.harm: i64 = NONE
        # Reactions. For one that is bid for, `bp` is the lowest bid.
        self.trigger: i64 = NONE
        self.effect: i64 = NONE
        self.least_if: i64 = 0
        self.is_bid = False


@final
@mypyc_attr(acyclic=True)
class Journal:
    def __init__(self, name: str, impact: i64, difficulty: i64) -> None:
        self.name = name
        self.impact: i64 = impact
        self.difficulty: i64 = difficulty


@final
@mypyc_attr(acyclic=True)
class Box:
    """A deck with the options applied. Cards are known by their place in `cards`, staff first."""

    def __init__(self, cards: list[Card], journals: list[Journal], bids: list[int]) -> None:
        self.cards = cards
        self.journals = journals
        self.bids = vec[i64]([i64(bid) for bid in bids])
        self.ceiling: i64 = 0
        self.ceiling_moves = True
        self.affliction_turns: i64 = 0
        self.hand_limit: i64 = 0
        self.turn_cap: i64 = 0
        # Most decks have neither, and then no turn need look for them.
        self.has_assistants = any(card.draw_for > 0 for card in cards)
        self.has_visitors = any(card.stays > 0 for card in cards)
        self.deck = pile_of([n for n, card in enumerate(cards) for _ in range(card.copies)])
        # The first id of each run of moves
        staff: i64 = len([card for card in cards if card.kind == STAFF])
        self.discard: i64 = PLAY + len(cards)
        self.fire: i64 = self.discard + len(cards)
        self.target: i64 = self.fire + staff * CONDITIONS
        self.bid: i64 = self.target + staff * CONDITIONS

    def strength_at(self, journal: i64, strength: i64, crank: i64) -> i64:
        """A crank's manuscript does better at the first journal, and never gets into the last."""
        if crank > 0 and journal == len(self.journals) - 1:
            return 0
        return strength + crank if journal == 0 else strength

    def odds(self, strength: i64, crank: i64) -> list[float]:
        """The chance of a manuscript's appearing in each journal."""
        odds = []
        unplaced = 1.0
        for place, journal in enumerate(self.journals):
            accepts = float(self.strength_at(place, strength, crank)) / float(journal.difficulty)
            odds.append(unplaced * min(1.0, accepts))
            unplaced -= odds[-1]
        return odds

    def mean_impact(self, strength: i64, crank: i64) -> float:
        mean = 0.0
        for place, chance in enumerate(self.odds(strength, crank)):
            mean += chance * float(self.journals[place].impact)
        return mean
