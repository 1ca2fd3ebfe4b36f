"""Calls an OpenAI-compatible server, and gets round what it refuses. The key goes no further."""

import json
import os
import re
import time
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import openai

from bots.llm.types import (
    EXAMPLE_URL,
    OPENAI,
    Paused,
    Refused,
    Reply,
    Request,
    Server,
    is_address,
    rough_tokens,
    url_of,
)
from engine.errors import ArenaWarning, quote
from engine.words import encodable, printable

LONGEST_REASON = 200
LONGEST_TEXT = 32_000
# Ways of asking, in the order to give them up, each with the words of a refusal that point to it
OPTIONAL_SETTINGS = {
    "short reason": "maxlength",
    "schema": "schema|response_format|structured|grammar|guided",
    "json": "json|response_format",
    "temperature": "temperature",
    "seed": r"\bseed",
    "max_completion_tokens": "max_completion_tokens",
}
REFUSALS = openai.BadRequestError, openai.UnprocessableEntityError
TOO_LONG = re.compile(r"context[ _](length|size|window)|too long|too many tokens")
UNKNOWN_MODEL = re.compile(r"(no such|unknown|invalid) model|model.*(not found|not exist)")
UNSUPPORTED = re.compile(r"unsupported|not (supported|implemented)|not support")
PROBE = Request([{"role": "user", "content": "Say OK, in JSON."}], max_tokens=16)


class OddReply(Exception):
    """A 200 that is no completion."""


class Declined(Refused):
    """With no word that tells a fault of the request from one of the moment or the account."""


def client_for(server: Server) -> "Client":
    name = server.key_name
    key, url = os.environ.get(name, "").strip(), url_of(server)
    if not is_address(url):
        raise Paused(f"OPENAI_BASE_URL must look like {EXAMPLE_URL}.")
    if not key and (server.key_env or url == OPENAI):
        shown = name if name.isupper() else "the variable in key_env"  # it may be the key itself
        raise Paused(f"The model {quote(server.model)} needs a key, and {shown} is not set.")
    if not (key.isascii() and key.isprintable()):
        raise Paused(f"The key in {name} has characters that no key has. Copy it again.")
    return shared_client(server, url, key)


class Client:
    def __init__(self, server: Server, url: str, key: str) -> None:
        self.server = server
        self.place = urlsplit(url).netloc.rpartition("@")[2]
        self._secrets = [each for each in (key, urlsplit(url).password) if each and len(each) > 5]
        self._has_key = bool(key)
        self._given_up: frozenset[str] = frozenset()
        self._has_model = self._has_just_guessed = False
        # It backs off by itself from 408, 409, 429, 5xx, time-outs and dropped connections.
        self._api = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=server.timeout,
            max_retries=server.reconnects,
        )

    def check(self) -> None:
        """Fail in one sentence if no game could be played. It is free if the model is listed."""
        api = self._api.with_options(max_retries=min(self.server.reconnects, 1))
        try:
            self._has_model |= any(each.id == self.server.model for each in api.models.list().data)
        except (openai.AuthenticationError, openai.APIConnectionError) as error:
            raise self._explained(error) from None
        except (openai.OpenAIError, ValueError, TypeError, AttributeError):
            pass  # not every server lists its models
        if not self._has_model or self._doubts_key():
            self.complete(PROBE, 0)

    def _doubts_key(self) -> bool:
        """llama.cpp shows its list to anyone, and wants the key for everything else."""
        try:
            self._api.with_options(max_retries=0).models.retrieve(self.server.model)
        except (openai.OpenAIError, ValueError) as error:
            return isinstance(error, openai.AuthenticationError)
        return False

    def complete(self, request: Request, seed: int) -> Reply:
        with suppress(Declined):
            return self._negotiate(request, seed)
        # The request is to blame only if a plain one works, and it is then declined again.
        self._negotiate(PROBE, 0)
        return self._negotiate(request, seed)

    def _negotiate(self, request: Request, seed: int) -> Reply:
        given_up, guesses, oddities = self._given_up, list[str](), 0
        is_a_repeat = self._has_just_guessed  # read now, since one trouble can hit many calls
        while True:
            try:
                reply = self._call(request, arguments(request, seed, given_up))
            except (OddReply, json.JSONDecodeError, UnicodeDecodeError):
                if (oddities := oddities + 1) > self.server.reconnects:
                    raise Paused(
                        f"The server at {self.place} keeps answering with something that is no "
                        "completion. Check that its address ends as it should, often in /v1."
                    ) from None
                time.sleep(min(0.25 * 2**oddities, 8))
            except openai.OpenAIError as error:
                less = next_to_give_up(request, given_up, error)
                if less is None:
                    raise self._explained(error, request) from None
                given_up |= {less}
                if not points_to(error, less):
                    guesses.append(less)
            else:
                self._has_model = True
                # A guess may have been needless, or the trouble a passing one. But if it comes
                # twice running, a small request cannot show it.
                for guess in [] if is_a_repeat else reversed(guesses):
                    if not self._refuses(request, given_up - {guess}):
                        given_up -= {guess}
                self._has_just_guessed = bool(guesses)
                self._remember(given_up)
                return reply

    def _refuses(self, request: Request, given_up: frozenset[str]) -> bool:
        """Tried with the same settings and a few words, which cost next to nothing."""
        small = replace(request, messages=PROBE.messages, max_tokens=PROBE.max_tokens)
        try:
            self._call(small, arguments(small, 0, given_up))
        except (openai.OpenAIError, OddReply, ValueError) as error:
            return isinstance(error, REFUSALS)
        return False

    def _remember(self, given_up: frozenset[str]) -> None:
        if "schema" in given_up - self._given_up:
            remark = (
                f"The server at {self.place} refuses a schema, so nothing holds "
                f"{quote(self.server.model)} to the legal moves."
            )
            warnings.warn(remark, ArenaWarning, stacklevel=1)
        self._given_up |= given_up

    def _call(self, request: Request, more: dict[str, Any]) -> Reply:
        began = time.monotonic()
        messages: Any = list(request.messages)
        answer = self._api.chat.completions.create(
            model=self.server.model, messages=messages, **more
        )
        try:
            choice = answer.choices[0]
            text, usage = text_of(choice.message.content), answer.usage
        except (AttributeError, TypeError, LookupError):
            raise OddReply from None
        if str(choice.finish_reason) in ("error", "abort"):
            raise OddReply
        text = self._without_secrets(text)
        if len(text) > LONGEST_TEXT:  # the answer comes after any thoughts
            text = text.rpartition("</think>")[2][:LONGEST_TEXT]
        # A server that does not count tokens must not slip past a budget.
        sent = rough_tokens(sum(len(message["content"]) for message in request.messages))
        sent = counted(usage, "prompt_tokens", sent)
        cached = min(
            sent, counted(getattr(usage, "prompt_tokens_details", None), "cached_tokens", 0)
        )
        received = counted(usage, "completion_tokens", rough_tokens(len(text)))
        tokens = zip((sent - cached, cached, received), self.server.prices, strict=True)
        cost = sum(number * price for number, price in tokens) / 1e6
        is_cut_off = choice.finish_reason == "length"
        return Reply(text, is_cut_off, sent, cached, received, time.monotonic() - began, cost)

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return encodable(text)

    def _explained(self, error: openai.OpenAIError, request: Request = PROBE) -> Paused:
        where, model = f"The server at {self.place}", quote(self.server.model)
        if isinstance(error, openai.APITimeoutError):
            return Paused(f"{where} did not answer within {self.server.timeout:g} s.")
        if not isinstance(error, openai.APIStatusError):
            return Paused(f"{where} cannot be reached. Check its address, and that it is running.")
        if error.status_code == 401:
            name = self.server.key_name
            trouble = f"refused the key in {name}" if self._has_key else f"needs a key in {name}"
            return Paused(f"{where} {trouble}.")
        body = error.body.get("message") if isinstance(error.body, dict) else error.body
        words = printable(self._without_secrets(str(body or error.message))[:200]).rstrip(".")
        if error.status_code in (400, 404) and UNKNOWN_MODEL.search(words.casefold()):
            if self._has_model:
                return Paused(f"{where} no longer has the model {model} ({words}).")
            return Refused(f"{where} has no model {model} ({words}).")
        if error.status_code == 404:
            return Paused(f"{where} has no model {model}, or the address is wrong ({words}).")
        if error.status_code in (400, 403, 413, 422):
            refusal = f"{where} refused a request for {model} ({words})."
            if request is PROBE:
                return Paused(refusal)
            return Refused(refusal) if TOO_LONG.search(words.casefold()) else Declined(refusal)
        return Paused(f"{where} keeps failing with status {error.status_code} ({words}).")


shared_client = lru_cache(maxsize=64)(Client)


def text_of(content: object) -> str:
    """Some servers answer in parts, with a model's thoughts in one of their own."""
    if isinstance(content, list):
        return "".join(text_of(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def counted(usage: object, name: str, guess: int) -> int:
    number = getattr(usage, name, None)
    return number if isinstance(number, int) and 0 <= number < 2**31 else guess


def arguments(request: Request, seed: int, given_up: frozenset[str]) -> dict[str, Any]:
    limit = "max_tokens" if "max_completion_tokens" in given_up else "max_completion_tokens"
    more: dict[str, Any] = {limit: request.max_tokens}
    if request.temperature is not None and "temperature" not in given_up:
        more["temperature"] = request.temperature
    if "seed" not in given_up:
        more["seed"] = seed % 2**31
    if request.moves and "schema" not in given_up:
        length = {} if "short reason" in given_up else {"maxLength": LONGEST_REASON}
        # The reason comes first, so that the move can follow from it.
        fields = {
            "reason": {"type": "string", **length},
            "move": {"type": "string", "enum": list(request.moves)},
        }
        schema = {"type": "object", "properties": fields, "required": list(fields)}
        schema_of = {
            "name": "move",
            "strict": True,
            "schema": schema | {"additionalProperties": False},
        }
        more["response_format"] = {"type": "json_schema", "json_schema": schema_of}
    elif request.moves and "json" not in given_up:
        more["response_format"] = {"type": "json_object"}
    return more


def next_to_give_up(request: Request, given_up: frozenset[str], error: Exception) -> str | None:
    """What a refusal points to, or else anything that would change the request."""
    words, now = str(error).casefold(), arguments(request, 0, given_up)
    left = [name for name in OPTIONAL_SETTINGS if arguments(request, 0, given_up | {name}) != now]
    named = [name for name in left if points_to(error, name)]
    if isinstance(error, REFUSALS) and not TOO_LONG.search(words):
        return next(iter(named or left), None)
    if isinstance(error, openai.InternalServerError) and UNSUPPORTED.search(words):
        return next(iter(named), None)
    return None


def points_to(error: Exception, setting: str) -> bool:
    return bool(re.search(OPTIONAL_SETTINGS[setting], str(error).casefold()))
