"""One seat's connection to a model, which counts what the seat has used."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from time import thread_time

from bots.llm.answers import has_answer
from bots.llm.types import (
    MORE_TOKENS,
    MOST_TOKENS,
    ROOMIER,
    USUAL_TOKENS,
    Ledger,
    Meter,
    Mishandled,
    Origin,
    Paused,
    Refused,
    Reply,
    Request,
    Server,
    url_of,
)
from engine.errors import BotFault, quote, warn


class Connection:
    _room = 0
    """The tokens that the model gets, once the usual number has cut it off in this game."""
    _given: Collection[str] = ()
    _called_for: object = None

    def __init__(
        self,
        server: Server,
        seed: int,
        ledger: Ledger | None = None,
        has_people: bool = False,
        ordinary_tokens: int | None = None,
        given: Collection[str] = (),
    ) -> None:
        """Only an entry has `ordinary_tokens`: the size of prompt that its server must take.

        `given` names the options that the bot's spec has.
        """
        self.server = server
        self.seed = seed
        self.ledger = ledger
        self.has_people = has_people
        self.is_an_entrys = ordinary_tokens is not None
        self.usage: dict[str, float] = defaultdict(int, calls=0)
        self.origin: Origin = {}
        """The referee keeps it up to date."""
        self.cpu = 0.0
        """Seconds that calls have taken of this thread, which are not the bot's."""
        self._ordinary_tokens = ordinary_tokens
        self._given = given
        self._asked_tokens = 0

    @property
    def has_called_for_move(self) -> bool:
        """Whether the model has answered for the move that is being made."""
        return self._called_for is not None and self._called_for == self.origin.get("move")

    def complete(self, request: Request) -> Reply:
        """Ask the model. If our own limit of tokens cuts it off, ask again with a wider one."""
        self._asked_tokens = request.max_tokens
        try:
            if self._is_limit_ours:
                return self._ask_with_room(request)
            reply = self._ask(request)
        except Mishandled as trouble:
            if not self.is_an_entrys:  # not even an exam may mark the model for it
                raise Paused(str(trouble)) from None
            raise BotFault(f"got no answer: {str(trouble).rstrip('.')}") from None
        except Refused as refusal:
            if self.is_an_entrys:  # its own choice of model or prompt must not stop a contest
                raise BotFault(f"was refused: {str(refusal).rstrip('.')}") from None
            raise
        if reply.is_cut_off:
            self._warn_of_cut(request, MORE_TOKENS)
        return reply

    @property
    def _is_limit_ours(self) -> bool:
        return self._asked_tokens == USUAL_TOKENS and "max_tokens" not in self._given

    def _ask_with_room(self, request: Request) -> Reply:
        if self._room and (roomy := self._ask_if_it_fits(request, self._room)):
            return roomy
        reply = self._ask(request)
        if not reply.is_cut_off or has_answer(reply.text):
            return reply
        self._warn_of_cut(request, f"it is asked again, with up to {MOST_TOKENS:,}")
        for room in ROOMIER:
            if second := self._ask_if_it_fits(request, room):
                self.usage["cut_off"] += 1
                self._room = room
                return second
        return reply

    def _ask_if_it_fits(self, request: Request, room: int) -> Reply | None:
        try:
            return self._ask(replace(request, max_tokens=room))
        except Mishandled:
            raise
        except Refused:  # its context has no such room, beside this prompt
            return None

    def _warn_of_cut(self, request: Request, then: str) -> None:
        if not self.is_an_entrys:
            model = quote(self.server.model)
            limit = request.max_tokens
            warn(f"{model} ran out of its {limit:,} tokens before it had answered: {then}.")

    def _ask(self, request: Request) -> Reply:
        began = thread_time()
        try:
            reply, is_reused = self._fetch(request)
        except Refused as refusal:
            self.usage["lost_calls"] += refusal.calls
            self.usage["cost"] += refusal.cost
            raise
        finally:
            self.cpu += thread_time() - began
        self._called_for = self.origin.get("move")
        self.usage["calls"] += 1
        self.usage["reused"] += is_reused
        for name in ("tokens_in", "tokens_cached", "tokens_out", "seconds", "cost"):
            self.usage[name] += getattr(reply, name)
        for name in ("tokens_reasoning", "lost_calls"):
            if number := getattr(reply, name):
                self.usage[name] += number
        return reply

    def _fetch(self, request: Request) -> tuple[Reply, bool]:
        def call(meter: Meter | None) -> Reply:
            from bots.llm.client import client_for

            client = client_for(self.server)
            return client.complete(request, self.seed, meter, self._ordinary_tokens)

        if self.ledger is None:
            return call(None), False
        server = self.server
        essence = [server.model, url_of(server), request.fields(), self.seed]
        if server.extra:
            essence.append(server.extra)
        key = hashlib.sha256(json.dumps(essence).encode()).hexdigest()
        return self.ledger.settle(key, server, request, call, self.origin)

    def count(self, failing: str) -> None:
        self.usage[failing] += 1
        if failing != "out_of_tokens" or not self._is_limit_ours:
            return
        is_asked_for = "on_failure" in self._given or (
            self.ledger and self.ledger.forfeits_cut_offs
        )
        # An entry cannot stop a contest, and a person would rather play on.
        if not (is_asked_for or self.is_an_entrys or self.has_people):
            raise Paused(
                f"{quote(self.server.model)} ran out of all the tokens that it gets by default, "
                "which is no fault in its play. Going on asks it again, and `forfeit_cut_offs` "
                "counts such failures against it. Or start again, with max_tokens in its spec."
            )


class Rehearsal:
    """A ledger that calls nobody, and answers with the first move, so that a check is free."""

    forfeits_cut_offs = False

    def settle(
        self, key: str, server: Server, request: Request, call: object, origin: Origin
    ) -> tuple[Reply, bool]:
        answer = {"reason": "A rehearsal.", "move": next(iter(request.moves), "")}
        return Reply(json.dumps(answer), is_rehearsal=True), True
