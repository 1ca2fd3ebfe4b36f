"""Built-in partners who heed people's requests, and say why they move, where a game has them."""

from collections.abc import Sequence

from bots.heuristic import required_policy
from bots.loading.blueprint import Blueprint
from engine.game import Game
from engine.move import Move
from engine.state import State
from engine.view import View
from engine.words import first_person
from tournaments.referee.referee import Answer

SAYS = "Says: "
"""Begins a note that was said aloud at the table."""


class Partners:
    def __init__(self, game: Game, bots: Sequence[Blueprint], names: Sequence[str]) -> None:
        self.game = game
        self.guide = game.guide
        self.names = names
        self.sources = {
            seat: bot.source
            for seat, bot in enumerate(bots)
            if self.guide.partners_talk and bot.kind == "built-in" and not bot.model
        }
        """The name of the built-in bot at each seat that takes part."""
        self.requests: dict[int, str] = {}
        """What each person has asked for, by seat."""

    def ask(self, view: View, text: str | None) -> None:
        """Make a seat's request, in place of any earlier one. None withdraws it."""
        if text is None:
            self.requests.pop(view.seat, None)
        else:
            self.requests[view.seat] = self.guide.parse_request(view, text)

    def drop_met_requests(self, state: State) -> None:
        for seat, wanted in list(self.requests.items()):
            if self.guide.is_request_met(self.game.table(state, seat), wanted):
                del self.requests[seat]

    def consider(self, view: View, answer: Answer) -> Answer:
        """Return the move that a partner makes, given its own choice, and what it says."""
        own_choice, note = answer
        for asker, wanted in self.requests.items():
            if move := self.guide.oblige(view, own_choice, asker, wanted):
                if move.kind in self.guide.unexplained:
                    return move, None
                need = "" if move.card in (wanted, None) else f", which rests on {move.card}"
                return move, f"{SAYS}{self.names[asker]} asked for {wanted}{need}."
        saying = self._saying(view, own_choice)
        return own_choice, f"{SAYS}{saying}" if saying else note

    def _saying(self, view: View, move: Move) -> str:
        if len(view.moves) == 1 or move.kind in self.guide.unexplained:
            return ""
        source = self.sources[view.seat]
        if source == "random":
            return "I choose at random."
        has_whims = source in ("casual", "novice")
        if has_whims and move != required_policy(self.game, source).choose(view.sample(0)):
            return "This is only a whim."
        return first_person(self.guide.reason(view, move, self.names))
