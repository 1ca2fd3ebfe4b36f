"""Open Science for learning."""

from typing import Final, final

from mypy_extensions import i64

from engine.features import NO_MOVE, Features, Rows
from engine.open_science.cards import (
    ANY,
    ARRANGE,
    DRAW,
    END,
    LOOK,
    NEVER,
    NO_RESTRICTED,
    OPEN_COST,
    PONDER,
    RETRACT,
    SEARCH,
    Box,
)
from engine.open_science.options import MOST_PLAYERS
from engine.open_science.player import Player
from engine.open_science.rules import Study
from engine.open_science.sets import covers, first_of, has, in_row, only, rest_of, size_of
from engine.open_science.state import ACTION, FORGETTING
from engine.pile import zeros
from engine.state import State

BEFORE_TURN_FLAGS: Final[i64] = 4  # numbers in a row
TOP_CARDS: Final[i64] = 3
FURTHEST: Final[i64] = 5  # Insights are counted by how many cards they lack, up to this


@final
class StudyFeatures(Features):
    def __init__(self, start: Study) -> None:
        super().__init__()
        self.ignores = ("roles", "talk")
        self.box: Box = start.box
        self.retractions: i64 = 0
        for number, event in enumerate(self.box.events):
            if any(effect.kind == RETRACT for effect in event.effects):
                self.retractions |= only(number)
        # Only a deck with these has numbers for them, so that other decks' models still fit.
        self.has_rare_effects = any(map(self.box.has_effect, (OPEN_COST, NO_RESTRICTED, DRAW)))
        self.blank = start.copy()
        # For each byte of a set of Ideas, what they require
        self.requirements = zeros(256 * 8)
        for idea in range(self.box.first_event):
            for byte in range(256):
                if has(byte, idea & 7):
                    self.requirements[256 * (idea >> 3) + byte] |= self.box.requires[idea]
        self.measure(start)

    def shared_layout(self) -> tuple[list[int], bytes]:
        box = self.box
        absent = MOST_PLAYERS - self.box.players
        rows = Rows()
        blank = self.blank
        assert isinstance(blank, Study)
        rows.reserve(1 << 16)
        self.write_player(blank, blank.player, 0, rows)
        # An empty seat leaves a gap among the flags of whose turn it is, and another at the end.
        rows.at = self.width + absent * (1 + rows.at)
        start = rows.at
        rows.flags(1 << box.players - 1, MOST_PLAYERS)
        rows.put(box.target, 4)
        rows.put(box.early_end, 16)
        rows.flag(box.shares_restricted)
        gap = BEFORE_TURN_FLAGS + box.players
        places = [place if place < gap else place + absent for place in range(self.width)]
        return places, bytes(start) + bytes(rows.data[start : rows.at])

    def write(self, state: State, seat: i64, move: i64, rows: Rows) -> None:
        assert isinstance(state, Study)
        box = self.box
        study = state if move == NO_MOVE or move == END else self.after(state, seat, move, rows)
        me = study.group[seat]
        is_on = study.player is me and move != END and not study.is_turn_over and study.turn > 0
        # With no points, only Actions that a card has made free can be left.
        points, grant = (study.points(), study.grant) if is_on else (i64(0), i64(0))
        rows.flag(is_on and (points > 0 or self.has_free_action(study)))
        rows.put(points, 2)
        rows.flag(points == 1)
        rows.put(grant, 1)
        rows.flags(1 << (study.player.seat - seat + box.players) % box.players, box.players)
        rows.flags(1 << move >> PONDER if PONDER <= move <= SEARCH else 0, 4)
        rows.flag(box.offer <= move < box.retract)
        rows.flag(study.step == FORGETTING and study.to_move == seat and move != NO_MOVE)
        rows.put(study.insights, 4)
        rows.flag(study.insights == box.target - 1)
        rows.flag(study.is_won())
        rows.put(study.cards_left(), 16)
        rows.put(12 - study.cards_left(), 8)
        rows.put(5 - study.cards_left(), 4)
        rows.flags(1 << me.role if me.role >= 0 else 0, len(box.roles))
        rows.flag(study.meets_objective(me))
        past: i64 = 0
        for event in state.past.cards:
            past |= only(event)
        rows.flags(~past, len(box.events))
        self.write_tools(state, study, me, move, rows)
        wanted = self.write_ideas(study, me, points + grant, rows)
        for place in range(TOP_CARDS):
            is_known = place < min(me.sees, state.group[seat].sees)
            card = study.deck.cards[study.deck.size() - 1 - place] if is_known else -1
            is_event = card >= box.first_event
            rows.flag(is_known)
            rows.flag(is_known and not is_event and has(wanted & ~me.hand.kinds, card))
            rows.flag(is_event)
            rows.flag(is_event and has(self.retractions, card - box.first_event))
        for offset in range(box.players):
            self.write_player(study, study.group[(seat + offset) % box.players], wanted, rows)

    def after(self, state: Study, seat: i64, move: i64, rows: Rows) -> Study:
        """Stops short of any card that the move would draw, show or receive."""
        box = self.box
        trial = rows.scratch_like(self.blank)
        assert isinstance(trial, Study)
        for player in trial.group:
            player.become(state.group[player.seat])
        trial.deck.become(state.deck)
        trial.past.become(state.past)
        trial.tool_box.become(state.tool_box)
        trial.tool_deck.become(state.tool_deck)
        trial.copy_turn(state)
        me = trial.group[seat]
        if move == PONDER:
            trial.spent += 1
        elif move == LOOK or move == ARRANGE:
            trial.spent += me.traits.look if move == LOOK else me.traits.arrange
        elif box.offer <= move < box.retract:
            me.hand.remove(move - box.offer)
        elif move >= box.become:
            me.role = move - box.become
            me.sum_career()
        else:
            trial.step = ACTION if trial.make(move) else trial.step
        return trial

    def has_free_action(self, study: Study) -> bool:
        return study.step != ACTION or study.choices().size > 1

    def write_tools(self, before: Study, study: Study, me: Player, move: i64, rows: Rows) -> None:
        # Which Tools lie face down is public, but not which of them a lesson has just turned up.
        tools = len(self.box.tools)
        hidden = i64(0)
        for tool in before.tool_deck.cards:
            hidden |= only(tool)
        on_show = before.tool_box.kinds
        if self.box.learn <= move < self.box.teach:
            on_show &= ~only(move - self.box.learn)
        rows.flags(hidden, tools)
        rows.flags(on_show, tools)
        rows.flags(me.spare_tools.kinds, tools)
        rows.flag(study.tool_deck.size() < before.tool_deck.size())

    def required_by(self, ideas: i64) -> i64:
        found: i64 = 0
        table: i64 = 0
        while ideas != 0:
            found |= self.requirements[table + (ideas & 255)]
            table += 256
            ideas >>= 8
        return found

    def write_ideas(self, study: Study, me: Player, points: i64, rows: Rows) -> i64:
        """Returns the Ideas that are on no table, and lead to an Insight."""
        box = self.box
        hand = me.hand.kinds
        published = study.open | study.restricted
        drafts = i64(0)
        shared = published
        once = i64(0)
        twice = i64(0)
        for player in study.group:
            drafts |= 0 if player is me else player.unpublished.kinds
            shared &= study.access(player)
            twice |= (once & player.published()) | (player.open.kinds & player.restricted.kinds)
            once |= player.published()
        done = published | drafts | me.unpublished.kinds
        access = study.access(me)

        wanted: i64 = 0
        lacking = rows.blanks(FURTHEST + 1)
        insights = box.insights
        while insights != 0:
            insight = first_of(insights)
            insights = rest_of(insights)
            needed = fresh = only(insight) & ~done
            while fresh != 0:
                fresh = self.required_by(fresh) & ~done & ~needed
                needed |= fresh
            wanted |= needed
            rows.put(size_of(needed), 2)
            rows.put(size_of(needed & ~hand), 2)
            if needed != 0:
                rows.add(lacking + min(size_of(needed & ~hand), FURTHEST))

        ready = i64(0)
        ideas = hand
        while ideas != 0:
            idea = first_of(ideas)
            ideas = rest_of(ideas)
            ready |= only(idea) if covers(access, box.requires[idea]) else 0
        awaited = self.required_by(wanted & ~hand)
        affordable = box.researchable(me.traits.research_costs, points)
        self.count_types(wanted, rows)
        self.count_types(wanted & hand, rows)
        self.count_types(wanted & ready, rows)
        self.count_types(wanted & ready & affordable, rows)
        self.count_types(me.unpublished.kinds & ~published & (awaited | box.insights), rows)
        self.count_types(drafts & ~published & (awaited | box.insights), rows)
        self.count_types(awaited & published & ~shared, rows)
        self.count_types(self.required_by(wanted & hand) & done & ~access, rows)
        # Spare copies, and work that nothing rests on, are what a retraction can take harmlessly.
        self.count_types(twice, rows)
        self.count_types(published & ~self.required_by(done | wanted) & ~box.insights, rows)
        rows.flags(hand, box.first_event)
        rows.flags(me.unpublished.kinds, box.first_event)
        rows.flags(drafts, box.first_event)
        rows.flags(published, box.first_event)
        rows.flags(shared, box.first_event)
        rows.flags(twice, box.first_event)
        return wanted

    def count_types(self, ideas: i64, rows: Rows) -> None:
        for of_type in self.box.of_type:
            rows.put(size_of(ideas & of_type), 2)

    def write_player(self, study: Study, player: Player, wanted: i64, rows: Rows) -> None:
        traits = player.traits
        for idea_type in range(ANY):
            rows.put(1 + max(-1, in_row(traits.research_costs, idea_type)), 1)
            rows.flag(in_row(traits.publish_costs, idea_type) < 0)
        if self.has_rare_effects:
            for idea_type in range(ANY):
                rows.put(2 + in_row(traits.open_costs, idea_type), 2)
            rows.flag(traits.no_restricted != 0)
            rows.put(traits.draws, 1)
        rows.put(1 + traits.points, 1)
        rows.flag(traits.teach_cost < 0)
        rows.flag(traits.no_open != 0)
        rows.flag(traits.no_open & ~self.box.insights != 0)
        rows.flag(traits.bar & ~traits.unbar != 0)
        rows.flag(traits.unbar != 0)
        rows.flag(traits.look != NEVER)
        rows.flag(traits.arrange != NEVER)
        rows.flag(traits.search != NEVER)
        rows.flag(traits.proxy != NEVER)
        rows.put(1 + player.tool_limit() - player.tools.size, 2)
        rows.put(player.spare_tools.size, 2)
        rows.put(player.hand.size, 2)
        rows.put(player.rested, 2)
        rows.put(player.open.size + player.restricted.size, 4)
        rows.put(player.unpublished.size, 2)
        rows.put(size_of(self.required_by(wanted) & ~wanted & ~study.access(player)), 2)
