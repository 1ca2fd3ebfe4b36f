"""Built-in partners who heed people's requests, and say why they move, where a game has them."""

from collections.abc import Sequence

from bots.base import Bot
from bots.heuristic import required_policy
from bots.loading.blueprint import Blueprint
from engine.game import Game
from engine.move import Move
from engine.state import State
from engine.talk import Message
from engine.view import View
from engine.words import first_person
from tournaments.referee.seat import Answer

NEVER_MIND = "Never mind what I asked for."


class Partners:
    def __init__(self, game: Game, bots: Sequence[Bot | Blueprint], names: Sequence[str]) -> None:
        self.game = game
        self.guide = game.guide
        self.names = names
        self.sources = {
            seat: bot.source
            for seat, bot in enumerate(bots)
            if self.guide.partners_talk
            and isinstance(bot, Blueprint)
            and bot.kind == "built-in"
            and not bot.model
        }
        """The name of the built-in bot at each seat that takes part."""
        self.requests: dict[int, str] = {}
        """What each person has asked for and has yet to get, by seat."""

    def request(self, view: View, text: str | None) -> tuple[str, str]:
        """Return the words of a seat's request, and what it wants. None withdraws one."""
        if text is None:
            return NEVER_MIND, ""
        wanted = self.guide.parse_request(view, text)
        return f"Can anyone get me {self.guide.title_of_request(wanted)}?", wanted

    def hear(self, message: Message) -> None:
        """Take note of a request, in place of any earlier one from its seat."""
        if message.wants:
            self.requests[message.seat] = message.wants
        elif message.wants is not None:
            self.requests.pop(message.seat, None)

    def drop_met_requests(self, state: State) -> None:
        for seat, wanted in list(self.requests.items()):
            if self.guide.is_request_met(self.game.table(state, seat), wanted):
                del self.requests[seat]

    def consider(self, view: View, answer: Answer) -> Answer:
        """Return the move that a partner makes, given its own choice, and what it says."""
        for asker, wanted in list(self.requests.items()):  # a person may speak meanwhile
            if move := self.guide.oblige(view, answer.move, asker, wanted):
                if move.kind in self.guide.unexplained:
                    return Answer(move)
                need = "" if move.card in (wanted, None) else f", which rests on {move.card}"
                return Answer(move, line=f"{self.names[asker]} asked for {wanted}{need}.")
        return answer._replace(line=self._saying(view, answer.move))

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
