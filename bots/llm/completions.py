"""The chat completions format: a request's body, and what a server's answer to it means."""

import json
import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from bots.llm.answers import json_in
from bots.llm.types import LONGEST_FIELDS, Reply, Request, Server, length_of, rough_tokens

LONGEST_REASON = 200
LONGEST_TEXT = 32_000
LONGEST_NAME = 200
# What we can do without, in the order to give it up, each with the words that a refusal names it by
OPTIONAL = {
    "short reason": "maxlength",
    "schema": "schema|response_format|structured|grammar|guided",
    "json": "json|response_format",
    "temperature": "temperature",
    "seed": r"\bseed",
    "max_tokens": "max_tokens",  # for its newer name, which some servers accept and then ignore
}
NORMAL_ENDS = "stop", "eos", "eos_token"  # the last two are Together's and TGI's
REFUSALS = 400, 403, 404, 413, 422
OUT_OF_TOKENS = "could not finish the message"  # OpenAI's reasoning models say it with a 400
NO_COMPLETION = "it is no completion. Check that the address ends as it should, often in /v1"


@dataclass
class Failure(Exception):
    """Anything but an answer that the model is responsible for."""

    words: str
    """The server's own, if it had any."""
    status: int = 0
    """0 if the server did not answer."""
    code: object = None
    wait: float | None = None
    """The seconds that it asked us to wait."""

    @property
    def is_refusal(self) -> bool:
        return self.status in REFUSALS

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 200, 408, 409, 429) or self.status >= 500


class TimeOut(Failure):
    """The server took longer than it was given."""


class ToolCall(Failure):
    """A reply that calls a tool in place of answering. Its `words` name the tool, if it did."""


def body_of(request: Request, server: Server, seed: int, dropped: Set[str]) -> dict[str, Any]:
    limit = "max_completion_tokens" if "max_tokens" in dropped else "max_tokens"
    body = {"model": server.model, "messages": list(request.messages), limit: request.max_tokens}
    if request.temperature is not None and "temperature" not in dropped:
        body["temperature"] = request.temperature
    if "seed" not in dropped:
        body["seed"] = seed % 2**31
    if request.reasoning_effort:
        body["reasoning_effort"] = request.reasoning_effort
    if request.moves and "schema" not in dropped:
        schema = {"name": "move", "strict": True, "schema": schema_of(request, dropped)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif request.moves and "json" not in dropped:
        body["response_format"] = {"type": "json_object"}
    return {**body, **json.loads(server.extra or "{}")}


def schema_of(request: Request, dropped: Set[str]) -> dict[str, Any]:
    def text(longest: int) -> dict[str, Any]:
        return {"type": "string"} | ({} if "short reason" in dropped else {"maxLength": longest})

    choices = {} if request.has_fixed_schema else {"enum": list(request.moves)}
    # The reason comes first, so that the move can follow from it.
    fields = {"reason": text(LONGEST_REASON), "move": {"type": "string", **choices}}
    fields |= {name: text(LONGEST_FIELDS[name]) for name in request.more_fields}
    shape = {"type": "object", "properties": fields, "required": list(fields)}
    return shape | {"additionalProperties": False}


def settings_in(request: Request, server: Server, dropped: Set[str]) -> list[str]:
    """Return the optional settings that a request still carries."""
    body = body_of(request, server, 0, dropped)
    return [each for each in OPTIONAL if body_of(request, server, 0, dropped | {each}) != body]


def is_named(setting: str, failure: Failure) -> bool:
    words = failure.words.casefold()
    is_about_the_request = failure.is_refusal or (failure.status >= 500 and "support" in words)
    return is_about_the_request and bool(re.search(OPTIONAL[setting], words))


def part(value: Any, *path: str | int) -> Any:
    """Return what lies at a path in a server's JSON, or None."""
    for step in path:
        if isinstance(value, str):
            return None
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def error_in(answer: object, status: int) -> Failure | None:
    """Return the error in an answer. A router puts its provider's inside a 200."""
    error = part(answer, "error") or part(answer, 0, "error") or part(answer, "choices", 0, "error")
    if status == 200 and not part(answer, "choices"):
        error = error or text_of(part(answer, "message") or part(answer, "detail"))
    if status == 200 and not error:
        return None
    error = error or answer
    said = part(error, "message") or error, part(error, "metadata", "raw")
    words = ": ".join(str(each) for each in said if each)
    code = part(error, "code")
    if status == 200 and isinstance(code, int) and 400 <= code < 600:
        status = code
    return Failure(words, status, code)


def is_out_of_tokens(error: Failure) -> bool:
    return error.is_refusal and OUT_OF_TOKENS in error.words.casefold()


def odd_ending(answer: object, reply: Reply, request: Request) -> Failure | None:
    """Return a failure, unless the server says that the model ended by itself or at its limit.

    An answer that plainly names a legal move is good however it ended.
    """
    if not isinstance(part(answer, "choices", 0, "message"), dict):
        return Failure(NO_COMPLETION, 200)
    ending = part(answer, "choices", 0, "finish_reason")
    is_blank = not (reply.text.strip() or reply.reasoning.strip())
    move = part(json_in(reply.text), "move") or reply.text.strip()
    if move in request.moves if request.moves else move:
        return None
    if call := tool_call_in(part(answer, "choices", 0)):
        return call
    if ending in NORMAL_ENDS and is_blank and not part(answer, "usage", "completion_tokens"):
        return Failure("it sent an empty answer, with no sign that the model had run", 200)
    if ending in (*NORMAL_ENDS, "length"):
        return None
    words = f"it ended with the finish_reason {ending}"
    return Failure(words, 400 if ending == "content_filter" else 200)


def tool_call_in(choice: object) -> ToolCall | None:
    """Servers end one with any finish_reason, and Gemini has endings for one that it botched."""
    message = part(choice, "message")
    calls = part(message, "tool_calls") or part(message, "function_call")
    ending = text_of(part(choice, "finish_reason"))
    if calls or re.search("(?i)tool|function", ending):
        name = text_of(part(calls, 0, "function", "name") or part(calls, "name"))
        return ToolCall(name, 200, wait=0)
    return None


def reply_in(answer: object, request: Request, server: Server) -> Reply:
    """Return an answer's text, and all that it may be billed for, even if it is no completion."""
    choice = part(answer, "choices", 0)
    ending = part(choice, "finish_reason")
    text, reasoning = text_and_reasoning(part(choice, "message"), has_ended=ending in NORMAL_ENDS)
    usage = part(answer, "usage")
    # A server that does not count must not slip past a budget, and nor must a reply that was lost.
    sent = counted(part(usage, "prompt_tokens"), rough_tokens(length_of(request.messages)))
    cached = min(sent, counted(part(usage, "prompt_tokens_details", "cached_tokens")))
    guess = (
        rough_tokens(len(text) + len(reasoning)) if ending in NORMAL_ENDS else request.max_tokens
    )
    received, thought = tokens_received(usage, sent, guess)
    tokens = zip((sent - cached, cached, received), server.prices, strict=True)
    return Reply(
        text=text[:LONGEST_TEXT],
        is_cut_off=ending == "length",
        tokens_in=sent,
        tokens_cached=cached,
        tokens_out=received,
        cost=sum(number * price for number, price in tokens) / 1e6,
        reasoning=reasoning[-LONGEST_TEXT:],
        tokens_reasoning=thought,
        served_model=text_of(part(answer, "model"))[:LONGEST_NAME],
        fingerprint=text_of(part(answer, "system_fingerprint"))[:LONGEST_NAME],
    )


def tokens_received(usage: object, sent: int, guess: int) -> tuple[int, int]:
    """Return how many tokens are billed as output, and how many of those were reasoning.

    Servers count reasoning within `completion_tokens`, or beside them, or only in the total.
    """
    completion = counted(part(usage, "completion_tokens"), guess)
    reasoning = counted(part(usage, "completion_tokens_details", "reasoning_tokens"))
    received = max(completion, counted(part(usage, "total_tokens")) - sent)
    if reasoning > received:
        received = completion + reasoning
    return received, max(reasoning, received - completion)


def text_and_reasoning(message: object, has_ended: bool) -> tuple[str, str]:
    content = part(message, "content")
    text = text_of(content)
    reasoning = text_of(part(message, "reasoning_content") or part(message, "reasoning"))
    if isinstance(content, list):
        reasoning += "".join(text_of(part(each, "thinking")) for each in content)
    if has_ended and not text.strip():  # a schema can be applied to the thoughts, by mistake
        return reasoning, ""
    if "</think>" in text and json_in(text, is_whole=True) is None:
        thoughts, _, rest = text.partition("</think>")
        reasoning += thoughts.strip().removeprefix("<think>").strip()
        text = rest if len(text) > LONGEST_TEXT else text
    return text, reasoning


def text_of(content: object) -> str:
    """Return a content's text, which some servers send in parts."""
    if isinstance(content, list):
        return "".join(text_of(part(each, "text")) for each in content)
    return content if isinstance(content, str) else ""


def counted(number: object, guess: int = 0) -> int:
    return number if isinstance(number, int) and 0 <= number < 2**31 else guess
