"""Drawing a card, and what the Events do."""

from typing import Final

from mypy_extensions import i64

from engine.open_science.cards import (
    CHANGE_ROLE,
    DECLINE,
    DRAW,
    EACH_MAY_FLIP,
    END_TURN,
    EXCHANGE,
    FLIP,
    LOSE_UNPUBLISHED,
    NEXT_TURN,
    PEEK,
    POINTS,
    RESEARCH_POINTS,
    RETRACT,
    TEACH,
    UNPUBLISHED,
    Effect,
)
from engine.open_science.player import Player, sighting
from engine.open_science.sets import first_of, has, only, rest_of
from engine.open_science.state import (
    FLIPPING,
    FORGETTING,
    MAY_FLIP,
    MEETING,
    NOTHING,
    OFFERING,
    RETRACTING,
    ROLE,
    TEACHING,
    Position,
)
from engine.pile import Choices
from engine.state import EVERYONE

# Kinds of logged event, which `text` puts into words
BECOMES: Final[i64] = 0
BEGINS: Final[i64] = 1
DRAWS_IDEA: Final[i64] = 2
DRAWS_EVENT: Final[i64] = 3
PONDERS: Final[i64] = 4
RESEARCHES: Final[i64] = 5
PUBLISHES: Final[i64] = 6
PROXIES: Final[i64] = 7
LEARNS: Final[i64] = 8
REFILLS: Final[i64] = 9
TEACHES: Final[i64] = 10
FORGETS: Final[i64] = 11
LOOKS: Final[i64] = 12
SEES: Final[i64] = 13
ARRANGES: Final[i64] = 14
SEARCHES: Final[i64] = 15
TAKES: Final[i64] = 16
FLIPS: Final[i64] = 17
DECLINES: Final[i64] = 18
MEETS: Final[i64] = 19
GIVES: Final[i64] = 20
RETRACTS: Final[i64] = 21
LOSES: Final[i64] = 22
SHUFFLES: Final[i64] = 23
ENDS: Final[i64] = 24
TRIUMPHS: Final[i64] = 25

# The occasions of shuffles: the set-up's, then each Event's own, then each Search's
EVENT_SHUFFLES: Final[i64] = 8
SEARCH_SHUFFLES: Final[i64] = 1 << 32


def list_each(choices: Choices, cards: i64, first: i64, stride: i64) -> None:
    """Add a move for each of a set of cards, from a run of ids that begins at `first`."""
    while cards != 0:
        choices.add(first + stride * first_of(cards))
        cards = rest_of(cards)


class Eventful(Position):
    def ask(self, seat: i64, step: i64) -> None:
        self.to_move = seat
        self.step = step

    def fits_tools(self, player: Player) -> bool:
        """Whether a player is within their limit. If not, they are asked to forget a Tool."""
        if player.tools.size > player.tool_limit():
            self.ask(player.seat, FORGETTING)
            return False
        self.learned = NOTHING
        return True

    def eyes_on_hand(self, player: Player) -> i64:
        return EVERYONE if self.box.has_open_hands else 1 << player.seat

    def draw(self) -> None:
        player = self.player
        card = self.deck.take()
        is_idea = card < self.box.first_event
        witnesses = self.eyes_on_hand(player)
        self.seen = max(0, self.seen - 1)
        for other in self.group:
            if other.sees > 0:
                other.sees -= 1
                if is_idea and not has(witnesses, other.seat):
                    player.sightings.file(sighting(card, other.seat))
                    witnesses |= 1 << other.seat
        if is_idea:
            player.hand.add(card)
            self.confide(witnesses, DRAWS_IDEA, player.seat, card, 0, 0)
            return
        self.event = card - self.box.first_event
        self.cue = 0
        self.past.put(self.event)
        self.announce(DRAWS_EVENT, player.seat, self.event)
        if self.box.events[self.event].is_kept:
            player.kept.add(self.event)
            player.sum_career()

    def look(self, depth: i64) -> None:
        player = self.player
        deck = self.deck
        depth = min(depth, deck.size())
        player.sees = max(player.sees, depth)
        self.seen = max(self.seen, depth)
        if self.is_logging and depth > 0:
            self.announce(LOOKS, player.seat, 0, depth)
            for place in range(depth):
                card = deck.cards[deck.size() - 1 - place]
                self.confide(1 << player.seat, SEES, player.seat, card, place, 0)

    def effect(self) -> Effect:
        """The effect under way."""
        return self.box.events[self.event].script[self.cue - 1]

    def resolve(self) -> bool:
        """Take the Event a step further, and return whether someone must now decide."""
        if self.to_ask > 0:
            other = self.group[(self.player.seat + self.players - self.to_ask) % self.players]
            self.to_ask -= 1
            self.ask(other.seat, MAY_FLIP)
            return other.restricted.kinds & self.effect().ideas != 0
        if self.cue == len(self.box.events[self.event].script):
            self.event = NOTHING
            self.cue = 0
            return not self.fits_tools(self.player)
        self.cue += 1
        return self.begin_effect(self.effect())

    def begin_effect(self, effect: Effect) -> bool:
        player = self.player
        kind = effect.kind
        if kind == RETRACT:
            self.ask(player.seat, RETRACTING)
            return (self.open | self.restricted) & effect.ideas != 0
        if kind == FLIP:
            self.ask(player.seat, FLIPPING)
            return player.restricted.kinds & effect.ideas != 0
        if kind == TEACH:
            self.ask(player.seat, TEACHING)
            return player.spare_tools.size > 0 and self.players > 1
        if kind == EXCHANGE:
            self.ask(player.seat, MEETING)
            return player.hand.size > 0 and self.choices().size > 0
        if kind == CHANGE_ROLE:
            self.ask(player.seat, ROLE)
            return len(self.box.roles) > self.players
        if kind == EACH_MAY_FLIP:
            self.to_ask = self.players
        elif kind == POINTS and effect.duration == NEXT_TURN:
            player.rested += effect.amount
        elif kind == POINTS:
            self.bonus += effect.amount
        elif kind == RESEARCH_POINTS:
            self.grant += effect.amount
        elif kind == DRAW:
            self.to_draw += effect.amount
        elif kind == PEEK:
            self.look(effect.amount)
        elif kind == END_TURN:
            self.is_turn_over = True
        elif kind == LOSE_UNPUBLISHED and player.unpublished.kinds & effect.ideas != 0:
            self.give_back(player, UNPUBLISHED, effect.ideas)
            self.shuffle_after_event()
        return False

    # Flips

    def list_flips(self, choices: Choices) -> None:
        list_each(
            choices,
            self.group[self.to_move].restricted.kinds & self.effect().ideas,
            self.box.flip,
            1,
        )
        if self.step == MAY_FLIP:
            choices.add(DECLINE)

    def flip(self, idea: i64) -> None:
        owner = self.group[self.to_move]
        owner.restricted.remove(idea)
        owner.open.add(idea)
        self.index_outputs()
        self.announce(FLIPS, owner.seat, idea)

    # The conference

    def list_partners(self, choices: Choices) -> None:
        for other in self.group:
            if other is not self.player and other.hand.size > 0:
                choices.add(self.box.meet + other.seat)

    def meet(self, partner: i64) -> None:
        self.partner = partner
        self.step = OFFERING
        self.announce(MEETS, self.player.seat, 0, partner)

    def offer(self, idea: i64) -> bool:
        """Return whether the swap is made: the drawer's pick waits, unseen, for the partner's."""
        if self.offered == NOTHING:
            self.offered = idea
            self.to_move = self.partner
            return False
        partner = self.group[self.partner]
        self.hand_over(self.player, partner, self.offered)
        self.hand_over(partner, self.player, idea)
        if not self.box.has_open_hands:
            partner.sightings.file(sighting(self.offered, self.player.seat))
            self.player.sightings.file(sighting(idea, partner.seat))
        self.partner = self.offered = NOTHING
        return True

    def hand_over(self, giver: Player, taker: Player, idea: i64) -> None:
        giver.hand.remove(idea)
        taker.hand.add(idea)
        # To the others, it could have been any card.
        giver.keep_sightings(taker.seat)
        giver.sightings.remove(sighting(idea, taker.seat))
        giver.starters = max(0, giver.starters - 1)
        witnesses = self.eyes_on_hand(giver) | 1 << taker.seat
        self.confide(witnesses, GIVES, giver.seat, idea, taker.seat, 0)

    # Retraction

    def list_retractions(self, choices: Choices) -> None:
        ideas = self.effect().ideas
        for owner in self.group:
            for token in range(UNPUBLISHED):
                first = self.box.retract + 2 * owner.seat + token
                list_each(choices, owner.outputs(token).kinds & ideas, first, 2 * self.players)

    def retract(self, owner: Player, idea: i64, token: i64) -> None:
        owner.outputs(token).remove(idea)
        self.index_outputs()
        self.deck.put(idea)
        self.announce(RETRACTS, self.player.seat, idea, owner.seat)
        # An Idea is lost when a copy leaves a table and no published one is left.
        lost = only(idea) & ~(self.open | self.restricted)
        while lost != 0:
            dependants = self.box.dependants(lost)
            lost = 0
            for player in self.group:
                for state in range(UNPUBLISHED + 1):
                    lost |= self.give_back(player, state, dependants)
        self.index_outputs()
        self.shuffle_after_event()

    def give_back(self, owner: Player, token: i64, ideas: i64) -> i64:
        """Return a player's Outputs of these Ideas to the deck, and say which there were."""
        outputs = owner.outputs(token)
        returned = outputs.kinds & ideas
        while outputs.kinds & ideas != 0:
            idea = first_of(outputs.kinds & ideas)
            outputs.remove(idea)
            self.deck.put(idea)
            self.announce(LOSES, owner.seat, idea)
        return returned

    def shuffle_after_event(self) -> None:
        copy: i64 = 0
        for event in self.past.cards:
            if event == self.event:
                copy += 1
        self.shuffle(EVENT_SHUFFLES + (self.event << 20 | copy << 10 | self.cue))
        self.announce(SHUFFLES, self.player.seat, 0, self.cards_left())
