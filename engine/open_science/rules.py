"""The rules of Open Science: the set-up, a turn and its Actions. `events` has the rest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex, final

from mypy_extensions import i64

from engine.chance import Luck, to_seed
from engine.open_science.cards import (
    ARRANGE,
    DEAREST,
    DECLINE,
    END,
    LOOK,
    LOOK_DEPTH,
    NEVER,
    OPEN,
    OPENING_HAND,
    ORDER,
    ORDERS,
    PONDER,
    RESTRICTED,
    SEARCH,
    TOOL_BOX,
    Box,
)
from engine.open_science.events import (
    ARRANGES,
    BECOMES,
    BEGINS,
    DECLINES,
    ENDS,
    FORGETS,
    LEARNS,
    PONDERS,
    PROXIES,
    PUBLISHES,
    REFILLS,
    RESEARCHES,
    SEARCH_SHUFFLES,
    SEARCHES,
    SHUFFLES,
    TAKES,
    TEACHES,
    TRIUMPHS,
    Eventful,
    list_each,
)
from engine.open_science.player import Player, new_player, restore_player
from engine.open_science.sets import Bag, bag_of, covers, first_of, has, only, rest_of
from engine.open_science.state import (
    ACTION,
    ARRANGING,
    FORGETTING,
    MEETING,
    NOTHING,
    OFFERING,
    OVER,
    RETRACTING,
    ROLE,
    SEARCHING,
    TEACHING,
    TOOL_SHUFFLE,
)
from engine.pile import Choices, empty, pile_of
from engine.state import NOBODY, State, explain

if TYPE_CHECKING:
    from engine.game import Game


@final
class Study(Eventful):
    """A game of Open Science in progress."""

    def copy(self) -> State:
        twin = Study(
            self.game,
            self.luck,
            [player.copy() for player in self.group],
            self.deck.copy(),
            self.past.copy(),
            self.tool_box.copy(),
            self.tool_deck.copy(),
        )
        twin.copy_turn(self)
        return twin

    # The choices at each decision

    def list_moves(self, choices: Choices) -> None:
        box = self.box
        step = self.step
        if step == ACTION:
            self.list_actions(choices)
        elif step == FORGETTING:
            tools = self.group[self.to_move].tools
            is_safe = self.learned != NOTHING and self.learned not in tools.copies
            list_each(choices, tools.kinds - (only(self.learned) if is_safe else 0), box.forget, 1)
        elif step == ROLE:
            for role in range(len(box.roles)):
                if not self.is_held(role):
                    choices.add(box.become + role)
        elif step == SEARCHING:
            list_each(choices, self.ideas_in_deck(), box.take, 1)
        elif step == ARRANGING:
            self.list_orders(choices)
        elif step == TEACHING:
            self.list_lessons(choices, self.player.spare_tools.kinds)
        elif step == MEETING:
            self.list_partners(choices)
        elif step == OFFERING:
            list_each(choices, self.group[self.to_move].hand.kinds, box.offer, 1)
        elif step == RETRACTING:
            self.list_retractions(choices)
        else:
            self.list_flips(choices)

    def list_actions(self, choices: Choices) -> None:
        box = self.box
        player = self.player
        points = self.points()
        traits = player.traits
        choices.add(END)
        self.list_research(choices, box.researchable(traits.research_costs, points + self.grant))
        self.list_publications(choices, points)
        if traits.proxy != NEVER:
            open_costs = traits.publish_costs + traits.open_costs
            self.list_proxies(choices, box.publishable(open_costs, traits.proxy, points))
        if player.teach_cost() <= points:
            self.list_lessons(choices, player.spare_tools.kinds | player.tools.kinds)
        if points == 0:
            return  # A deck may make the Actions above free, but none of those below.
        tools = player.spare_tools.kinds | self.tool_box.kinds
        list_each(choices, tools & box.tools_costing_at_most[min(points, DEAREST)], box.learn, 1)
        if self.cards_left() > 0:
            choices.add(PONDER)
            choices.add_if(LOOK, traits.look <= points)
            choices.add_if(ARRANGE, traits.arrange <= points)
            if traits.search <= points and self.deck.size() > box.event_cards - self.past.size():
                choices.add(SEARCH)

    def list_research(self, choices: Choices, affordable: i64) -> None:
        ideas = affordable & self.player.hand.kinds
        access = self.access(self.player)
        while ideas != 0:
            idea = first_of(ideas)
            ideas = rest_of(ideas)
            choices.add_if(self.box.research + idea, covers(access, self.box.requires[idea]))

    def list_publications(self, choices: Choices, points: i64) -> None:
        box = self.box
        traits = self.player.traits
        as_open = as_restricted = box.publishable(traits.publish_costs, 1, points)
        if traits.open_costs != 0:
            as_open = box.publishable(traits.publish_costs + traits.open_costs, 1, points)
        as_open &= ~traits.no_open
        as_restricted &= ~traits.no_restricted
        ideas = self.player.unpublished.kinds & (as_open | as_restricted) & ~self.blocked()
        while ideas != 0:
            idea = first_of(ideas)
            ideas = rest_of(ideas)
            choices.add_if(box.publish + 2 * idea + OPEN, has(as_open, idea))
            choices.add_if(box.publish + 2 * idea + RESTRICTED, has(as_restricted, idea))

    def list_proxies(self, choices: Choices, affordable: i64) -> None:
        allowed = affordable & ~self.blocked() & ~self.player.traits.no_open
        for owner in self.group:
            if owner is not self.player:
                ideas = allowed & owner.unpublished.kinds
                list_each(choices, ideas, self.box.proxy + owner.seat, self.players)

    def list_lessons(self, choices: Choices, tools: i64) -> None:
        for other in range(self.players - 1):
            pupil = other + i64(other >= self.player.seat)
            list_each(choices, tools, self.box.teach + pupil, self.players)

    def list_orders(self, choices: Choices) -> None:
        depth = min(LOOK_DEPTH, self.deck.size())
        outcomes = empty()
        for number, order in enumerate(ORDERS):
            if len(order) == depth:
                outcome: i64 = 0  # a byte for each card
                for place in order:
                    outcome = outcome << 8 | self.deck.cards[self.deck.size() - 1 - place]
                choices.add_if(ORDER + number, not outcomes.holds(outcome))
                outcomes.put(outcome)

    def ordered(self, order: list[int]) -> list[int]:
        """The deck's top cards in a new order, topmost first."""
        return [self.deck.cards[self.deck.size() - 1 - depth] for depth in order]

    def ideas_in_deck(self) -> i64:
        ideas: i64 = 0
        for card in self.deck.cards:
            if card < self.box.first_event:
                ideas |= only(card)
        return ideas

    # From one decision to the next

    def apply(self, move: i64) -> None:
        if self.make(move):
            self.proceed()
        self.take_forced_moves()

    def choices_after(self, move: i64) -> Choices:
        while True:
            if self.make(move):
                self.proceed()
            choices = self.choices()
            if choices.size != 1:
                return choices
            move = choices.ids[0]

    def take_forced_moves(self) -> None:
        """A list of one is taken automatically."""
        while self.to_move != NOBODY:
            if self.step == ACTION and self.cards_left() > 0 and self.points() > 0:
                return  # Ponder is on offer, so there is no need to list the rest.
            choices = self.choices()
            if choices.size > 1:
                return
            if self.make(choices.ids[0]):
                self.proceed()

    def make(self, move: i64) -> bool:
        """Make a move, and return whether it is whole; if not, it has set its next step."""
        box = self.box
        players = self.players
        if move < box.research:
            return self.make_plain(move)
        if move < box.publish:
            self.research(move - box.research)
        elif move < box.learn:
            self.publish((move - box.publish) >> 1, (move - box.publish) & 1)
        elif move < box.teach:
            return self.learn(move - box.learn)
        elif move < box.proxy:
            return self.teach(
                (move - box.teach) // players, self.group[(move - box.teach) % players]
            )
        elif move < box.forget:
            self.proxy((move - box.proxy) // players, self.group[(move - box.proxy) % players])
        elif move < box.take:
            return self.forget(move - box.forget)
        elif move < box.flip:
            self.take(move - box.take)
        elif move < box.meet:
            self.flip(move - box.flip)
        elif move < box.offer:
            self.meet(move - box.meet)
            return False
        elif move < box.retract:
            return self.offer(move - box.offer)
        elif move < box.become:
            place = (move - box.retract) >> 1
            self.retract(self.group[place % players], place // players, (move - box.retract) & 1)
        else:
            return self.become(move - box.become)
        return True

    def make_plain(self, move: i64) -> bool:
        player = self.player
        if move == END:
            self.is_turn_over = True
        elif move == PONDER:
            self.spent += 1
            self.announce(PONDERS, player.seat)
            self.draw()
        elif move == LOOK:
            self.spent += player.traits.look
            self.look(LOOK_DEPTH)
        elif move == ARRANGE:
            self.spent += player.traits.arrange
            self.look(LOOK_DEPTH)
            self.step = ARRANGING
            return False
        elif move == SEARCH:
            self.spent += player.traits.search
            self.announce(SEARCHES, player.seat)
            self.step = SEARCHING
            return False
        elif move == DECLINE:
            self.announce(DECLINES, self.to_move)
        else:
            self.arrange(ORDERS[move - ORDER])
        return True

    def proceed(self) -> None:
        """Go on until someone must decide, or the game is over."""
        while not self.is_won():
            if self.event != NOTHING:
                if self.resolve():
                    return
            elif self.to_draw > 0:
                self.to_draw -= 1
                if self.cards_left() > 0:
                    self.draw()
            elif not self.is_turn_over:
                self.ask(self.player.seat, ACTION)
                return
            elif self.cards_left() > 0:
                self.begin_turn()
            else:
                break
        self.end_game()

    def begin_turn(self) -> None:
        seat = self.player.seat + 1
        player = self.player = self.group[0 if seat == self.players or self.turn == 0 else seat]
        self.turn += 1
        self.spent = self.grant = 0
        self.bonus = player.rested
        player.rested = 0
        self.is_turn_over = False
        self.to_draw = player.traits.draws
        self.announce(BEGINS, player.seat, 0, self.turn, self.cards_left())
        self.draw()

    def end_game(self) -> None:
        self.ask(NOBODY, OVER)
        if self.is_logging:
            is_won = self.is_won()
            self.announce(ENDS, self.player.seat, int(is_won), self.insights, self.cards_left())
            for player in self.group:
                if is_won and self.meets_objective(player):
                    self.announce(TRIUMPHS, player.seat, player.role)

    # The set-up

    def become(self, role: i64) -> bool:
        player = self.group[self.to_move]
        player.role = role
        player.sum_career()
        self.announce(BECOMES, player.seat, role)
        if self.turn == 0:
            if player.seat + 1 < self.players:
                self.to_move += 1
                return False
            self.deal_cards()
        return self.fits_tools(player)

    def deal_cards(self) -> None:
        self.shuffle(0)
        for player in self.group:
            player.starters = OPENING_HAND
            place = self.deck.size()
            while player.hand.size < OPENING_HAND:
                place -= 1
                card = self.deck.cards[place]
                if card < self.box.first_event and self.box.requires[card] == 0:
                    player.hand.add(self.deck.take_at(place))
        self.shuffle(1)
        self.tool_deck.sort(len(self.box.tools))
        self.tool_deck.shuffle(self.luck.shuffler(TOOL_SHUFFLE))
        for _ in range(min(TOOL_BOX, self.tool_deck.size())):
            self.tool_box.add(self.tool_deck.take())
        self.is_turn_over = True

    # Actions

    def research(self, idea: i64) -> None:
        player = self.player
        cost = player.research_cost(idea)
        granted = min(cost, self.grant)
        self.grant -= granted
        self.spent += cost - granted
        player.show_and_remove(idea)
        player.unpublished.add(idea)
        self.announce(RESEARCHES, player.seat, idea, cost)

    def publish(self, idea: i64, token: i64) -> None:
        self.spent += self.player.publish_cost(idea, token)
        self.put_token(self.player, idea, token)
        self.announce(PUBLISHES, self.player.seat, idea, token)

    def proxy(self, idea: i64, owner: Player) -> None:
        self.spent += self.player.publish_cost(idea, OPEN, self.player.traits.proxy)
        self.put_token(owner, idea, OPEN)
        self.announce(PROXIES, self.player.seat, idea, owner.seat)

    def put_token(self, owner: Player, idea: i64, token: i64) -> None:
        owner.unpublished.remove(idea)
        owner.outputs(token).add(idea)
        self.index_outputs()

    def learn(self, tool: i64) -> bool:
        player = self.player
        self.spent += self.box.tools[tool].cost
        self.announce(LEARNS, player.seat, tool)
        if not player.spare_tools.remove(tool):
            self.tool_box.remove(tool)
            if self.tool_deck.size() > 0:
                refill = self.tool_deck.take()
                self.tool_box.add(refill)
                self.announce(REFILLS, player.seat, refill)
        player.activate(tool)
        self.learned = tool
        return self.fits_tools(player)

    def teach(self, tool: i64, pupil: Player) -> bool:
        player = self.player
        if self.step == ACTION:
            self.spent += player.teach_cost()
        if not player.spare_tools.remove(tool):
            player.tools.remove(tool)
            player.sum_tools()
        pupil.activate(tool)
        self.announce(TEACHES, player.seat, tool, pupil.seat)
        return self.fits_tools(pupil) and self.fits_tools(player)

    def forget(self, tool: i64) -> bool:
        player = self.group[self.to_move]
        player.tools.remove(tool)
        player.spare_tools.add(tool)
        player.sum_tools()
        self.announce(FORGETS, player.seat, tool)
        return self.fits_tools(player) and self.fits_tools(self.player)

    def arrange(self, order: list[int]) -> None:
        for depth, card in enumerate(self.ordered(order)):
            self.deck.cards[self.deck.size() - 1 - depth] = card
        for other in self.group:
            if other is not self.player:
                other.sees = 0
        self.announce(ARRANGES, self.player.seat, 0, len(order))

    def take(self, idea: i64) -> None:
        player = self.player
        self.deck.remove(idea)
        player.hand.add(idea)
        self.confide(self.eyes_on_hand(player), TAKES, player.seat, idea, 0, 0)
        self.shuffle(SEARCH_SHUFFLES + self.searches)
        self.searches += 1
        self.announce(SHUFFLES, player.seat, 0, self.cards_left())


explain(Study)


def deal(game: Game, box: Box, seed: SupportsIndex) -> Study:
    tools = box.tool_cards.copy()
    group = [new_player(box, seat) for seat in range(box.players)]
    study = Study(game, Luck(to_seed(seed)), group, box.cards.copy(), empty(), Bag(), tools)
    if box.deals_roles:
        roles = box.role_cards.copy()
        roles.shuffle(study.luck.shuffler(3))
        while not study.become(roles.take()):
            pass
        study.proceed()
    study.take_forced_moves()
    return study


def restore(game: Game, box: Box, snapshot: Any) -> Study:
    group = [restore_player(box, seat, each) for seat, each in enumerate(snapshot["group"])]
    deck, past, tool_deck = [pile_of(cards) for cards in snapshot["piles"]]
    tool_box = bag_of(snapshot["tool_box"])
    study = Study(game, Luck(to_seed(snapshot["luck"])), group, deck, past, tool_box, tool_deck)
    study.restore_turn(snapshot)
    return study
