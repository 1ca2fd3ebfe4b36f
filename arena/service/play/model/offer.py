"""The language model that the host offers at the site's tables."""

import re
from dataclasses import replace

from arena.requests.play import ServeRequest
from arena.service.play.model.budget import Budget, BudgetMeter, TableLedger
from arena.service.workspace import Workspace
from bots.llm import server_of
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader, check_ready
from bots.loading.spec import parse_spec
from bots.person import LONGEST_NAME
from engine.errors import ArenaError, UsageError, quote
from engine.game import Game

LLM = "llm"
"""What forms and the routes for programs call it."""
BRISK = {"timeout": "20", "reconnects": "1"}
"""A person is waiting, so these are the options unless the spec gives others."""


class SiteModel:
    def __init__(self, workspace: Workspace, bot: Blueprint, budget: Budget) -> None:
        self.bot = bot
        """As tables store it. Its label is all that a visitor may know of it."""
        self.brisk_bot = replace(bot, options=tuple((BRISK | dict(bot.options)).items()))
        """As it plays."""
        self.server = server_of(self.brisk_bot)
        self.budget = budget
        self._calls = workspace.store.calls
        self._plays: dict[str, bool] = {}

    @property
    def label(self) -> str:
        return self.bot.label

    def can_play(self, game: Game) -> bool:
        if game.name not in self._plays:
            try:
                check_ready(self.bot, game)  # its `on_failure` bot may not play this game
            except ArenaError:
                self._plays[game.name] = False
            else:
                self._plays[game.name] = True
        return self._plays[game.name]

    def is_same_as(self, bot: Blueprint) -> bool:
        return bot.identity == self.bot.identity

    def ledger_for(self, game_id: int) -> TableLedger:
        return TableLedger(self.budget, self._calls.of_run(f"game {game_id}"))

    def check_server(self) -> None:
        """Fail if the key or the model is wrong. Any call that this takes counts in the limit."""
        from bots.llm.client import client_for

        if not self.budget.has_reached(self.budget.spent()):
            client_for(self.server).check(BudgetMeter(self.budget, tuple))

    def summary(self) -> str:
        """Return a sentence for the host, on how much of the limit is left."""
        budget = self.budget
        spent = budget.spent()
        parts = []
        if budget.calls is not None:
            parts.append(f"{spent.calls:,} of {budget.calls:,} calls")
        if budget.cost is not None:
            parts.append(f"a cost of {max(spent.cost, 0):.4g} of {budget.cost:g}")
        used = f"This database's tables have used {' and '.join(parts)}"
        if budget.has_reached(spent):
            return f"{used}, so {self.label} cannot play until you raise the limit."
        return f"Visitors can play with {self.label}. {used}."


def offered_model(
    workspace: Workspace, request: ServeRequest, visitor_share: float, address_share: float
) -> SiteModel:
    """Return the model that a request offers, or refuse it. Its server is not yet asked."""
    if request.llm is None:
        raise UsageError("`max_calls` and `max_cost` limit the model in `llm`, so give one.")
    bot = model_bot(workspace, request.llm)
    if request.max_calls is None and request.max_cost is None:
        raise UsageError(
            "Any visitor could spend your money on `llm`, so give it a limit with `max_calls` or "
            "`max_cost`."
        )
    if request.max_cost is not None and not any(server_of(bot).prices):
        raise UsageError(
            "`max_cost` needs prices above 0, so give the spec price_in and price_out, or use "
            "`max_calls`."
        )
    spending = workspace.store.site_spending
    budget = Budget(spending, request.max_calls, request.max_cost, visitor_share, address_share)
    return SiteModel(workspace, bot, budget)


def model_bot(workspace: Workspace, text: str) -> Blueprint:
    """Return a spec's bot, under a name that tells nothing of its server."""
    loader = Loader(entries=workspace)
    spec = parse_spec(text)
    draft = loader.find(spec)
    is_ours = draft.kind == "prompt" or (draft.kind, draft.source) == ("built-in", LLM)
    if draft.entry or not is_ours:
        raise UsageError(
            "`llm` takes a language model, as in llm:model=NAME, or a folder with a prompt for "
            f"one, and {quote(spec.source)} is neither."
        )
    bot = loader.resolve(text)
    if spec.has_own_label:
        return bot
    name = re.split(r"[/\\]", (bot.model or "").rstrip("/\\"))[-1]  # it may be a file's path
    return replace(bot, label=name.removesuffix(".gguf")[:LONGEST_NAME].strip() or LLM)
