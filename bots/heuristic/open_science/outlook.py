"""What an Open Science group still needs, judged from one player's hand and the tables."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from engine.open_science.cards import ANY, POINTS_A_TURN, RETRACT, Box
from engine.open_science.player import Player
from engine.open_science.sets import ALL, first_of, has, only, row_total, size_of
from engine.open_science.state import Position
from engine.pile import Pile, empty

INSIGHT_HARM: Final = 5.0
UNKNOWN: Final = -1e9  # not yet worked out


@final
class Chains:
    """How a deck's Ideas depend on each other."""

    def __init__(self, box: Box) -> None:
        self.requires = box.requires
        self.insights = vec[i64]([n for n in range(box.first_event) if has(box.insights, n)])
        self.dependants = vec[i64]([box.dependants(only(n)) for n in range(box.first_event)])
        # For each Idea, itself and all that it rests on, each before its own requirements
        self.below = [self.walk(idea) for idea in range(len(box.ideas))]
        # For each Event, the Ideas that it may retract
        self.threats = vec[i64]([0] * len(box.events))
        for number, event in enumerate(box.events):
            for effect in event.effects:
                if effect.kind == RETRACT:
                    self.threats[number] |= effect.ideas

        self.retractions = vec[i64]([n for n in range(len(box.events)) if self.threats[n] != 0])

    def walk(self, top: i64) -> Pile:
        left = only(top)
        for _ in self.requires:
            left |= self.required_by(left)
        order = empty()
        while left != 0:
            ready = left & ~self.required_by(left)
            for idea in range(len(self.requires)):
                if has(ready, idea):
                    order.put(idea)
            left -= ready
        return order

    def required_by(self, ideas: i64) -> i64:
        found: i64 = 0
        for idea in range(len(self.requires)):
            if has(ideas, idea):
                found |= self.requires[idea]
        return found

    def missing(self, insight: i64, done: i64) -> i64:
        """What must still be researched for an Insight, given the Ideas that are `done`."""
        needed = only(insight) & ~done
        for idea in self.below[insight].cards:
            if has(needed, idea):
                needed |= self.requires[idea] & ~done
        return needed

    def cascade(self, idea: i64, on_tables: i64) -> i64:
        """The Ideas that would leave the tables with the last published copy of one."""
        gone = only(idea)
        lost = self.dependants[idea] & on_tables
        while lost != 0:
            other = first_of(lost)
            gone |= only(other)
            lost = (lost | (self.dependants[other] & on_tables)) & ~gone
        return gone


@final
class Outlook:
    def __init__(self, chains: Chains, study: Position, me: Player) -> None:
        self.chains = chains
        self.study = study
        self.me = me
        self.published: i64 = study.open | study.restricted
        # A card that its holder can never afford is as good as lost.
        points = POINTS_A_TURN + me.traits.points
        self.hand: i64 = me.hand.kinds & study.box.researchable(me.traits.research_costs, points)
        on_tables = self.published
        everyone_has = self.published
        for player in study.group:
            on_tables |= player.unpublished.kinds
            everyone_has &= study.access(player)
        self.on_tables: i64 = on_tables
        self.shared: i64 = everyone_has  # published, and open to all
        self.wanted: i64 = 0  # on no table, and leading to an Insight
        self.called_for: i64 = 0  # required by a wanted Idea that someone else must research
        self.mine_require: i64 = 0  # required by a wanted Idea in this hand
        self.urgency = vec[float]([0.0] * len(chains.requires))
        self.access: i64 = study.access(me)
        self.least_tools = vec[float]([UNKNOWN] * study.players)
        self.least_harms = vec[float]([UNKNOWN] * ANY)
        self.threatened: i64 = 0  # of a type that a retraction still in the deck could take
        for event in chains.retractions:
            if not study.past.holds(event):
                self.threatened |= chains.threats[event]
        self.weigh_insights()

    def weigh_insights(self) -> None:
        """The fewer cards an Insight still lacks, the more each card on the way to it matters."""
        chains = self.chains
        study = self.study
        done = self.on_tables
        if not study.box.needs_distinct_insights:
            done &= ~(self.hand & study.box.insights)
        for insight in chains.insights:
            needed = chains.missing(insight, done)
            if needed == 0:
                continue
            self.wanted |= needed
            weight = 1.0 / float(1 + size_of(needed & ~self.hand))
            for idea in chains.below[insight].cards:
                if has(needed, idea):
                    if has(self.hand, idea):
                        self.mine_require |= chains.requires[idea]
                    else:
                        self.called_for |= chains.requires[idea]
                self.urgency[idea] = max(self.urgency[idea], weight)

    def strain(self, player: Player) -> float:
        """How much their Role and kept Events slow a player's research: 0 if not at all."""
        career = player.career
        return max(0.0, float(row_total(career.research_costs)) / 4 - float(career.points))

    def unreadable_if_restricted(self) -> i64:
        """The Ideas that some partner lacks, and would go on lacking."""
        ideas: i64 = 0
        for player in self.study.group:
            if player is not self.me:
                shut = player.traits.bar if self.study.box.shares_restricted else ALL
                ideas |= shut & ~player.traits.unbar & ~self.study.access(player)
        return ideas

    def copies_published(self, idea: i64) -> i64:
        count: i64 = 0
        for player in self.study.group:
            if has(player.published(), idea):
                count += player.open.count(only(idea)) + player.restricted.count(only(idea))
        return count

    def harm(self, idea: i64, has_spare: bool) -> float:
        """What the group would lose if a published copy of an Idea were retracted."""
        insights = self.study.box.insights
        if has_spare:
            return INSIGHT_HARM if has(insights, idea) else 0.0
        gone = self.chains.cascade(idea, self.on_tables)
        harm = INSIGHT_HARM * float(size_of(gone & insights)) + 0.5 * float(size_of(gone) - 1)
        if has(self.called_for | self.mine_require, idea):
            harm += 1 + 2 * self.urgency[idea]
        return (
            harm * 0.4
            if has(self.hand | (self.me.unpublished.kinds & self.published), idea)
            else harm
        )

    def least_harm(self, idea_type: i64) -> float:
        """What a retraction of this type would cost now, or -1 if it would find no target."""
        if self.least_harms[idea_type] == UNKNOWN:
            least = -1.0
            ideas = self.published & self.study.box.of_type[idea_type]
            while ideas != 0 and least != 0:
                idea = first_of(ideas)
                ideas -= only(idea)
                harm = self.harm(idea, self.copies_published(idea) > 1)
                least = harm if least < 0 else min(least, harm)
            self.least_harms[idea_type] = least
        return self.least_harms[idea_type]

    def decoy_worth(self, idea: i64) -> float:
        """How publishing an Idea would lessen the harm of a retraction; below 0 if it adds any."""
        if not has(self.threatened, idea):
            return 0.0
        before = self.least_harm(self.study.box.ideas[idea].type)
        if before == 0:
            return 0.0
        own = self.harm(idea, has(self.published, idea))
        return -own if before < 0 else max(0.0, before - own)
