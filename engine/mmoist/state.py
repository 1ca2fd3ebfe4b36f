"""A position in MMOIST: where everything lies, and who knows what. `rules` says how it changes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from librt.strings import BytesWriter, write_i64_le
from mypy_extensions import i64, u64

from engine.chance import Luck, Rng
from engine.mmoist.cards import REACTION, Box
from engine.mmoist.lab import Lab
from engine.pile import Pile, Reader, empty
from engine.state import State

if TYPE_CHECKING:
    from engine.game import Game

# Steps of a turn
PAYROLL: Final[i64] = 0
HAND_LIMIT: Final[i64] = 1
MAIN: Final[i64] = 2
TARGET: Final[i64] = 3
BID: Final[i64] = 4
RETHINKING: Final[i64] = 5
MANUSCRIPT: Final[i64] = 6
OVER: Final[i64] = 7


class Position(State):
    def __init__(
        self, game: Game, luck: Luck, lab: Lab, rival: Lab, deck: Pile, discards: Pile
    ) -> None:
        super().__init__(game, 2)
        self.box: Box = lab.box
        self.luck = luck
        self.lab = lab  # whose turn it is
        self.rival = rival
        self.deck = deck
        self.discards = discards
        self.shuffles: i64 = 0
        self.step: i64 = MAIN
        self.pending: i64 = 0  # the card awaiting a target or a bid
        self.rethought: i64 = 0
        self.drawn: i64 = 0  # by cards' effects, in this turn
        self.has_played = False
        self.has_bought = False

    def lab_of(self, seat: i64) -> Lab:
        return self.lab if self.lab.seat == seat else self.rival

    def score(self, seat: i64) -> float:
        own = self.lab_of(seat)
        other = self.lab_of(1 - seat)
        if own.slots == 0 or other.slots == 0:
            return 0.0 if own.slots == 0 else 1.0
        if own.impact == other.impact:
            return 0.5
        return 1.0 if own.impact > other.impact else 0.0

    def snapshot(self) -> Any:
        snapshot: dict[str, Any] = {
            "luck": self.luck.seed,
            "seat": self.lab.seat,
            "labs": [self.lab.snapshot(), self.rival.snapshot()],
            "piles": [self.deck.to_list(), self.discards.to_list()],
            "turn": [self.to_move, self.shuffles, self.step, self.pending, self.rethought],
            "flags": [self.has_played, self.has_bought],
        }
        if self.drawn > 0:
            snapshot["drawn"] = self.drawn
        return snapshot

    def to_bytes(self) -> bytes:
        writer = BytesWriter()
        write_i64_le(writer, i64(self.luck.seed >> 32))
        write_i64_le(writer, i64(self.luck.seed & 0xFFFFFFFF))
        self.lab.write(writer)
        self.rival.write(writer)
        self.deck.write(writer)
        self.discards.write(writer)
        write_i64_le(writer, self.to_move)
        write_i64_le(writer, self.shuffles)
        write_i64_le(writer, self.step)
        write_i64_le(writer, self.pending)
        write_i64_le(writer, self.rethought)
        write_i64_le(writer, self.drawn)
        write_i64_le(writer, i64(self.has_played))
        write_i64_le(writer, i64(self.has_bought))
        return writer.getvalue()

    def read_turn(self, reader: Reader) -> None:
        self.to_move = reader.number()
        self.shuffles = reader.number()
        self.step = reader.number()
        self.pending = reader.number()
        self.rethought = reader.number()
        self.drawn = reader.number()
        self.has_played = reader.number() == 1
        self.has_bought = reader.number() == 1

    def copy_turn(self, other: Position) -> None:
        self.to_move = other.to_move
        self.shuffles = other.shuffles
        self.step = other.step
        self.pending = other.pending
        self.rethought = other.rethought
        self.drawn = other.drawn
        self.has_played = other.has_played
        self.has_bought = other.has_bought

    def reshuffle(self, luck: Luck) -> None:
        self.luck = luck
        self.deck.reshuffle(luck, len(self.box.cards))

    def redeal(self, seat: i64, seed: u64) -> None:
        other = self.lab_of(1 - seat)
        if self.step == BID and other is self.lab:
            # Until the bid is paid, nothing has happened that the opponent could see.
            self.step = MAIN
            self.pending = 0
        hand_size = other.hand.size()
        for card in other.shown.cards:
            other.hand.remove(card)
        unseen = self.deck
        unseen.put_all(other.hand)
        unseen.put_all(other.reactions)
        unseen.sort(len(self.box.cards))
        rng = Rng(seed)
        unseen.shuffle(rng)
        if other.reactions.size() > 0:
            self.guess_reactions(other, unseen, rng)
        other.hand = other.shown.copy()
        while other.hand.size() < hand_size:
            other.hand.file(unseen.take())
        self.luck = Luck(rng.next())

    def guess_reactions(self, lab: Lab, unseen: Pile, rng: Rng) -> None:
        """Swap each face-down reaction for an unseen card that could have cost the same."""
        guesses = empty()
        while guesses.size() < lab.reactions.size():
            place = guesses.size()
            ap = self.box.cards[lab.reactions.cards[place]].ap
            found = self.find_reaction(lab, unseen, lab.prices.cards[place], ap, rng)
            if found >= 0:
                guesses.put(unseen.take_at(found))
            else:  # An earlier guess took the only card that fits here.
                unseen.put_all(guesses)
                unseen.shuffle(rng)
                guesses.clear()
        lab.reactions = guesses

    def find_reaction(self, lab: Lab, unseen: Pile, bp: i64, ap: i64, rng: Rng) -> i64:
        """The place of a card that fits the price, or -1.

        It is picked at random: always taking the first would leave the rest lying deeper.
        """
        found: i64 = -1
        fitting: i64 = 0
        for place in range(unseen.size()):
            card = self.box.cards[unseen.cards[place]]
            if card.kind == REACTION and lab.fits_price(card, bp, ap):
                fitting += 1
                if rng.below(fitting) == 0:
                    found = place
        return found
