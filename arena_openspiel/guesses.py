"""Guesses at hidden cards. Each is a whole history, which OpenSpiel then plays through.

OpenSpiel's own `resample_from_infostate` would leak. In gin rummy it keeps the true deal in the
state's history. In euchre it never moves the undealt cards, and in bridge it can give a player a
suit in which they have shown out. So a guess here is made from what the seat has seen, alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from arena_openspiel.library import pyspiel

CHANCE = -1  # as OpenSpiel's number for a player


class Secrets(ABC):
    """How one game hides its cards. A `spiel` is one of OpenSpiel's states."""

    def __init__(self, game: Any) -> None:
        self.players: int = game.num_players()

    @abstractmethod
    def guess(self, spiel: Any, seat: int, rng: Random) -> list[int]:
        """Return a history that the seat could not tell from the true one."""

    def picture(self, spiel: Any, seat: int) -> str:
        return str(spiel.information_state_string(seat))

    def shown(self, spiel: Any) -> Mapping[int, Sequence[int]]:
        """Return the hands that lie face up, by seat, where the picture leaves them out."""
        return {}

    def is_private(self, spiel: Any) -> bool:
        """Return whether only one seat sees the next action: its maker, or a card's receiver."""
        return False


class Poker(Secrets):
    """Each player is dealt their cards in turn. Any later card is shared."""

    FOLD = 0

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.deck: list[int] = game.new_initial_state().legal_actions()
        self.hand_size: int = game.get_parameters().get("numHoleCards", 1)

    def guess(self, spiel: Any, seat: int, rng: Random) -> list[int]:
        history: list[int] = spiel.history()
        dealt = self.players * self.hand_size
        face_up = {seat, *self.shown(spiel)}
        hidden = [at for at in range(dealt) if at // self.hand_size not in face_up]
        seen = {
            step.action
            for at, step in enumerate(spiel.full_history())
            if step.player == CHANCE and at not in hidden
        }
        unseen = [card for card in self.deck if card not in seen]
        for at, card in zip(hidden, rng.sample(unseen, len(hidden)), strict=True):
            history[at] = card
        for player in face_up:
            sort_hand(history, player, self.hand_size)
        return history

    def shown(self, spiel: Any) -> Mapping[int, Sequence[int]]:
        if not spiel.is_terminal():
            return {}
        still_in = sorted(set(range(self.players)) - self.folded(spiel.full_history()))
        history = spiel.history()
        size = self.hand_size
        hands = {seat: sorted(history[seat * size : (seat + 1) * size]) for seat in still_in}
        return hands if len(hands) > 1 else {}

    def folded(self, steps: Sequence[Any]) -> set[int]:
        return {step.player for step in steps if step.player != CHANCE and step.action == self.FOLD}


class KuhnPoker(Poker):
    BET = 1

    def picture(self, spiel: Any, seat: int) -> str:
        card = spiel.history()[seat]
        betting = [spiel.action_to_string(0, each) for each in spiel.history()[self.players :]]
        return f"Your card: {card}, of 0 to {self.players}\nBetting: {', '.join(betting) or 'none'}"

    def folded(self, steps: Sequence[Any]) -> set[int]:
        betting = {step.player for step in steps[self.players :] if step.action == self.BET}
        return set(range(self.players)) - betting if betting else set()


class GinRummy(Secrets):
    CARDS = 52
    HAND = 10

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.melds = pyspiel().gin_rummy.GinRummyUtils(13, 4, self.HAND).int_to_meld

    def guess(self, spiel: Any, seat: int, rng: Random) -> list[int]:
        history: list[int] = spiel.history()
        sort_hand(history, seat, self.HAND)
        other = 1 - seat
        seen: set[int] = set()
        face_down: list[int] = []  # the places of the other's cards that nothing yet accounts for

        def account_for(cards: Iterable[int]) -> None:
            for card in sorted(set(cards) - seen):
                history[face_down.pop(rng.randrange(len(face_down)))] = card
                seen.add(card)

        mover = None
        for at, step in enumerate(spiel.full_history()):
            if step.player != CHANCE:
                mover = step.player
                if mover == other:
                    account_for(self.cards_in(step.action))
            elif (at // self.HAND if mover is None else mover) == other:
                face_down.append(at)
            else:
                seen.add(step.action)
        account_for(self.shown(spiel).get(other, ()))
        unseen = [card for card in range(self.CARDS) if card not in seen]
        account_for(rng.sample(unseen, len(face_down)))
        return history

    def cards_in(self, action: int) -> Sequence[int]:
        first_meld = self.CARDS + 4
        if action >= first_meld:
            return list(self.melds[action - first_meld])
        return [action] if action < self.CARDS else []

    def picture(self, spiel: Any, seat: int) -> str:
        return str(spiel.observation_string(seat))

    def shown(self, spiel: Any) -> Mapping[int, Sequence[int]]:
        """A player who knocks lays their hand down, and the other's follows at the end."""
        knocked = spiel.knocked()
        is_settled = any(knocked) and spiel.is_terminal()
        return {seat: sorted(spiel.hands()[seat]) for seat in (0, 1) if knocked[seat] or is_settled}

    def is_private(self, spiel: Any) -> bool:
        return bool(spiel.is_chance_node())


class Bridge(Secrets):
    CARDS = 52

    def guess(self, spiel: Any, seat: int, rng: Random) -> list[int]:
        history: list[int] = spiel.history()
        holder = {card: at % 4 for at, card in enumerate(history[: self.CARDS])}
        plays = [(holder[card], card) for card in history[self.CARDS :] if card < self.CARDS]
        face_up = {seat, (plays[0][0] + 1) % 4} if plays else {seat}
        if spiel.is_terminal():  # when OpenSpiel shows the whole deal
            face_up = set(range(4))
        known = {card: player for card, player in holder.items() if player in face_up}
        known |= {card: player for player, card in plays}
        voids = voids_in(plays, 4, plain_suit)
        hands = deal_the_rest(range(self.CARDS), known, [13] * 4, voids, plain_suit, rng)
        return [hands[at % 4][at // 4] for at in range(self.CARDS)] + history[self.CARDS :]


class Euchre(Secrets):
    """A history is the dealer, twenty cards, the upcard, the bids, any discard, and the play."""

    CARDS = 24
    UPCARD_AT = 21
    PASS = 24
    CLUBS = 25
    ALONE = 29
    JACKS = 8  # the first of them
    SET_ASIDE = 4  # as a fifth hand: the undealt cards, and a discard

    def guess(self, spiel: Any, seat: int, rng: Random) -> list[int]:
        history: list[int] = spiel.history()
        # At the end, OpenSpiel shows the whole deal.
        face_up = range(4) if spiel.is_terminal() else [seat]
        dealer = history[0]
        upcard = history[self.UPCARD_AT]
        first = self.UPCARD_AT + 1
        call_at = self.call_at(history)
        discard_at = self.discard_at(history)
        has_discarded = discard_at is not None and discard_at < len(history)
        is_discard_hidden = has_discarded and dealer not in face_up
        plays = [
            (step.player, step.action)
            for at, step in enumerate(spiel.full_history())
            if at >= first and at != discard_at and step.action < self.CARDS
        ]
        holder = {card: (dealer + at) % 4 for at, card in enumerate(history[1 : self.UPCARD_AT])}
        known = {card: player for card, player in holder.items() if player in face_up}
        known |= {card: player for player, card in plays if card != upcard}
        trumps = None if call_at is None else history[call_at] - self.CLUBS

        def suit(card: int) -> int:
            is_left_bower = trumps is not None and card == self.JACKS + 3 - trumps
            return 3 - card % 4 if is_left_bower else card % 4

        sizes = [5, 5, 5, 5, 3]
        if is_discard_hidden:
            sizes[dealer] -= 1
            sizes[self.SET_ASIDE] += 1
        voids = voids_in(plays, 4 - history[first:].count(self.ALONE), suit)
        deck = [card for card in range(self.CARDS) if card != upcard]
        hands = deal_the_rest(deck, known, sizes, voids, suit, rng)
        if is_discard_hidden and discard_at is not None:
            history[discard_at] = rng.choice(hands[self.SET_ASIDE])
            hands[dealer] = sorted([*hands[dealer], history[discard_at]])
        history[1 : self.UPCARD_AT] = [hands[(dealer + at) % 4][at // 4] for at in range(20)]
        return history

    def call_at(self, history: Sequence[int]) -> int | None:
        """Return the place of the bid that named trumps."""
        bids = range(self.UPCARD_AT + 1, len(history))
        return next((at for at in bids if history[at] != self.PASS), None)

    def discard_at(self, history: Sequence[int]) -> int | None:
        """Return the place of the dealer's discard, which follows a call in the first round."""
        call_at = self.call_at(history)
        return call_at + 1 if call_at is not None and call_at <= self.UPCARD_AT + 4 else None

    def is_private(self, spiel: Any) -> bool:
        history = spiel.history()
        return self.discard_at(history) == len(history)


def sort_hand(history: list[int], seat: int, size: int) -> None:
    """Nobody is shown in what order their cards were dealt."""
    hand = slice(seat * size, (seat + 1) * size)
    history[hand] = sorted(history[hand])


def plain_suit(card: int) -> int:
    return card % 4


def voids_in(
    plays: Sequence[tuple[int, int]], trick_size: int, suit: Callable[[int], int]
) -> set[tuple[int, int]]:
    """Return each player and suit such that the player has failed to follow it."""
    voids = set()
    for at, (player, card) in enumerate(plays):
        led = suit(plays[at - at % trick_size][1])
        if suit(card) != led:
            voids.add((player, led))
    return voids


def deal_the_rest(
    deck: Iterable[int],
    known: Mapping[int, int],
    sizes: Sequence[int],
    voids: set[tuple[int, int]],
    suit: Callable[[int], int],
    rng: Random,
) -> list[list[int]]:
    """Return sorted hands of these sizes, with the known cards, and no other in a void suit."""
    hands: list[list[int]] = [[] for _ in sizes]
    for card, player in known.items():
        hands[player].append(card)
    room = {player: size - len(hands[player]) for player, size in enumerate(sizes)}
    unseen = [card for card in deck if card not in known]
    rng.shuffle(unseen)
    # By Hall's theorem, a deal can be finished so long as no set of suits has more cards left than
    # there is room among those who may hold any. `spare` is that margin, by a mask of suits.
    may_hold = {
        player: sum(1 << each for each in range(4) if (player, each) not in voids)
        for player in room
    }
    spare = {
        suits: sum(room[player] for player in room if may_hold[player] & suits)
        - sum(suits >> suit(card) & 1 for card in unseen)
        for suits in range(1, 16 if voids else 1)
    }
    for card in unseen:
        bit = 1 << suit(card)
        others = [suits for suits in spare if not suits & bit]
        takers = [
            player
            for player in room
            if may_hold[player] & bit
            and all(spare[suits] for suits in others if may_hold[player] & suits)
        ]
        (taker,) = rng.choices(takers, [room[player] for player in takers])
        hands[taker].append(card)
        room[taker] -= 1
        for suits in others:
            spare[suits] -= bool(may_hold[taker] & suits)
    return [sorted(hand) for hand in hands]
