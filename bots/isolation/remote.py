"""Stands in for a bot that runs in another process."""

from typing import Any

from bots.base import LONGEST_NOTE, Bot
from bots.isolation.host import Host
from bots.isolation.process import Process
from bots.isolation.wire import frame, json_line
from bots.llm.relay import respond
from bots.llm.types import Service
from bots.loading.blueprint import Blueprint
from bots.loading.manifest import PROTOCOL
from engine.errors import BotFault, IllegalMove, quote
from engine.game import Game
from engine.move import Move
from engine.view import View
from engine.words import encodable

MOST_REQUESTS = 100  # to the host, for one move


class IsolatedBot(Bot):
    """Whatever the bot does wrong is a `BotFault`. Any other exception is ours."""

    def __init__(self, host: Host, blueprint: Blueprint, deal: int, seed: int) -> None:
        self.host = host
        self.blueprint = blueprint
        self.deal = deal
        self.seed = seed
        self.spent = 0.0
        """CPU seconds over its last move."""
        self.start_seconds = 0.0
        self.slowest_move = 0.0
        self.output = ""
        self.process: Process | None = None
        self.service: Service | None = None
        """For a bot that asks a language model."""
        self._speaks_json = bool(host.home(blueprint).manifest.command)

    def start(self, game: Game, seat: int) -> None:
        host, limit = self.host, self.host.sandbox.start_time
        process = self.process = host.hire(self.blueprint, self.deal)
        message = frame(("start", seat, self.seed, bool(self.service and self.service.has_people)))
        if self._speaks_json:
            rules = {"game": game.name, "options": dict(game.options), "players": game.players}
            own = {"seat": seat, "seed": self.seed, "bot_options": dict(self.blueprint.options)}
            message = json_line({"type": "start", "protocol": PROTOCOL, **rules, **own})
        try:
            process.spent = 0.0
            host.load(self.blueprint, process)
            self.start_seconds = process.spent
            self._ask(message, limit, limit)
            self.start_seconds += self.spent
        except BotFault as fault:
            host.note_start(self.blueprint, fault)
            raise BotFault(f"failed to start: it {fault}") from None
        host.note_start(self.blueprint, None)

    def act(self, view: View) -> Move:
        reply = self._ask(self._showing("act", view), view.time_left)
        self.slowest_move = max(self.slowest_move, self.spent)
        if "note" in reply:
            self.note = clean(reply["note"], LONGEST_NOTE)
        if "move" not in reply:
            raise BotFault(f"sent a malformed reply, with no move in it: {quote(reply)}")
        try:
            return view.game.parse_move(reply["move"])
        except IllegalMove as error:
            raise BotFault(error.as_fault) from None

    def finish(self, view: View) -> None:
        assert self.process is not None
        self._ask(self._showing("finish", view), view.time_left)
        self.process.check_memory()
        self.output = self.process.take_output()
        self.host.release(self.blueprint, self.process)

    def dismiss(self) -> None:
        """After a fault, its process is not to be trusted with another game."""
        if self.process is not None:
            self.process.close()
            self.output = self.process.take_output()

    def _showing(self, kind: str, view: View) -> bytes:
        if self._speaks_json:
            return f'{{"type": "{kind}", "view": {view.to_json()}}}\n'.encode()
        return frame((kind, *view.pack()))

    def _ask(self, message: bytes, clock: float | None, patience: float = 0.0) -> dict[str, Any]:
        assert self.process is not None
        try:
            reply, requests, calls = self.process.ask(message, clock, patience), 0, 0
        finally:
            self.spent = self.process.spent
        while "request" in reply:
            if (requests := requests + 1) > MOST_REQUESTS:
                raise BotFault(f"made more than {MOST_REQUESTS} requests of the host for one reply")
            request = reply["request"]
            calls += isinstance(request, dict) and request.get("type") == "completion"
            response = {"type": "response", **respond(self.service, request, calls)}
            message = json_line(response) if self._speaks_json else frame(response)
            reply = self.process.ask(message, clock, patience)
            self.spent += self.process.spent
        if "error" in reply:
            raise BotFault(clean(reply["error"], 600))
        return reply


def clean(text: object, longest: int) -> str:
    """A bot's own words, fit to be stored."""
    return encodable(str(text)[:longest])
