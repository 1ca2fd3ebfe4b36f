"""A partner for Open Science that says what it holds and needs, and acts on what the others say.

Without talk it plays by the same plan, but knows only its own hand. docs/guides/talk.md compares
the two.
"""

import re

from arena import Bot, Move, OpenScienceView

LINE = re.compile(r"I hold (.*)\. I need (.*)\.")
UNSEEN = 3  # how much more work an Idea is if nobody is known to hold it
SEARCH = 0.03  # what a search is worth, beside the Ideas
IDLE = 0.0001  # what is a little better than ending the turn


class Sharer(Bot):
    games = ("open-science",)

    def start(self, game, seat):
        self.cards = {card.id: card for card in game.cards}
        self.holds = {}  # the ids of each seat's Ideas, as it last said
        self.needs = {}
        self.last_line = ""

    def act(self, view: OpenScienceView) -> Move:
        for message in view.messages:
            if found := LINE.fullmatch(message.text):
                self.holds[message.seat] = set(found[1].split())
                self.needs[message.seat] = set(found[2].split())
        self.speak(view)
        self.plan(view)
        return max(view.moves, key=lambda move: (self.liking(view, move), "open" in move.text))

    def speak(self, view):
        me = view.table.me
        holds = {card.id for card in me.hand}
        needs = {each for card in me.hand for each in card.requires} - holds - set(me.access)
        self.holds[view.seat] = holds
        line = f"I hold {words(holds)}. I need {words(needs)}."
        if line != self.last_line:
            self.say(line)
            self.last_line = line

    def plan(self, view):
        """Give each Idea a worth. The less that an Insight lacks, the more its parts are worth."""
        outputs = [each for player in view.table.players for each in player.outputs]
        published = {each.id for each in outputs if each.token != "unpublished"}
        self.researched = {each.id for each in outputs}
        self.within_reach = self.researched.union(*self.holds.values())
        self.worth = {}
        for card in self.cards.values():
            lacking = self.lacking(card.id, published) if card.kind == "insight" else set()
            work = sum(1 if each in self.within_reach else UNSEEN for each in lacking)
            for each in lacking:
                self.worth[each] = self.worth.get(each, 0) + 1 / work**2

    def lacking(self, idea, published):
        """Return an Idea and all that it rests on, less what is published."""
        if idea in published:
            return set()
        return {idea}.union(*(self.lacking(each, published) for each in self.cards[idea].requires))

    def liking(self, view, move):
        me = view.table.me
        card = self.cards.get(move.card)
        worth = self.worth.get(move.card, 0)
        match move.kind:
            case "research" if card.id not in self.researched:
                return worth
            case "publish" | "proxy":
                is_awaited = any(card.id in needs for needs in self.needs.values())
                return worth * (1.5 if is_awaited or card.kind == "insight" else 0.5)
            case "search" if self.worth.keys() - self.within_reach:
                return SEARCH
            case "take":
                return worth * (0.01 if card.id in self.within_reach else 1)
            case "learn" if len(me.tools) < me.tool_limit:
                return 1 if card.amount("can_search") or card.amount("points") else IDLE
            case "retract":
                return -sum(card.id in self.lacking(each, set()) for each in self.researched)
            case "flip":
                return IDLE
            case "end":
                return IDLE / 2
        return -1


def words(ids):
    return " ".join(sorted(ids)) or "nothing"
