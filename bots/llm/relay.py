"""Completions for an isolated bot, which asks the host and never sees the key."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from bots.llm.types import (
    FAILINGS,
    LONGEST_FIELDS,
    MOST_TOKENS,
    Reply,
    Request,
    Service,
    is_an_effort,
)
from engine.errors import BotFault
from engine.words import encodable

MOST_CALLS = 10  # for one move
# What the bot is told of a reply
TOLD = (
    *("text", "is_cut_off", "is_rehearsal", "doubt"),
    *("reasoning", "tokens_reasoning", "served_model", "fingerprint"),
)


class ThroughHost:
    """The bot's end."""

    def __init__(self, ask: Callable[[dict[str, Any]], dict[str, Any]], has_people: bool) -> None:
        self._ask = ask
        self.has_people = has_people

    def complete(self, request: Request) -> Reply:
        response = self._ask({"type": "completion", **request.fields()})
        if "error" in response:
            raise BotFault(f"could not ask its model: {response['error']}")
        return Reply(**{key: response[key] for key in TOLD})

    def count(self, failing: str) -> None:
        self._ask({"type": "count", "failing": failing})


def respond(service: Service | None, request: Any, calls: int) -> dict[str, Any]:
    """The host's end, given how many calls this move has made. The request is untrusted."""
    match request:
        case {"type": "count", "failing": failing} if service and failing in FAILINGS:
            service.count(failing)
            return {}
        case {"type": "completion"} if service:
            checked = checked_request(request)
            if checked is None or calls > MOST_CALLS:
                limits = f"{MOST_CALLS} calls a move, of {MOST_TOKENS} tokens"
                return {"error": f"the request is malformed, or past the limit of {limits}"}
            reply = service.complete(checked)
            return {key: getattr(reply, key) for key in TOLD}
    return {"error": "the host offers no such service"}


def checked_request(fields: dict[str, Any]) -> Request | None:
    match asdict(Request([], [])) | fields:
        case {
            "messages": [*messages],
            "moves": [*moves],
            "temperature": None | int() | float() as temperature,
            "max_tokens": int(most),
            "reasoning_effort": str(effort),
            "has_fixed_schema": bool(is_fixed),
            "more_fields": [*more],
        } if 0 < most <= MOST_TOKENS and 0 <= (temperature or 0) <= 2 and is_an_effort(effort):
            plain = [message for message in map(checked_message, messages) if message]
            known = tuple(name for name in LONGEST_FIELDS if name in more)
            is_whole = 0 < len(plain) == len(messages) and len(known) == len(more)
            if is_whole and all(isinstance(move, str) for move in moves):
                legal = [encodable(move) for move in moves]
                return Request(plain, legal, temperature, int(most), effort, is_fixed, known)
    return None


def checked_message(message: Any) -> dict[str, str] | None:
    match message:
        case {"role": "system" | "user" | "assistant" as role, "content": str(content)}:
            return {"role": role, "content": encodable(content)}
    return None
