"""Gives each legal move a worth, and makes the best.

Work on the nearest Insights comes first; then Tools, Searches and decoys against retraction; and
with points that the group has no use for, the player's own objective. It reads the tables, never
its partners' minds: whatever they leave undone, it does itself if it can.
"""

import math
from typing import Final, final

from mypy_extensions import i64

from bots.heuristic.open_science.objective import seeks_restricted, serves_objective
from bots.heuristic.open_science.outlook import Chains, Outlook
from bots.heuristic.open_science.tools import learn_worth, role_worth, teach_worth, traits_worth
from bots.heuristic.policy import Policy
from engine.open_science.cards import (
    ARRANGE,
    DECLINE,
    END,
    OPEN,
    ORDER,
    ORDERS,
    POINTS_A_TURN,
    RESTRICTED,
    SEARCH,
)
from engine.open_science.game import OpenScience
from engine.open_science.rules import Study
from engine.open_science.sets import covers, first_of, has, rest_of
from engine.open_science.state import ACTION
from engine.state import State

WIN: Final = 1e6
URGENCY: Final = 12.0  # for an Insight that lacks nothing else; half that if it lacks one card
RESEARCH: Final = 6.5
PUBLISH_INSIGHT: Final = 5.4
OWN_COPY: Final = 4.0  # of an Idea that this player cannot access, and needs
SEARCHING: Final = 2.0
OPEN_COPY: Final = 2.0  # of an Idea that a partner cannot access
DECOY: Final = 0.85  # of the harm that it would save
IDLE: Final = 0.1  # what may help, if the points are spare
FOR_MYSELF: Final = 0.01  # less than anything that helps the group
AGAINST: Final = -1.0


@final
class Colleague(Policy):
    def __init__(
        self, game: OpenScience, publishes_open: bool = True, weighs_up: bool = True
    ) -> None:
        self.box = game.box
        self.chains = Chains(game.box)
        self.publishes_open = publishes_open
        self.weighs_up = weighs_up  # or else it publishes Open whenever it may

    def pick(self, state: State) -> i64:
        assert isinstance(state, Study)
        outlook = Outlook(self.chains, state, state.group[state.to_move])
        choices = state.choices()
        best = choices.ids[0]
        most = -math.inf
        for place in range(choices.size):
            move = choices.ids[place]
            if state.step == ACTION:
                worth = self.action_worth(outlook, move)
            else:
                worth = self.answer_worth(outlook, state, move)
            if worth > most:
                best = move
                most = worth
        return self.last_errand(state, best) if most == WIN else best

    def is_obvious(self, state: State) -> bool:
        """Research on the way to an Insight is always worth doing."""
        assert isinstance(state, Study)
        idea = self.pick(state) - self.box.research
        is_research = 0 <= idea < self.box.first_event
        return is_research and has(Outlook(self.chains, state, state.player).wanted, idea)

    def last_errand(self, study: Study, winner: i64) -> i64:
        """A move for the player's own objective that leaves the win on offer, or else the win."""
        if study.meets_objective(study.player):
            return winner
        choices = study.choices()
        for place in range(choices.size):
            move = choices.ids[place]
            if move != winner and self.is_allowed(move) and serves_objective(study, move):
                trial = study.copy()
                assert isinstance(trial, Study)
                # Not `apply`, which could run on into a hidden card.
                if trial.make(move) and trial.choices().holds(winner):
                    return move
        return winner

    def is_allowed(self, move: i64) -> bool:
        if self.publishes_open:
            return True
        box = self.box
        is_open = box.publish <= move < box.learn and (move - box.publish) & 1 == OPEN
        return not (is_open or box.proxy <= move < box.forget)

    # Actions

    def action_worth(self, outlook: Outlook, move: i64) -> float:
        """Free Actions come first, and dear ones are marked down."""
        if move == END:
            return 0.0
        worth = self.group_worth(outlook, move) if self.is_allowed(move) else AGAINST
        if worth == WIN or worth < 0:
            return worth
        if worth < FOR_MYSELF:
            worth = FOR_MYSELF if serves_objective(outlook.study, move) else 0.0
        cost = self.cost(outlook, move) if worth > 0 else 1
        return worth / (0.75 + 0.25 * float(cost) if cost > 0 else 0.05)

    def cost(self, outlook: Outlook, move: i64) -> i64:
        box = self.box
        me = outlook.me
        if move < box.research:
            return me.traits.search if move == SEARCH else me.traits.arrange
        if move < box.publish:
            return max(0, me.research_cost(move - box.research) - outlook.study.grant)
        if move < box.learn:
            return me.publish_cost((move - box.publish) >> 1, (move - box.publish) & 1)
        if move < box.teach:
            return box.tools[move - box.learn].cost
        if move < box.proxy:
            return me.teach_cost()
        return me.publish_cost((move - box.proxy) // box.players, OPEN, me.traits.proxy)

    def group_worth(self, outlook: Outlook, move: i64) -> float:
        box = self.box
        me = outlook.me
        if move == SEARCH and outlook.wanted & ~outlook.hand != 0:
            return SEARCHING / (1 + 0.7 * outlook.strain(me))
        if move == ARRANGE and me.sees < 2:
            return 2 * IDLE
        if move < box.research:
            return AGAINST  # Pondering only runs the deck down.
        if move < box.publish:
            return self.research_worth(outlook, move - box.research)
        if move < box.learn:
            idea = (move - box.publish) >> 1
            is_open = (move - box.publish) & 1 == OPEN
            if is_open or not self.publishes_open or has(me.traits.no_open, idea):
                return self.publish_worth(outlook, idea, is_open)
            return self.restricting_worth(outlook, idea)
        if move < box.teach:
            return learn_worth(outlook, move - box.learn)
        if move < box.proxy:
            return self.lesson_worth(outlook, move)
        return self.publish_worth(outlook, (move - box.proxy) // box.players, True)

    def research_worth(self, outlook: Outlook, idea: i64) -> float:
        me = outlook.me
        is_insight = has(self.box.insights, idea)
        if has(outlook.wanted, idea):
            return RESEARCH + URGENCY * outlook.urgency[idea] + (1.3 if is_insight else 0.0)
        if me.unpublished.holds(idea):
            return 0.0
        if has(outlook.mine_require & ~outlook.access, idea):
            return OWN_COPY + outlook.urgency[idea]
        if not has(outlook.published, idea) and (is_insight or has(outlook.called_for, idea)):
            return IDLE  # A partner has it, and may never publish it.
        if is_insight:
            return 0.0
        can_open = self.publishes_open and not has(me.traits.no_open, idea)
        if can_open and has(outlook.called_for & ~outlook.shared, idea):
            return OPEN_COPY
        return 0.8 * DECOY * max(0.0, outlook.decoy_worth(idea))

    def restricting_worth(self, outlook: Outlook, idea: i64) -> float:
        """By choice. It takes a reason, and must not shut a partner out of what they need."""
        me = outlook.me
        price = me.publish_cost(idea, OPEN)
        is_sought = seeks_restricted(me, idea)
        is_cheaper = me.publish_cost(idea, RESTRICTED) < price
        worth = self.publish_worth(outlook, idea, False)
        if is_cheaper and price > POINTS_A_TURN + me.traits.points:
            return worth  # No turn would be enough for Open.
        if not (self.weighs_up and (is_cheaper or is_sought)):
            return AGAINST
        if worth != WIN and has(outlook.called_for & outlook.unreadable_if_restricted(), idea):
            return AGAINST
        return worth + FOR_MYSELF if is_sought and FOR_MYSELF <= worth < WIN else worth

    def publish_worth(self, outlook: Outlook, idea: i64, is_open: bool) -> float:
        me = outlook.me
        if has(self.box.insights, idea):
            return WIN if outlook.study.insights + 1 >= self.box.target else PUBLISH_INSIGHT
        if not is_open and has(outlook.mine_require & me.traits.bar & ~me.traits.unbar, idea):
            return AGAINST  # It would lock its own author out.
        if has(outlook.mine_require & ~outlook.access, idea):
            return 1 + URGENCY  # by proxy, for this player's own use
        if has(outlook.called_for & ~outlook.shared, idea):
            if not has(outlook.published, idea):
                return 1 + URGENCY * outlook.urgency[idea]
            if is_open:
                return 1.2 * OPEN_COPY
        return DECOY * outlook.decoy_worth(idea)

    def lesson_worth(self, outlook: Outlook, move: i64) -> float:
        lesson = move - self.box.teach
        players = self.box.players
        return teach_worth(outlook, lesson // players, outlook.study.group[lesson % players])

    # Decisions that Events and Actions lead to

    def answer_worth(self, outlook: Outlook, study: Study, move: i64) -> float:
        box = self.box
        if move == DECLINE:
            return AGAINST if self.publishes_open else WIN / 2
        if move < box.research:
            cards = study.ordered(ORDERS[move - ORDER])
            return sum([self.draw_worth(outlook, card) / (1 + n) for n, card in enumerate(cards)])
        if move < box.proxy:
            return self.lesson_worth(outlook, move)
        if move < box.take:
            return -traits_worth(outlook, outlook.me, box.tools[move - box.forget].traits)
        if move < box.flip:
            return self.take_worth(outlook, move - box.take)
        if move < box.meet:
            idea = move - box.flip
            if has(outlook.called_for | outlook.mine_require, idea):
                return 1 + outlook.urgency[idea]
            return 2 * AGAINST if self.weighs_up and seeks_restricted(outlook.me, idea) else 0.0
        if move < box.offer:
            return -float(study.group[move - box.meet].hand.size)
        if move < box.retract:
            return -self.keep_worth(outlook, move - box.offer)
        if move < box.become:
            idea = ((move - box.retract) >> 1) // box.players
            harm = outlook.harm(idea, outlook.copies_published(idea) > 1)
            return -harm - (IDLE if (move - box.retract) & 1 == OPEN else 0.0)
        return role_worth(box.roles[move - box.become].traits)

    def draw_worth(self, outlook: Outlook, card: i64) -> float:
        if card >= self.box.first_event:
            return -1.0 if self.chains.threats[card - self.box.first_event] != 0 else -0.2
        return 1 + outlook.urgency[card] if has(outlook.wanted & ~outlook.hand, card) else 0.0

    def keep_worth(self, outlook: Outlook, idea: i64) -> float:
        """An Idea that is stuck in this hand may move in another."""
        if not has(outlook.wanted & outlook.hand, idea):
            return 0.0
        return 1.0 if covers(outlook.access | outlook.hand, self.box.requires[idea]) else 0.5

    def take_worth(self, outlook: Outlook, idea: i64) -> float:
        """Best is an Idea that can be researched at once, and that no draw is likely to bring."""
        if not has(outlook.wanted & ~outlook.hand, idea):
            return (
                IDLE if has(outlook.mine_require & ~outlook.access & ~outlook.hand, idea) else 0.0
            )
        worth = 0.0
        for insight in self.chains.insights:
            needed = self.chains.missing(insight, outlook.on_tables) & ~outlook.hand
            if has(needed, idea):
                lack = 0.4
                while needed != 0:
                    lack += self.lack(outlook, first_of(needed))
                    needed = rest_of(needed)
                worth += math.pow(lack, -0.35)
        worth *= 5.0 if covers(outlook.access, self.box.requires[idea]) else 1.0
        return worth * self.lack(outlook, idea) * (2.7 if self.box.ideas[idea].copies == 1 else 1.0)

    def lack(self, outlook: Outlook, idea: i64) -> float:
        """How far the group is from a wanted Idea. A searcher can tell if it is in a hand."""
        copies: i64 = 0
        for card in outlook.study.deck.cards:
            copies += 1 if card == idea else 0
        if copies == self.box.ideas[idea].copies:
            return 1.0
        # If its holder could have researched it by now, they may never do so.
        return 0.25 if covers(outlook.published, self.box.requires[idea]) else 0.1
