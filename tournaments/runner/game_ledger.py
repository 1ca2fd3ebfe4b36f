"""Tells a ledger which game of a schedule each call to a model belongs to."""

from collections import Counter

from bots.llm.types import Call, Ledger, Origin, Reply, Request, Server
from tournaments.schedule.seating import Fixture


class GameLedger:
    """Games that share a deal can ask the very same thing, and so can a bot twice in one move."""

    def __init__(self, ledger: Ledger, fixture: Fixture) -> None:
        self._ledger = ledger
        self._fixture = fixture
        self._asked: Counter[tuple[object, ...]] = Counter()

    @property
    def forfeits_cut_offs(self) -> bool:
        return self._ledger.forfeits_cut_offs

    def settle(
        self, key: str, server: Server, request: Request, call: Call, origin: Origin
    ) -> tuple[Reply, bool]:
        origin = origin | {"round": self._fixture.round, "slot": self._fixture.slot}
        occasion = key, origin.get("seat"), origin.get("move")
        if self._asked[occasion]:
            origin["repeat"] = self._asked[occasion]
        self._asked[occasion] += 1
        return self._ledger.settle(key, server, request, call, origin)
