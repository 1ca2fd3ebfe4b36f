"""Built-in partners in Open Science: they heed people's requests, and say why they move."""

from collections.abc import Sequence

from bots.heuristic import policy_for
from bots.loading.blueprint import Blueprint
from bots.requests import obliging_move
from engine.errors import UsageError, unknown
from engine.game import Game
from engine.move import Move
from engine.open_science.guide import StudyGuide
from engine.state import State
from engine.view import View
from engine.words import first_person
from tournaments.referee.referee import Answer

SAYS = "Says: "
"""Begins a note that was said aloud at the table."""
# Kinds of move whose reasons would tell of hidden cards
UNSHOWN = ("take", "offer", "order", "end")


class Partners:
    def __init__(self, game: Game, bots: Sequence[Blueprint], names: Sequence[str]) -> None:
        self.game = game
        self.names = names
        self.sources = {
            seat: bot.source
            for seat, bot in enumerate(bots)
            if isinstance(game.guide, StudyGuide) and bot.kind == "built-in" and not bot.model
        }
        """The name of the built-in bot at each seat that takes part."""
        self.requests: dict[int, str] = {}
        """The Idea that each person has asked for, by seat."""

    def ask(self, view: View, idea: str | None) -> None:
        """Have a seat ask for an Idea, in place of any earlier one. None withdraws the request."""
        guide = self.game.guide
        if not isinstance(guide, StudyGuide):
            raise UsageError(f"There is nothing to ask for in {self.game.title}.")
        if idea is None:
            self.requests.pop(view.seat, None)
            return
        ideas = {guide.faces[each].name.casefold(): each for each in guide.ideas}
        ideas |= {each.casefold(): each for each in guide.ideas}
        found = ideas.get(idea.casefold())
        if found is None:
            raise unknown("Idea", idea, guide.ideas)
        if found in view.table.me.access:
            raise UsageError(f"You have Access to {found} already.")
        self.requests[view.seat] = found

    def drop_met_requests(self, state: State) -> None:
        for seat, idea in list(self.requests.items()):
            if idea in self.game.table(state, seat).me.access:
                del self.requests[seat]

    def consider(self, view: View, answer: Answer) -> Answer:
        """Return the move that a partner makes, given its own choice, and what it says."""
        own_choice, note = answer
        for asker, idea in self.requests.items():
            if move := obliging_move(view, own_choice, asker, idea):
                if move.kind in UNSHOWN:
                    return move, None
                need = "" if move.card == idea else f", which rests on {move.card}"
                return move, f"{SAYS}{self.names[asker]} asked for {idea}{need}."
        saying = self._saying(view, own_choice)
        return own_choice, f"{SAYS}{saying}" if saying else note

    def _saying(self, view: View, move: Move) -> str:
        if len(view.moves) == 1 or move.kind in UNSHOWN:
            return ""
        source, policy = self.sources[view.seat], policy_for(self.game)
        assert policy is not None
        if source == "random":
            return "I choose at random."
        if source == "casual" and move != policy.choose(view.sample(0)):
            return "This is only a whim."
        return first_person(self.game.guide.reason(view, move, self.names))
