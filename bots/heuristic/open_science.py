"""Rules of thumb for Open Science.

Each legal move gets a worth, and the best for its points is made. Work on the nearest Insights
comes first; then Tools, Searches and decoys against retraction; and with points that the group has
no use for, the player's own objective. It reads the tables, never its partners' minds: whatever
they leave undone, it does itself if it can.
"""

import math
import os
from typing import Final, final

from mypy_extensions import i64

from bots.heuristic.outlook import Chains, Outlook
from bots.heuristic.policy import Policy
from engine.open_science.cards import (
    ALL_TOOLS,
    ANY,
    ARRANGE,
    DECLINE,
    END,
    MOST,
    NEVER,
    NONE,
    NONE_ANYWHERE,
    OPEN,
    ORDER,
    ORDERS,
    OUTPUTS,
    SEARCH,
    SOME,
    TOOLS_IN_HAND,
    UNPUBLISHED,
    Traits,
)
from engine.open_science.game import OpenScience
from engine.open_science.player import Player, is_counted
from engine.open_science.rules import Study
from engine.open_science.sets import covers, has, in_row, only, size_of
from engine.open_science.state import ACTION
from engine.pile import zeros
from engine.state import State

W: Final[list[float]] = [
    float(x) for x in os.environ.get("W", "3,3,2,3,1,2.5,0.5,6,3,0.6,0.3,1,0.3,1,2,1").split(",")
]
WIN: Final = 1000.0
FOR_MYSELF: Final = 0.01  # less than anything that helps the group


@final
class Colleague(Policy):
    def __init__(self, game: OpenScience, publishes_open: bool = True) -> None:
        self.box = game.box
        self.chains = Chains(game.box)
        self.publishes_open = publishes_open

    def pick(self, state: State) -> i64:
        assert isinstance(state, Study)
        outlook = Outlook(self.chains, state, state.group[state.to_move])
        choices = state.choices()
        best, most = choices.ids[0], -WIN
        for place in range(choices.size):
            move = choices.ids[place]
            if state.step == ACTION:
                worth = self.action_worth(outlook, state, move)
            else:
                worth = self.answer_worth(outlook, state, move)
            if worth > most:
                best, most = move, worth
        return self.last_errand(outlook, state, best) if most >= WIN else best

    def last_errand(self, outlook: Outlook, study: Study, winner: i64) -> i64:
        """A move for the player's own objective that leaves the win on offer, or else the win."""
        if study.meets_objective(outlook.me):
            return winner
        choices = study.choices()
        for place in range(choices.size):
            move = choices.ids[place]
            if move != winner and self.is_allowed(move) and self.serves_objective(outlook, move):
                trial = study.copy()
                assert isinstance(trial, Study)
                trial.is_logging = False
                # Not `apply`, which could run on into the next turn's hidden card.
                trial.make(move)
                is_within_limit = trial.player.tools.size() <= trial.player.tool_limit()
                if is_within_limit and trial.choices().holds(winner):
                    return move
        return winner

    def is_allowed(self, move: i64) -> bool:
        box = self.box
        is_open = box.publish <= move < box.learn and (move - box.publish) & 1 == OPEN
        return self.publishes_open or not (is_open or box.proxy <= move < box.forget)

    # Actions

    def action_worth(self, outlook: Outlook, study: Study, move: i64) -> float:
        box, me = self.box, outlook.me
        if move == END:
            return 0.0
        if not self.is_allowed(move):
            return -1.0
        cost: i64 = 1
        if move < box.research:
            worth = self.search_worth(outlook) if move == SEARCH else -1.0
            if move == ARRANGE and me.sees < 2 and study.deck.size() > 1:
                worth = W[10]
            cost = me.traits.search if move == SEARCH else me.traits.arrange
        elif move < box.publish:
            worth = self.research_worth(outlook, move - box.research)
            cost = max(0, me.research_cost(move - box.research) - study.grant)
        elif move < box.learn:
            idea, is_open = (move - box.publish) >> 1, (move - box.publish) & 1 == OPEN
            if not is_open and self.publishes_open and not has(me.traits.no_open, idea):
                return -1.0
            worth, cost = self.publish_worth(outlook, idea, is_open), me.publish_cost(idea, 1)
        elif move < box.teach:
            worth, cost = (
                self.learn_worth(outlook, move - box.learn),
                box.tools[move - box.learn].cost,
            )
        elif move < box.proxy:
            worth, cost = self.teach_worth(outlook, move), me.teach_cost()
        else:
            idea = (move - box.proxy) // box.players
            worth, cost = (
                self.publish_worth(outlook, idea, True),
                me.publish_cost(idea, me.traits.proxy),
            )
        if worth >= WIN or worth < 0:
            return worth
        if worth < FOR_MYSELF and self.serves_objective(outlook, move):
            return FOR_MYSELF / float(2 + cost)
        return worth / (float(cost) if cost > 0 else 0.05)

    def research_worth(self, outlook: Outlook, idea: i64) -> float:
        me, urgency = outlook.me, outlook.urgency[idea]
        if has(outlook.wanted, idea):
            return W[0] + W[1] * urgency + (W[2] if has(self.box.insights, idea) else 0.0)
        if has(me.unpublished, idea):
            return 0.0
        if has(self.box.insights, idea):
            # A partner has it, and has not published it.
            return 0.0 if has(outlook.published, idea) else 0.1
        if has(outlook.mine_require & ~outlook.study.access(me), idea):
            return W[3] + urgency
        if has(outlook.called_for & ~outlook.shared, idea):
            if not has(outlook.published, idea):
                return 0.2
            if self.publishes_open and not has(me.traits.no_open, idea):
                return W[4]
        return W[6] * 0.8 * max(0.0, outlook.decoy_worth(idea))

    def publish_worth(self, outlook: Outlook, idea: i64, is_open: bool) -> float:
        study, me = outlook.study, outlook.me
        if has(self.box.insights, idea):
            return WIN if study.insights + 1 >= self.box.target else W[14] * 2.5
        if not is_open and has(outlook.mine_require & me.traits.bar & ~me.traits.unbar, idea):
            return -1.0  # It would lock its own author out.
        if has(outlook.called_for & ~outlook.shared, idea):
            if not has(outlook.published, idea):
                return W[5] + W[1] * outlook.urgency[idea]
            if is_open:
                return W[4] * 1.2
        if has(outlook.mine_require & ~study.access(me), idea):
            return W[5] + W[1]  # by proxy, for this player's own use
        return W[6] * outlook.decoy_worth(idea)

    def search_worth(self, outlook: Outlook) -> float:
        return W[7] if outlook.wanted & ~outlook.hand != 0 else -1.0

    # Tools and Roles

    def traits_worth(self, outlook: Outlook, player: Player, traits: Traits) -> float:
        """What lasting effects are worth to a player."""
        worth = W[8] * float(traits.points) + 0.3 * float(traits.tools - traits.teach_cost)
        if traits.search != NEVER and self.box.roles[player.role].traits.search == NEVER:
            worth += W[13] * 6.0
        if traits.research_costs != 0 or traits.publish_costs != 0:
            for idea_type in range(ANY):
                saving = -in_row(traits.research_costs + traits.publish_costs, idea_type)
                worth += W[9] * float(saving)
        if traits.unbar != 0:
            study = outlook.study
            shut = player.traits.bar if self.box.shares_restricted else ~player.restricted
            locked = study.restricted & shut & ~study.open & ~player.unpublished
            worth += 0.3 if shut != 0 else 0.0
            worth += W[11] * float(size_of(locked & outlook.called_for))
            if player is outlook.me and locked & outlook.mine_require != 0:
                worth += 7.0
        return worth

    def least_tool(self, outlook: Outlook, player: Player) -> float:
        """The worth of the Tool that one more would push out, or 0 with room for it."""
        if player.tools.size() < player.tool_limit():
            return 0.0
        least = WIN
        for tool in player.tools.cards:
            least = min(least, self.traits_worth(outlook, player, self.box.tools[tool].traits))
        return least

    def learn_worth(self, outlook: Outlook, tool: i64) -> float:
        me, study = outlook.me, outlook.study
        gain = self.traits_worth(outlook, me, self.box.tools[tool].traits)
        gain -= self.least_tool(outlook, me)
        if study.tool_deck.size() > 0 and not me.spare_tools.holds(tool):
            gain += W[15] * self.hidden_tools_worth(outlook) / float(study.tool_deck.size())
        return gain

    def hidden_tools_worth(self, outlook: Outlook) -> float:
        """The best Tools still face down. Anyone can tell which those are, though not where."""
        worth: i64 = 0
        for tool in outlook.study.tool_deck.cards:
            traits = self.box.tools[tool].traits
            worth += (8 if traits.search != NEVER else 0) + 2 * max(0, traits.points)
            worth += 2 if traits.unbar != 0 else 0
        return float(worth)

    def teach_worth(self, outlook: Outlook, move: i64) -> float:
        box, me = self.box, outlook.me
        tool = (move - box.teach) // box.players
        pupil, traits = (
            outlook.study.group[(move - box.teach) % box.players],
            box.tools[tool].traits,
        )
        gain = max(0.0, self.traits_worth(outlook, pupil, traits) - self.least_tool(outlook, pupil))
        if not me.spare_tools.holds(tool):
            own = self.traits_worth(outlook, me, traits)
            if traits.search != NEVER and pupil.seat == (me.seat + 1) % box.players:
                return W[12] * gain if pupil.traits.points >= 0 else -1.0
            if traits.search != NEVER and me.traits.points < 0:
                own = 0.0
            gain -= own
        return 0.5 * gain

    # Decisions that Events and Actions lead to

    def answer_worth(self, outlook: Outlook, study: Study, move: i64) -> float:
        box, me = self.box, outlook.me
        if move == DECLINE:
            return -1.0 if self.publishes_open else WIN / 2
        if move < box.research:
            cards = study.ordered(ORDERS[move - ORDER])
            return sum([self.draw_worth(outlook, card) / (1 + n) for n, card in enumerate(cards)])
        if move < box.proxy:
            return self.teach_worth(outlook, move)
        if move < box.take:
            return -self.traits_worth(outlook, me, box.tools[move - box.forget].traits)
        if move < box.flip:
            return self.take_worth(outlook, study, move - box.take)
        if move < box.meet:
            idea = move - box.flip
            is_awaited = has(outlook.called_for | outlook.mine_require, idea)
            return 1 + outlook.urgency[idea] if is_awaited else 0.0
        if move < box.offer:
            return -float(study.group[move - box.meet].hand.size())
        if move < box.retract:
            idea = move - box.offer
            if not has(outlook.wanted, idea):
                return 0.0
            # One that is stuck here may move in another hand.
            return (
                -1.0 if covers(study.access(me) | outlook.hand, box.ideas[idea].requires) else -0.5
            )
        if move < box.become:
            idea = ((move - box.retract) >> 1) // box.players
            is_open = (move - box.retract) & 1 == OPEN
            return -outlook.harm(idea, outlook.copies_published(idea) > 1) - (0.1 if is_open else 0)
        return self.role_worth(box.roles[move - box.become].traits)

    def role_worth(self, traits: Traits) -> float:
        worth = 3 * float(traits.points) + 0.3 * float(traits.tools - traits.teach_cost)
        for idea_type in range(ANY):
            worth -= 0.6 * float(in_row(traits.research_costs + traits.publish_costs, idea_type))
        worth += (2.0 if traits.search != NEVER else 0.0) + (0.9 if traits.proxy != NEVER else 0.0)
        return worth - (1.0 if traits.bar != 0 else 0.0) - (1.0 if traits.no_open != 0 else 0.0)

    def draw_worth(self, outlook: Outlook, card: i64) -> float:
        if card >= self.box.first_event:
            return -1.0 if self.chains.threats[card - self.box.first_event] != 0 else -0.2
        return 1 + outlook.urgency[card] if has(outlook.wanted & ~outlook.hand, card) else 0.0

    def take_worth(self, outlook: Outlook, study: Study, idea: i64) -> float:
        """A searcher sees the deck, and so can tell which wanted Ideas are in someone's hand."""
        box, copies = self.box, zeros(self.box.kinds)
        for card in study.deck.cards:
            copies[card] += 1
        lacking: i64 = 0
        for other in range(box.first_event):
            if copies[other] == box.ideas[other].copies:
                lacking |= only(other)
        if not has(outlook.wanted & ~outlook.hand, idea):
            return 0.1 if has(outlook.mine_require & ~study.access(outlook.me), idea) else 0.0
        worth = 0.0
        for insight in self.chains.insights:
            needed = self.chains.missing(insight, outlook.on_tables)
            if has(needed, idea):
                worth += 1.0 / float(max(1, size_of(needed & lacking))) ** 2
        if not has(lacking, idea):
            return 0.01 * worth
        is_ready = covers(study.access(outlook.me), box.ideas[idea].requires)
        return worth * (1.1 if is_ready else 1.0) / math.sqrt(float(copies[idea]))

    # The personal objective

    def serves_objective(self, outlook: Outlook, move: i64) -> bool:
        box, me = self.box, outlook.me
        objective = box.roles[me.role].objective
        if objective is None or move < box.research:
            return False
        wants_more = objective.goal == MOST or (objective.goal == SOME and me.count(objective) == 0)
        wants_fewer = objective.goal == NONE or objective.goal == NONE_ANYWHERE
        if objective.of == TOOLS_IN_HAND or objective.of == ALL_TOOLS:
            if box.learn <= move < box.teach:
                return wants_more and not me.spare_tools.holds(move - box.learn)
            return wants_fewer and box.teach <= move < box.proxy
        if move < box.publish:
            # Researching is the first step to publishing, too.
            return (
                wants_more
                and has(objective.ideas, move - box.research)
                and (
                    objective.of == OUTPUTS or not has(outlook.study.blocked(), move - box.research)
                )
            )
        if move < box.learn:
            idea, token = (move - box.publish) >> 1, (move - box.publish) & 1
        elif box.proxy <= move < box.forget and objective.goal == NONE_ANYWHERE:
            idea, token = (move - box.proxy) // box.players, OPEN
        else:
            return False
        before, after = is_counted(UNPUBLISHED, objective.of), is_counted(token, objective.of)
        return (
            has(objective.ideas, idea)
            and before != after
            and (wants_more if after else wants_fewer)
        )
