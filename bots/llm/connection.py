"""One seat's connection to a model, which counts what the seat has used."""

import hashlib
import json
from collections import defaultdict
from time import thread_time

from bots.llm.types import (
    MORE_TOKENS,
    Ledger,
    Meter,
    Origin,
    Refused,
    Reply,
    Request,
    Server,
    url_of,
)
from engine.errors import BotFault, quote, warn


class Connection:
    def __init__(
        self,
        server: Server,
        seed: int,
        ledger: Ledger | None = None,
        has_people: bool = False,
        is_an_entrys: bool = False,
    ) -> None:
        self.server = server
        self.seed = seed
        self.ledger = ledger
        self.has_people = has_people
        self.is_an_entrys = is_an_entrys
        self.usage: dict[str, float] = defaultdict(int, calls=0)
        self.origin: Origin = {}
        """The referee keeps it up to date."""
        self.cpu = 0.0
        """Seconds that calls have taken of this thread, which are not the bot's."""

    def complete(self, request: Request) -> Reply:
        began = thread_time()
        try:
            reply, is_reused = self._fetch(request)
        except Refused as refusal:
            self.usage["lost_calls"] += refusal.calls
            self.usage["cost"] += refusal.cost
            if self.is_an_entrys:  # its own choice of model or prompt must not stop a contest
                raise BotFault(f"was refused: {str(refusal).rstrip('.')}") from None
            raise
        finally:
            self.cpu += thread_time() - began
        self.usage["calls"] += 1
        self.usage["reused"] += is_reused
        for name in ("tokens_in", "tokens_cached", "tokens_out", "seconds", "cost"):
            self.usage[name] += getattr(reply, name)
        for name in ("tokens_reasoning", "lost_calls"):
            if number := getattr(reply, name):
                self.usage[name] += number
        if reply.is_cut_off and not self.is_an_entrys:
            model, limit = quote(self.server.model), request.max_tokens
            remark = f"{model} ran out of its {limit:,} tokens before it had answered"
            warn(f"{remark}: {MORE_TOKENS}.")
        return reply

    def _fetch(self, request: Request) -> tuple[Reply, bool]:
        def call(meter: Meter | None) -> Reply:
            from bots.llm.client import client_for

            return client_for(self.server).complete(request, self.seed, meter)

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


class Rehearsal:
    """A ledger that calls nobody, and answers with the first move, so that a check is free."""

    def settle(
        self, key: str, server: Server, request: Request, call: object, origin: Origin
    ) -> tuple[Reply, bool]:
        answer = {"reason": "A rehearsal.", "move": next(iter(request.moves), "")}
        return Reply(json.dumps(answer), is_rehearsal=True), True
