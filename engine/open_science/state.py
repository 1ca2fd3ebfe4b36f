"""A position in Open Science: where everything lies, who knows what, and how it scores."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import i64, u64

from engine.chance import Luck, Rng
from engine.open_science.cards import MOST, NONE, POINTS_A_TURN, SOME, Box
from engine.open_science.player import NO_ROLE, Player
from engine.open_science.sets import Bag
from engine.pile import Pile, empty, pile_of, zeros
from engine.state import State

if TYPE_CHECKING:
    from engine.game import Game

# What is being decided
ACTION: Final[i64] = 0
ROLE: Final[i64] = 1
ARRANGING: Final[i64] = 2
SEARCHING: Final[i64] = 3
FORGETTING: Final[i64] = 4
FLIPPING: Final[i64] = 5
MAY_FLIP: Final[i64] = 6
TEACHING: Final[i64] = 7
MEETING: Final[i64] = 8
OFFERING: Final[i64] = 9
RETRACTING: Final[i64] = 10
OVER: Final[i64] = 11

NOTHING: Final[i64] = -1
TOOL_SHUFFLE: Final[i64] = 2  # its occasion


class Position(State):
    def __init__(
        self,
        game: Game,
        luck: Luck,
        group: list[Player],
        deck: Pile,
        past: Pile,
        tool_box: Bag,
        tool_deck: Pile,
    ) -> None:
        super().__init__(game, len(group))
        self.box: Box = group[0].box
        self.luck = luck
        self.group = group
        self.player = group[0]  # whose turn it is
        self.deck = deck
        self.past = past  # the Events drawn so far
        self.tool_box = tool_box
        self.tool_deck = tool_deck
        self.step: i64 = ROLE
        self.turn: i64 = 0  # 0 until the cards are dealt
        self.spent: i64 = 0
        self.bonus: i64 = 0  # points for this turn only
        self.grant: i64 = 0  # points for Research only
        self.is_turn_over = False
        self.searches: i64 = 0
        # How many of the top cards anyone has seen. It outlasts their `sees` when another arranges.
        self.seen: i64 = 0
        self.event: i64 = NOTHING  # the Event being resolved
        self.cue: i64 = 0  # how much of its script has begun
        self.to_draw: i64 = 0  # cards still to be drawn, once no Event is under way
        self.to_ask: i64 = 0  # players still to be asked about a flip
        self.learned: i64 = NOTHING  # the Tool that may not be forgotten
        self.partner: i64 = NOTHING
        self.offered: i64 = NOTHING  # the Idea that the drawer will swap
        # Worked out by `index_outputs`
        self.open: i64 = 0
        self.restricted: i64 = 0
        self.insights: i64 = 0

    def index_outputs(self) -> None:
        """Call it after any change to what is published."""
        self.open = self.restricted = self.insights = 0
        for player in self.group:
            self.open |= player.open.kinds
            self.restricted |= player.restricted.kinds
            if player.published() & self.box.insights != 0:
                self.insights += player.open.count(self.box.insights)
                self.insights += player.restricted.count(self.box.insights)

    def cards_left(self) -> i64:
        """How many cards can be drawn before the ideas run out."""
        return self.deck.size() - self.box.early_end

    def points(self) -> i64:
        return max(0, POINTS_A_TURN + self.player.traits.points + self.bonus - self.spent)

    def access(self, player: Player) -> i64:
        """The set of Ideas that a player may build on."""
        shared = self.restricted if self.box.shares_restricted else player.restricted.kinds
        restricted = (shared & ~player.traits.bar) | (self.restricted & player.traits.unbar)
        return player.unpublished.kinds | self.open | restricted

    def blocked(self) -> i64:
        """The Insights that cannot be published, since another copy is."""
        if not self.box.needs_distinct_insights:
            return 0
        return (self.open | self.restricted) & self.box.insights

    def is_held(self, role: i64) -> bool:
        for player in self.group:
            if player.role == role:
                return True
        return False

    def shuffle(self, occasion: i64) -> None:
        """Order the deck as a whole set of cards would fall on this occasion.

        Games that differ by a few cards then still shuffle alike.
        """
        box = self.box
        copies = zeros(self.box.kinds)
        for card in self.deck.cards:
            copies[card] += 1
        order = zeros(box.cards.size())
        rng = self.luck.shuffler(occasion)
        for place in range(len(order)):
            other = rng.below(place + 1)
            order[place] = order[other]
            order[other] = place
        filled: i64 = 0
        deck = self.deck.cards
        for place in order:
            card = box.cards.cards[place]
            if filled < len(deck):  # A card that is not in the deck is written over by the next.
                deck[filled] = card
                filled += i64(box.copy_numbers.cards[place] < copies[card])
        self.seen = 0
        for player in self.group:
            player.sees = 0

    # Scoring

    def is_won(self) -> bool:
        return self.insights >= self.box.target

    def meets_objective(self, player: Player) -> bool:
        objective = None if player.role == NO_ROLE else self.box.roles[player.role].objective
        if objective is None:
            return False
        own = player.count(objective)
        if objective.goal == SOME or objective.goal == NONE:
            return (own > 0) == (objective.goal == SOME)
        most: i64 = 0
        for other in self.group:
            most = max(most, other.count(objective))
        return 0 < own == most if objective.goal == MOST else most == 0

    def team_hundredths(self) -> i64:
        return 100 + self.cards_left() if self.is_won() else 10 * self.insights

    def score(self, seat: i64) -> float:
        is_personal_victory = self.is_won() and self.meets_objective(self.group[seat])
        return float(self.team_hundredths() + (5 if is_personal_victory else 0)) / 100

    # Copying

    def snapshot(self) -> Any:
        piles = [self.deck, self.past, self.tool_deck]
        snapshot: dict[str, Any] = {
            "luck": self.luck.seed,
            "group": [player.snapshot() for player in self.group],
            "piles": [pile.to_list() for pile in piles],
            "tool_box": self.tool_box.to_list(),
            "seats": [self.player.seat, self.to_move, self.partner],
            "turn": [self.step, self.turn, self.spent, self.bonus, self.grant, self.searches],
            "event": [self.event, self.cue, self.to_ask, self.learned, self.offered],
            "is_turn_over": self.is_turn_over,
        }
        if self.to_draw > 0:
            snapshot["to_draw"] = self.to_draw
        return snapshot

    def restore_turn(self, snapshot: Any) -> None:
        active, self.to_move, self.partner = snapshot["seats"]
        self.player = self.group[active]
        self.step, self.turn, self.spent, self.bonus, self.grant, self.searches = snapshot["turn"]
        self.event, self.cue, self.to_ask, self.learned, self.offered = snapshot["event"]
        self.is_turn_over = snapshot["is_turn_over"]
        self.to_draw = snapshot.get("to_draw", 0)
        self.seen = max([player.sees for player in self.group])
        self.index_outputs()

    def copy_turn(self, other: Position) -> None:
        self.player = self.group[other.player.seat]
        self.to_move = other.to_move
        self.partner = other.partner
        self.step = other.step
        self.turn = other.turn
        self.spent = other.spent
        self.bonus = other.bonus
        self.grant = other.grant
        self.searches = other.searches
        self.event = other.event
        self.cue = other.cue
        self.to_ask = other.to_ask
        self.learned = other.learned
        self.offered = other.offered
        self.is_turn_over = other.is_turn_over
        self.seen = other.seen
        self.open = other.open
        self.restricted = other.restricted
        self.insights = other.insights
        self.to_draw = other.to_draw

    # Guessing

    def reshuffle(self, luck: Luck) -> None:
        self.luck = luck
        top = empty()
        for _ in range(self.seen):
            top.put(self.deck.take())
        self.deck.reshuffle(luck, self.box.kinds)
        while top.size() > 0:
            self.deck.put(top.take())
        self.tool_deck.sort(len(self.box.tools))
        self.tool_deck.shuffle(luck.shuffler(TOOL_SHUFFLE))

    def redeal(self, seat: i64, seed: u64) -> None:
        rng = Rng(seed)
        box = self.box
        deck = self.deck
        known_top = empty()
        for _ in range(self.group[seat].sees):
            known_top.put(deck.take())
        unseen = empty()
        # Someone searching sees every Idea in the deck, though not their order.
        if self.step != SEARCHING or self.to_move != seat:
            self.deck = empty()
            for card in deck.cards:
                (unseen if card < box.first_event else self.deck).put(card)
        self.guess_hands(seat, unseen, rng)
        self.deck.put_all(unseen)
        self.deck.sort(box.kinds)
        self.deck.shuffle(rng)
        while known_top.size() > 0:
            self.deck.put(known_top.take())
        self.tool_deck.sort(len(box.tools))
        self.tool_deck.shuffle(rng)
        if self.offered != NOTHING and self.player.seat != seat:
            self.offered = self.player.hand.to_list()[rng.below(self.player.hand.size)]
        self.luck = Luck(rng.next())

    def guess_hands(self, seat: i64, unseen: Pile, rng: Rng) -> None:
        """Pool the Ideas in hand that the seat does not know with `unseen`, and deal them again."""
        if self.box.has_open_hands:
            return
        others = [player for player in self.group if player.seat != seat]
        sizes = pile_of([player.hand.size for player in others])
        for player in others:
            known = player.known_to(seat)
            hand = player.hand
            player.hand = known.copy()
            while hand.size > 0:
                idea = hand.take()
                if not known.remove(idea):
                    unseen.put(idea)
            player.keep_sightings(seat)
        unseen.sort(self.box.first_event)
        unseen.shuffle(rng)
        for player in others:
            for _ in range(player.starters):
                player.hand.add(self.take_starter(unseen))
        unseen.shuffle(rng)
        for place, player in enumerate(others):
            while player.hand.size < sizes.cards[place]:
                player.hand.add(unseen.take())

    def take_starter(self, ideas: Pile) -> i64:
        place = ideas.size() - 1
        while self.box.requires[ideas.cards[place]] != 0:
            place -= 1
        return ideas.take_at(place)
