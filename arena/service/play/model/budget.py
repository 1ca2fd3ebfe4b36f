"""What the site may spend on its language model, and each visitor's share of that.

The totals are in the database, and a request is counted before it is sent. So neither a restart, a
crash nor a second site hands anything out twice.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from arena.service.keys import Player, key_hash
from bots.llm.types import (
    BudgetSpent,
    Call,
    Meter,
    Origin,
    Paused,
    Reply,
    Request,
    Server,
    length_of,
    rough_tokens,
)
from tournaments.runner.spending import TOKENS_AN_ANSWER, SpendingLedger
from tournaments.store.calls import RunCalls
from tournaments.store.site.spending import SiteSpending, Spent

WHOLE_SITE = "site"
A_FEW_GAMES = 200  # calls, which a visitor gets even if they are more than the usual share
LARGEST_SHARE = 1 / 2  # however small the limit, so that a second visitor finds something left


class ShareSpent(BudgetSpent):
    """Everyone at the table has had their share, though the site has more."""


class AddressSpent(ShareSpent):
    """Someone at the table has a share left, but their address has none."""


class Unattended(Paused):
    """The game has ended or its players have gone, so no further request is sent."""


@dataclass(frozen=True)
class Payer:
    """The purses that a visitor's calls are counted in."""

    own: tuple[str, ...]
    """Their browser's, and any account's."""
    address: str | None
    """It bounds what dropping cookies can gain. Someone who is signed in has none."""

    @classmethod
    def of(cls, player: Player, address: str) -> Self:
        own = tuple(key_hash(f"visitor/{key}") for key in player.keys)
        return cls(own, None if player.account else key_hash(f"address/{address}"))

    def without_cookie(self) -> Self:
        """Return it for a request that brought no cookie. An address's all have one share."""
        return replace(self, own=(*self.own, key_hash(f"no cookie/{self.address}")))

    @property
    def purses(self) -> list[str]:
        return [*self.own, self.address] if self.address else list(self.own)


@dataclass(frozen=True)
class Budget:
    spending: SiteSpending
    calls: int | None
    cost: float | None
    visitor_share: float
    address_share: float

    def spent(self) -> Spent:
        return self.spending.totals([WHOLE_SITE])[WHOLE_SITE]

    def has_reached(self, spent: Spent, part: float = 1) -> bool:
        """Whether so much is this part of either limit, or more."""
        is_past_calls = self.calls is not None and spent.calls >= part * self.calls
        return is_past_calls or (self.cost is not None and spent.cost >= part * self.cost)

    def refusal(self, payer: Payer) -> BudgetSpent | None:
        """Return why no call can be made for a visitor, if none can."""
        try:
            self._choose([payer], self.spending.totals([WHOLE_SITE, *payer.purses]))
        except BudgetSpent as error:
            return error
        return None

    def draw(self, payers: Sequence[Payer], cost: float) -> Sequence[str]:
        """Count a request for the first payer with a share left, or with none for the host.

        Returns the purses that it is counted in. Raises `BudgetSpent` if it may not be sent.
        """
        purses = [WHOLE_SITE, *(purse for payer in payers for purse in payer.purses)]
        return self.spending.draw(purses, partial(self._choose, payers), Spent(1, cost))

    def _choose(self, payers: Sequence[Payer], totals: Mapping[str, Spent]) -> list[str]:
        if self.has_reached(totals[WHOLE_SITE]):
            raise BudgetSpent("The site has reached its limit.")
        if not payers:
            return [WHOLE_SITE]
        with_shares = [payer for payer in payers if self._has_share_left(payer, totals)]
        if not with_shares:
            raise ShareSpent("Its players have had their share.")
        for payer in with_shares:
            if not (payer.address and self.has_reached(totals[payer.address], self.address_share)):
                return [WHOLE_SITE, *payer.purses]
        raise AddressSpent("Its players' address has had its share.")

    def _has_share_left(self, payer: Payer, totals: Mapping[str, Spent]) -> bool:
        return not any(self._is_a_share(totals[purse]) for purse in payer.own)

    def _is_a_share(self, spent: Spent) -> bool:
        if spent.calls >= A_FEW_GAMES:
            return self.has_reached(spent, self.visitor_share)
        return self.has_reached(spent, max(self.visitor_share, LARGEST_SHARE))


class BudgetMeter:
    """Counts one question's requests. Each has its likely cost until the true one is known."""

    def __init__(
        self, budget: Budget, payers: Callable[[], Sequence[Payer]], likely_cost: float = 0.0
    ) -> None:
        self._budget = budget
        self._payers = payers
        self._likely_cost = likely_cost
        self._purses: Sequence[str] = ()

    def begin(self) -> None:
        self._purses = self._budget.draw(self._payers(), self._likely_cost)

    def end(self, cost: float | None) -> None:
        correction = Spent(-1 if cost is None else 0, (cost or 0.0) - self._likely_cost)
        if any(correction):
            self._budget.spending.add(self._purses, correction)


class BothMeters:
    def __init__(self, first: Meter, second: Meter | None) -> None:
        self._meters = [first, second] if second else [first]

    def begin(self) -> None:
        for meter in self._meters:
            meter.begin()

    def end(self, cost: float | None) -> None:
        for meter in self._meters:
            meter.end(cost)


class TableLedger:
    """One table's way to the model. It makes no call unless it has a budget and someone to pay."""

    forfeits_cut_offs = False

    def __init__(self, budget: Budget | None = None, calls: RunCalls | None = None) -> None:
        self.payers: Sequence[Payer] = ()
        """Those for whom the move in hand is asked."""
        self._budget = budget
        self._calls = calls

    def settle(
        self, key: str, server: Server, request: Request, call: Call, origin: Origin
    ) -> tuple[Reply, bool]:
        self._present_payers()
        if self._budget is None:
            raise Paused("The site does not offer this model.")
        meter = BudgetMeter(self._budget, self._present_payers, likely_cost(server, request))

        def metered_call(other: Meter | None) -> Reply:
            return call(BothMeters(meter, other))

        return SpendingLedger(self._calls).settle(key, server, request, metered_call, origin)

    def _present_payers(self) -> Sequence[Payer]:
        if payers := self.payers:
            return payers
        raise Unattended("Nobody waits for this move.")


def likely_cost(server: Server, request: Request) -> float:
    price_in, _, price_out = server.prices
    sent = rough_tokens(length_of(request.messages))
    return (sent * price_in + TOKENS_AN_ANSWER * price_out) / 1e6
