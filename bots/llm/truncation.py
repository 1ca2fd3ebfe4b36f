"""Finds out whether a server silently cut a prompt short, from how many tokens it says it read.

Ollama cuts a prompt to its context, or to half of that, and first drops whole messages from a
conversation. But a low count proves nothing: some servers count only what they had not cached, and
stubs give a constant. So a doubtful count is tested: does it grow when the prompt does?
"""

from collections import deque
from collections.abc import Callable, Sequence

from bots.llm.types import SAY, Message, Request, length_of, rough_tokens

Count = Callable[[Sequence[Message]], int | None]
"""Sends messages, and returns the server's count of them, or None if it refuses them."""

GREETING = [{"role": "user", "content": "Say OK, in JSON."}]
PADDING = 50  # words, of a token each
SLACK = 4  # tokens by which a count may miss the size of a context
LEAST_CONTEXT = 256
ADVISED_CONTEXT = 8192  # as in the guide
ORDINARY_BYTES = 13_000  # of a built-in game's longest prompt, with a short strategy
TALK_BYTES = 5000  # that a full table of talkers adds


class PromptWatch:
    """What one server's counts have shown so far. Threads may share it."""

    def __init__(self) -> None:
        self._first_count = 0
        self._has_varied = False
        self._constant = 0
        """A count that it has been found to give whatever the prompt."""
        self._counts_low = False
        self._most = 0
        self._bytes_a_token = 3.0
        self._first_tries: deque[tuple[int, int]] = deque(maxlen=256)

    def doubts(self, messages: Sequence[Message], tokens: int) -> bool:
        """Take note of a count, and return whether it could be that of a cut prompt."""
        if tokens in (0, rough_tokens(length_of(messages))):  # the server gave none
            return False
        self._first_count = self._first_count or tokens
        self._has_varied |= tokens != self._first_count
        if self._is_doubtful(messages, tokens):
            return True
        self._trust(messages, tokens)
        return False

    def was_cut(self, messages: Sequence[Message], tokens: int, count: Count) -> bool:
        """Settle a doubt, with at most two requests."""
        is_at_a_limit = is_a_context(tokens) and tokens * 4 < bytes_in(messages)
        if is_at_a_limit and 1000 < tokens < words_in(messages) and not self._counts_low:
            return True
        if not is_at_a_limit and count(GREETING) in (tokens, None):
            self._constant = tokens
            return False
        # Both the rules and the question grow, in case either is dropped whole.
        longer = [each | {"content": each["content"] + " the" * PADDING} for each in messages[:2]]
        recount = count([*longer, *messages[2:]])
        # A count that falls shows a cache, unless there was another message to drop.
        least = tokens - SLACK if len(messages) <= 2 else 0
        if recount and least <= recount < tokens + 0.6 * PADDING * len(longer):
            return True
        self._counts_low |= self._is_low(messages, tokens)
        self._trust(messages, tokens)
        self._most = max(self._most, recount or 0)
        return False

    def _is_doubtful(self, messages: Sequence[Message], tokens: int) -> bool:
        if tokens < LEAST_CONTEXT:
            return False
        is_low = self._is_low(messages, tokens)
        if is_low and is_a_context(tokens):
            return True
        may_be_a_stubs = tokens <= 1000 and tokens % 100 == 0
        if tokens == self._constant or (may_be_a_stubs and not self._has_varied):
            return False
        if is_low and not self._counts_low:
            return True
        is_round = is_a_context(tokens) or tokens % 500 == 0
        is_short = tokens * self._bytes_a_token * 1.005 < bytes_in(messages)
        return is_round and is_short and tokens >= self._most - SLACK

    def _is_low(self, messages: Sequence[Message], tokens: int) -> bool:
        """Whether it is fewer than any tokeniser would give: a word is at least a token."""
        if len(messages) > 2:
            first = dict(self._first_tries.copy()).get(key_of(messages), tokens)
            if first != tokens < first + words_in(messages[2:]) / 2:
                return True
        return tokens < 0.9 * words_in(messages)

    def _trust(self, messages: Sequence[Message], tokens: int) -> None:
        if len(messages) == 2:
            self._first_tries.append((key_of(messages), tokens))
        if tokens >= LEAST_CONTEXT:
            self._most = max(self._most, tokens)
            self._bytes_a_token = max(2.0, bytes_in(messages) / tokens)


def is_too_small(request: Request, tokens: int, count: Count) -> bool:
    """Whether the server that cut a prompt to so many tokens has no room for an ordinary one.

    It must cut a plain text alike, so that nothing in an entry's own words can bring that about.
    """
    ordinary = ORDINARY_BYTES + TALK_BYTES * (SAY in request.more_fields)
    if bytes_in(request.messages) > ordinary or tokens >= ADVISED_CONTEXT - SLACK:
        return False
    filler = GREETING[0]["content"] + " the" * (3 * tokens)
    recount = count([{"role": "user", "content": filler}])
    return recount is not None and abs(recount - tokens) <= SLACK


def is_a_context(tokens: int) -> bool:
    """Whether it is about the usual size of a context, or of half of one."""
    size = 512 if tokens < 768 else round(tokens / 1024) * 1024
    return abs(tokens - size) <= SLACK


def context_for(messages: Sequence[Message], max_tokens: int) -> int:
    """Return a size of context that has room for a prompt and its answer."""
    needed = bytes_in(messages) // 3 + max_tokens
    return max(ADVISED_CONTEXT, (needed // 2048 + 1) * 2048)


def bytes_in(messages: Sequence[Message]) -> int:
    """Tokens follow bytes more closely than characters, across languages."""
    return sum(len(each["content"].encode(errors="replace")) for each in messages)


def words_in(messages: Sequence[Message]) -> int:
    return sum(len(each["content"].split()) for each in messages)


def key_of(messages: Sequence[Message]) -> int:
    return hash(tuple(each["content"] for each in messages[:2]))
