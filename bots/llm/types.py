"""What passes between a bot, whoever holds the key, and whoever keeps the accounts."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Protocol
from urllib.parse import urlsplit

from bots.llm.extra import check_extra
from engine.errors import ArenaError
from engine.talk import LONGEST_LINE

Message = dict[str, str]
Origin = dict[str, object]  # who made a call, and where: the bot, deal, seat and move
USUAL_TOKENS = 1024
MOST_TOKENS = 8192  # for an isolated bot
ROOMIER = MOST_TOKENS, 4096, 2048
"""For a model that the usual number cuts off: the first of these that its server accepts."""
OPENAI = "https://api.openai.com/v1"
EXAMPLE_URL = "http://localhost:8080/v1"
# What only the bot can know to count
FAILINGS = ("cut_off", "unparsable", "illegal", "out_of_tokens", "fallback_moves")
MORE_TOKENS = "raise its max_tokens, or lower its reasoning_effort"
FALLBACK = "A fallback move, since the model gave no usable answer"
"""How the note on such a move begins."""
SAY = "say"
NOTE = "note"
LONGEST_FIELDS = {SAY: LONGEST_LINE, NOTE: 300}
"""The fields that an answer may have after its move, with their most characters."""


class Paused(ArenaError):
    """The provider has failed us. That is nobody's loss: play stops, and can be resumed."""


class BudgetSpent(Paused):
    """A run has reached its limit of calls or of cost."""


class Refused(Paused):
    """The server will never answer this: its model is unknown, or its prompt is too long."""

    def __init__(self, message: str, calls: int = 0, cost: float = 0.0) -> None:
        """`calls` and `cost` are what it may have billed in finding that out."""
        super().__init__(message)
        self.calls = calls
        self.cost = cost


class Mishandled(Refused):
    """The server cut the prompt short, or gave a tool call for an answer. It may be set right."""


class OnlyToolCalls(Mishandled):
    """Even a plain request got a tool call. That is an entry's fault only if it chose the model."""


class TimedOut(Paused):
    """The server did not answer within a bot's `timeout`."""


def is_a_fallback(note: str) -> bool:
    return note.startswith(FALLBACK)


def is_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:  # as from a port that is no number
        return False


@dataclass(frozen=True)
class Server:
    """All of it may be stored, so it names the key's variable and never holds the key."""

    model: str
    base_url: str | None = None
    key_env: str | None = None
    prices: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """For a million tokens: sent, sent but cached by the provider, and received."""
    timeout: float = 120.0
    reconnects: int = 5
    extra: str = ""
    """A JSON object, whose fields are added to every request."""

    @property
    def key_name(self) -> str | None:
        """The variable whose key it is sent. Only `key_env` sends OpenAI's key anywhere else."""
        if self.key_env:
            return self.key_env
        trusted = OPENAI, os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
        return "OPENAI_API_KEY" if url_of(self).rstrip("/") in trusted else None

    def __post_init__(self) -> None:
        if self.base_url is not None:
            url = urlsplit(self.base_url)
            if "@" in url.netloc or url.query:
                raise ValueError("base_url must hold no password or query; use key_env for a key")
            if not is_address(self.base_url):
                raise ValueError(f"base_url must look like {EXAMPLE_URL}")
        if self.key_env is not None and not self.key_env.isidentifier():
            raise ValueError("key_env must be the name of a variable, not the key")
        if self.extra:
            check_extra(self.extra)
        if min(*self.prices, self.reconnects) < 0 or self.timeout <= 0:
            raise ValueError("prices and reconnects cannot be below 0, and timeout must be above")


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    moves: Sequence[str] = ()
    """With any, the answer is asked for as JSON that names one of them."""
    temperature: float | None = None
    max_tokens: int = USUAL_TOKENS
    reasoning_effort: str = ""
    has_fixed_schema: bool = False
    """Whether the schema leaves the moves out, so that it is the same in every request."""
    more_fields: Sequence[str] = ()
    """Those of `LONGEST_FIELDS` that the answer is to have."""

    def fields(self) -> dict[str, Any]:
        """Return it as JSON. The last three are left out unless set, so that no hash changes."""
        later = "reasoning_effort", "has_fixed_schema", "more_fields"
        return {key: value for key, value in asdict(self).items() if value or key not in later}


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_off: bool = False
    tokens_in: int = 0
    tokens_cached: int = 0
    """Those of `tokens_in` that the provider had cached."""
    tokens_out: int = 0
    seconds: float = 0.0
    cost: float = 0.0
    """Of this reply and of the lost calls."""
    is_rehearsal: bool = False
    """No model made it, so it may not be in the form that the bot asked for."""
    reasoning: str = ""
    tokens_reasoning: int = 0
    """Those of `tokens_out` that went on reasoning."""
    served_model: str = ""
    """The server's own name for the model, which often has its date."""
    fingerprint: str = ""
    lost_calls: int = 0
    """Requests that went before it and may have been billed, such as one that timed out."""
    doubt: str = ""
    """Why the prompt may have been cut short, if that was not tested."""


@dataclass(frozen=True)
class Question:
    """A request as it is stored, with whom it was put to and who asked."""

    key: str
    """A hash of the server, the request and the bot's seed."""
    model: str
    weights: str
    """What the server says of the model's weights. Most say nothing."""
    request: Request
    origin: Origin


def may_be_one_model(weights: str | None, others: str | None) -> bool:
    return not (weights and others) or weights == others


class Service(Protocol):
    """A bot's way to its model."""

    @property
    def has_people(self) -> bool:
        """Whether a person is at the table, who would rather play on than win by a forfeit."""

    def complete(self, request: Request) -> Reply: ...

    def count(self, failing: str) -> None: ...


class Meter(Protocol):
    """Is told of every request that is sent."""

    def begin(self) -> None:
        """Raise if no more may be spent."""

    def end(self, cost: float | None) -> None:
        """The cost is None if the server cannot have billed it."""


Call = Callable[[Meter | None], Reply]


class Ledger(Protocol):
    """Keeps replies, and the budget."""

    @property
    def forfeits_cut_offs(self) -> bool:
        """Whether a model that runs out of its default tokens loses, in place of a pause."""

    def settle(
        self, key: str, server: Server, request: Request, call: Call, origin: Origin
    ) -> tuple[Reply, bool]:
        """The stored reply, or else the call's; and whether it was stored."""


def is_an_effort(text: str) -> bool:
    """Providers keep adding levels, so any short word will do. An empty one is not sent."""
    return re.fullmatch("[a-z_]{0,20}", text) is not None


def url_of(server: Server) -> str:
    return server.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI


def length_of(messages: Sequence[Message]) -> int:
    return sum(len(each["content"]) for each in messages)


def rough_tokens(characters: int) -> int:
    return characters * 2 // 7
