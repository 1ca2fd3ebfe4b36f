"""Gets a reply from a server: tries again, does without what it refuses, and finds who is to blame.

A fault is the request's only if the server refuses it twice, and takes a small one in between. Any
other failure pauses play. Either way, the user reads the first thing that the server said.
A prompt that was cut short, and a tool call that keeps coming, count as refusals, unless an
ordinary request fares no better.
"""

import random
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from bots.llm.completions import Failure, TimeOut, ToolCall, body_of, is_named, settings_in
from bots.llm.transport import Transport, address_and_key
from bots.llm.truncation import GREETING, PromptWatch, cuts_ordinary_prompts
from bots.llm.types import (
    Message,
    Meter,
    Mishandled,
    OnlyToolCalls,
    Paused,
    Refused,
    Reply,
    Request,
    Server,
    TimedOut,
    length_of,
    rough_tokens,
)
from engine.errors import quote, warn
from engine.words import listing

PROBE = Request(GREETING, max_tokens=16)
FIRST_WAIT = 0.5  # seconds before another try. It doubles four times.
LONGEST_WAIT = 60  # that a server may ask for
Dropped = frozenset[str]
"""The optional settings that are left out of a request."""


@dataclass
class Bill:
    """A meter that adds up all the requests that one reply takes, and passes each on."""

    meter: Meter | None
    calls: int = 0
    cost: float = 0.0

    def begin(self) -> None:
        if self.meter:
            self.meter.begin()

    def end(self, cost: float | None) -> None:
        self.calls += cost is not None
        self.cost += cost or 0.0
        if self.meter:
            self.meter.end(cost)


class Client:
    def __init__(self, server: Server, url: str, key: str) -> None:
        self.server = server
        self.weights = ""
        """What the server said of the model's weights, when it was last checked."""
        self._transport = Transport(server, url, key)
        self._where = f"The server at {self._transport.place}"
        self._dropped: Dropped = frozenset()
        self._watch = PromptWatch()
        self._is_listed = self._lists_any = self._has_answered = self._has_warned = False

    def check(self, meter: Meter | None = None) -> None:
        """Fail in one sentence if no game could be played. It is free if the model is listed."""
        model = self.server.model
        models = self._transport.models()
        self._is_listed = any(names_model(each, model) for each in models)
        self._lists_any = bool(models)
        # llama.cpp answers to any name, with the one model that it has.
        self.weights = next(iter(models.values())) if len(models) == 1 else models.get(model, "")
        if not self._has_answered and (not self._is_listed or self._transport.doubts_key()):
            self.complete(PROBE, 0, meter)
        if models and not self._is_listed:
            offered = listing([quote(each) for each in list(models)[:3]])
            warn(f"{self._where} answers for {quote(model)}, but lists only others: {offered}.")

    def complete(
        self, request: Request, seed: int, meter: Meter | None, ordinary_tokens: int | None = None
    ) -> Reply:
        """For an entry, give the size of an ordinary prompt, to find out who is to blame."""
        bill = Bill(meter)
        refusal = None
        is_known_whole = False
        while True:
            try:
                reply, dropped = self._ask(request, seed, self._dropped, bill)
            except ToolCall as call:
                words = self._tool_call(call)
                if ordinary_tokens:
                    self._check_answers_plainly(words, bill)
                raise Mishandled(words, bill.calls, bill.cost) from None
            except Failure as failure:
                if not failure.is_refusal:
                    raise self._pause(failure) from None
                if refusal:
                    raise Refused(self._refusal(refusal), bill.calls, bill.cost) from None
                refusal = failure
                self._experiment(request, refusal, bill)
            else:
                self._remember(dropped)
                if is_known_whole or not self._watch.doubts(request.messages, reply.tokens_in):
                    doubt = self._doubt(request, reply)
                    return replace(reply, cost=bill.cost, lost_calls=bill.calls - 1, doubt=doubt)
                self._check_whole(request, reply, bill, ordinary_tokens)
                is_known_whole = True  # It is asked again, since a reply is its bill's last call.

    def _ask(
        self, request: Request, seed: int, dropped: Dropped, bill: Bill
    ) -> tuple[Reply, Dropped]:
        """Send a request until it is answered, dropping each setting that a refusal names."""
        # The extra fields may not suit as few tokens as the probe has.
        server = replace(self.server, extra="") if request == PROBE else self.server
        tries = 0
        first_words = ""
        while True:
            try:
                reply = self._transport.send(request, body_of(request, server, seed, dropped), bill)
            except Failure as failure:
                first_words = first_words or failure.words
                named = [s for s in settings_in(request, server, dropped) if is_named(s, failure)]
                if named:
                    dropped |= {named[0]}
                    continue
                tries += 1
                if not failure.may_pass or tries > server.reconnects:
                    if failure.words != first_words and not isinstance(failure, ToolCall):
                        failure.words += f"; at first: {first_words}"
                    raise
                seed += isinstance(failure, ToolCall)  # or it would only say the same
                backoff = FIRST_WAIT * 2 ** min(tries - 1, 4) * random.uniform(0.75, 1)
                time.sleep(backoff if failure.wait is None else min(failure.wait, LONGEST_WAIT))
            else:
                self._has_answered = True
                return reply, dropped

    def _experiment(self, request: Request, refusal: Failure, bill: Bill) -> None:
        """Find by small requests which settings the server takes. Raise if it takes no request."""
        small = self._cheap(request, PROBE.messages)
        if self._works(small, self._dropped, bill) is not None:
            return
        doubtful = ["seed", "temperature", "json", "schema", "short reason"]
        dropped = self._works(small, self._dropped.union(doubtful), bill)
        if dropped is None:
            raise self._refused_outright(refusal)
        for setting in doubtful:
            fewer = dropped - {setting}
            is_unsent = setting not in settings_in(small, self.server, fewer)
            if is_unsent or self._works(small, fewer, bill) == fewer:
                dropped = fewer
        self._remember(dropped)

    def _check_answers_plainly(self, words: str, bill: Bill) -> None:
        """Raise if a small plain request gets a tool call too."""
        try:
            self._ask(self._cheap(Request(GREETING, ["OK"]), GREETING), 0, self._dropped, bill)
        except ToolCall:
            listed = [names_model(each, self.server.model) for each in self._transport.models()]
            if listed == [True]:  # an entry had no other to choose
                raise Paused(words) from None
            raise OnlyToolCalls(words, bill.calls, bill.cost) from None
        except Failure as failure:
            if not failure.is_refusal:
                raise self._pause(failure) from None

    def _doubt(self, request: Request, reply: Reply) -> str:
        doubt = self._watch.untested_doubt(request.messages, reply.tokens_in)
        if doubt and not self._has_warned:
            self._has_warned = True
            warn(f"{self._where} {doubt}.")
        return doubt and f"the server {doubt}"

    def _check_whole(
        self, request: Request, reply: Reply, bill: Bill, ordinary_tokens: int | None
    ) -> None:
        """Raise if the server cut the prompt short."""
        count = partial(self._count, request, bill)
        if not self._watch.was_cut(request.messages, reply.tokens_in, count):
            return
        words = self._cut_short(request, reply)
        if not ordinary_tokens or cuts_ordinary_prompts(ordinary_tokens, reply.tokens_in, count):
            raise Paused(words)
        raise Mishandled(words, bill.calls, bill.cost)

    def _cheap(self, request: Request, messages: Sequence[Message]) -> Request:
        tokens = request.max_tokens if self.server.extra else PROBE.max_tokens
        return replace(request, messages=messages, max_tokens=tokens, reasoning_effort="")

    def _count(self, request: Request, bill: Bill, messages: Sequence[Message]) -> int | None:
        """Return how many tokens the server counts in other messages, if it takes them."""
        try:
            return self._ask(self._cheap(request, messages), 0, self._dropped, bill)[0].tokens_in
        except Failure as failure:
            if failure.is_refusal or isinstance(failure, ToolCall):
                return None
            raise self._pause(failure) from None

    def _works(self, small: Request, dropped: Dropped, bill: Bill) -> Dropped | None:
        try:
            return self._ask(small, 0, dropped, bill)[1]
        except ToolCall:
            return dropped
        except Failure as failure:
            if not failure.is_refusal:
                raise self._pause(failure) from None
            return None

    def _remember(self, dropped: Dropped) -> None:
        if "schema" in dropped - self._dropped:
            model = quote(self.server.model)
            warn(f"{self._where} refuses a schema, so nothing holds {model} to the legal moves.")
        self._dropped |= dropped

    def _refused_outright(self, refusal: Failure) -> Paused:
        """It is the bot's own fault only if the server has never had its model."""
        model = self.server.model
        words = refusal.words
        names_it = re.search(rf"(?<![\w-]){re.escape(model)}(?![\w-])", words)
        is_missing = refusal.status == 404 and "model" in words.casefold()
        is_unknown = (
            refusal.code == "model_not_found" or is_missing or (names_it and self._lists_any)
        )
        if is_unknown and not (self._is_listed or self._has_answered):
            return Refused(f"{self._where} has no model {quote(model)} ({words}).")
        advice = " Check its address." if refusal.status == 404 else ""
        return Paused(self._refusal(refusal) + advice)

    def _refusal(self, failure: Failure) -> str:
        return f"{self._where} refused a request for {quote(self.server.model)} ({failure.words})."

    def _tool_call(self, call: ToolCall) -> str:
        tool = f" (to {quote(call.words)})" if call.words else ""
        return (
            f"{self._where} answers for {quote(self.server.model)} with a tool call{tool} in place "
            "of a move. Turn off its tools, there or in `extra`, or choose another model."
        )

    def _cut_short(self, request: Request, reply: Reply) -> str:
        sent = rough_tokens(length_of(request.messages))
        whole = f" of about {round(sent, -2):,}" if sent > 1.1 * reply.tokens_in else ""
        context = self._watch.context_for(request.messages, reply.tokens_in, request.max_tokens)
        return (
            f"{self._where} cut the prompt short: {quote(self.server.model)} got only "
            f"{reply.tokens_in:,} tokens{whole}, and the rest was silently truncated. Raise its "
            f"context to {context:,} tokens or more "
            "(for Ollama, with OLLAMA_CONTEXT_LENGTH or num_ctx)."
        )

    def _pause(self, failure: Failure) -> Paused:
        name = self.server.key_name
        if isinstance(failure, TimeOut):
            advice = "If it is only slow, give it a longer timeout, which keeps it the same bot."
            return TimedOut(f"{self._where} {failure.words}. {advice}")
        if failure.status == 0:
            return Paused(f"{self._where} {failure.words}.")
        if failure.status == 401 and name is None:
            advice = "Give `key_env` the name of the variable that holds it."
            return Paused(f"{self._where} needs a key ({failure.words}). {advice}")
        if failure.status == 401:
            trouble = "refused the key" if self._transport.has_key else "needs a key"
            return Paused(f"{self._where} {trouble} in {name} ({failure.words}).")
        return Paused(
            f"{self._where} keeps failing with status {failure.status} ({failure.words})."
        )


def names_model(listed: str, model: str) -> bool:
    return model in (listed, listed.removeprefix("models/").removesuffix(":latest"))


shared_client = lru_cache(maxsize=64)(Client)


def client_for(server: Server) -> Client:
    return shared_client(server, *address_and_key(server))
