"""Stands in for a bot that runs in another process."""

from functools import cached_property
from random import Random
from time import thread_time
from typing import Any

from bots.base import LONGEST_NOTE, Bot
from bots.isolation.host import LONGEST_REASON, Host
from bots.isolation.output import OUTPUT_KEPT, SILENCE
from bots.isolation.process import Process
from bots.isolation.routine import RemotePicker
from bots.isolation.wire import frame, json_line
from bots.llm.relay import respond
from bots.llm.types import Service
from bots.loading.blueprint import Blueprint
from bots.loading.manifest import PROTOCOL
from bots.time_control import TimeControl
from engine.errors import BotFault, IllegalMove, quote
from engine.game import Game
from engine.move import Move
from engine.naming import read_move
from engine.state import State
from engine.view import View
from engine.words import encodable

MOST_REQUESTS = 100  # for one reply, of those that no clock bounds


class IsolatedBot(Bot):
    """Whatever the bot does wrong is a `BotFault`. Any other exception is ours."""

    def __init__(
        self, host: Host, blueprint: Blueprint, deal: int, seed: int, output_kept: int = OUTPUT_KEPT
    ) -> None:
        self.output_kept = output_kept
        self.host = host
        self.blueprint = blueprint
        self.deal = deal
        self.seed = seed
        self.clock: TimeControl | None = None
        """What it has for its next move. It is held to this between its moves too."""
        self.spent = 0.0
        """CPU seconds over its last move."""
        self.start_seconds = 0.0
        self.slowest_move = 0.0
        self.printout = SILENCE
        self.process: Process | None = None
        self.service: Service | None = None
        """For a bot that asks a language model."""
        self.picker: RemotePicker | None = None
        """For its routine moves."""
        self._asked = 0
        self._speaks_json = bool(host.home(blueprint).manifest.command)

    def start(self, game: Game, seat: int) -> None:
        host = self.host
        host.check_not_dropped(self.blueprint)
        message = frame(("start", seat, self.seed, bool(self.service and self.service.has_people)))
        if self._speaks_json:
            rules = {"game": game.name, "options": dict(game.options), "players": game.players}
            own = {"seat": seat, "seed": self.seed, "bot_options": dict(self.blueprint.options)}
            message = json_line({"type": "start", "protocol": PROTOCOL, **rules, **own})
        try:
            process = self.process = host.hire(self.blueprint, self.deal)
            process.output.kept = self.output_kept
            self.start_seconds = host.load(self.blueprint, process)
            process.clock.begin_start(host.sandbox.start_time)
            self._ask(process, message)
            self.start_seconds += self.spent
        except BotFault as fault:
            host.note_start(self.blueprint, fault)
            raise BotFault(f"failed to start: it {fault}") from None
        host.note_start(self.blueprint, None)
        process.clock.begin_game(self.clock)
        if process.pipes and not (self.service or game.has_talk):
            show = self._show_as_json if self._speaks_json else None
            self.picker = RemotePicker(process, process.pipes, host.plain_moves, show)
            self.allow(self.clock)

    def allow(self, clock: TimeControl | None) -> None:
        self.clock = clock
        if self.process:
            self.process.clock.allow(clock)
        if self.picker and clock:
            self.picker.allow((clock.move_time, clock.reserve))

    def act(self, view: View) -> Move:
        process = self.process
        assert process is not None
        self._begin_move(process)
        is_sent = self.picker is not None and self.picker.is_waiting
        reply = self._ask(process, None if is_sent else self._showing("act", view), view)
        if self.spent > self.slowest_move:
            self.slowest_move = self.spent
        if "note" in reply:
            self.note = clean(reply["note"], LONGEST_NOTE)
        if "say" in reply:
            self.say(reply["say"])
        if "move" not in reply:
            raise process.fault(f"sent a malformed reply, with no move in it: {quote(reply)}")
        try:
            return read_move(view.game, view.moves, reply["move"])
        except IllegalMove as error:
            raise process.fault(error.as_fault) from None

    def finish(self, view: View) -> None:
        process = self.process
        assert process is not None
        self._begin_move(process)
        self._ask(process, self._showing("finish", view))
        process.check_limits()
        process.clock.begin_start(self.host.sandbox.start_time)  # which is its next answer
        self.printout = process.output.take()
        self.host.release(self.blueprint, process)

    def dismiss(self) -> None:
        """After a fault, its process is not to be trusted with another game."""
        if self.process is not None:
            self.process.close()
            self.printout = self.process.output.take()

    def _begin_move(self, process: Process) -> None:
        self._asked += 1
        process.clock.begin_move(self._asked + (self.picker.decisions if self.picker else 0))

    def _show_as_json(self, state: State) -> bytes:
        view = state.view(state.to_move)
        if self.clock:
            view.set_clock(self.clock.move_time, self.clock.reserve)
        return self._showing("act", view)

    def _showing(self, kind: str, view: View) -> bytes:
        if self._speaks_json:
            return f'{{"type": "{kind}", "view": {view.to_json()}}}\n'.encode()
        return frame(view.pack() if kind == "act" else (kind, view.pack()))

    def _ask(
        self, process: Process, message: bytes | None, view: View | None = None
    ) -> dict[str, Any]:
        """Return its answer, having served any requests that it makes first, on the same clock.

        The message is None if the picker has sent it. There is a view if it is to choose a move.
        """
        if self.picker:
            self.picker.is_waiting = False
        try:
            reply = process.await_reply() if message is None else process.ask(message)
            if "request" in reply:
                reply = self._serve(process, reply, view if self._speaks_json else None)
        finally:
            self.spent = process.clock.spent
        if "error" in reply:
            raise process.fault(clean(reply["error"], LONGEST_REASON))
        return reply

    def _serve(self, process: Process, reply: dict[str, Any], view: View | None) -> dict[str, Any]:
        """Answer the request in this reply, and any more. Return the first reply without one."""
        from bots.forward.model import ForwardModel
        from bots.forward.requests import BY_TYPE

        allows_heuristic = self.host.sandbox.allows_built_ins
        model = view and ForwardModel(view, self._guess_seeds, self.clock, allows_heuristic)
        requests = 0
        calls = 0
        while "request" in reply:
            request = reply["request"]
            kind = str(request.get("type")) if isinstance(request, dict) else ""
            if model and kind in BY_TYPE:
                began = thread_time()
                line = model.respond(request, process.clock.spent)
                answered = thread_time()
                process.charge(answered - began)
                reply = process.ask(line)
                # Reading its lines is work too, of which a bot could otherwise cause any amount.
                process.charge(thread_time() - answered)
                continue
            if (requests := requests + 1) > MOST_REQUESTS:
                reason = f"made more than {MOST_REQUESTS} requests of the host for one reply"
                raise process.fault(reason)
            calls += kind == "completion"
            if kind in BY_TYPE:
                response = {"error": f"{kind} can be asked for only in answer to act"}
            else:
                response = respond(self.service, request, calls)
            response = {"type": "response", **response}
            reply = process.ask(json_line(response) if self._speaks_json else frame(response))
        return reply

    @cached_property
    def _guess_seeds(self) -> Random:
        return Random(f"guesses {self.seed}")


def clean(text: object, longest: int) -> str:
    """A bot's own words, fit to be stored."""
    return encodable(str(text)[:longest])
