"""Finds out whether a server silently cut a prompt short, from how many tokens it says it read.

Ollama cuts a prompt to its context, or to half of that, and first drops whole messages from a
conversation. But a low count proves nothing: some servers count only what they had not cached, and
stubs give a constant. So a doubtful count is tested: does it grow when the prompt does?
"""

import secrets
from collections import deque
from collections.abc import Callable, Sequence

from bots.llm.types import Message, length_of, rough_tokens

Count = Callable[[Sequence[Message]], int | None]
"""Sends messages, and returns the server's count of them, or None if it refuses them."""

GREETING = [{"role": "user", "content": "Say OK, in JSON."}]
PADDING = 50  # words
SLACK = 4  # tokens by which a count may miss the size of a context
LEAST_CONTEXT = 256
ADVISED_CONTEXT = 8192  # as in the guide


class PromptWatch:
    """What one server's counts have shown so far. Threads may share it."""

    def __init__(self) -> None:
        self._counts: set[int] = set()
        """The least and the greatest that it has given."""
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
        seen = self._counts | {tokens}
        self._counts = {min(seen), max(seen)}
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
        longer = [each | {"content": each["content"] + filler(PADDING)} for each in messages[:2]]
        recount = count([*longer, *messages[2:]])
        # A count that falls shows a cache, unless there was another message to drop.
        least = tokens - SLACK if len(messages) <= 2 else 0
        if recount and least <= recount < tokens + 0.6 * PADDING * len(longer):
            return True
        self._counts_low |= self._is_low(messages, tokens)
        self._trust(messages, tokens)
        self._most = max(self._most, recount or 0)
        return False

    def untested_doubt(self, messages: Sequence[Message], tokens: int) -> str:
        """Say what is wrong with a count that is far too low, but is left untested as a stub's."""
        words = words_in(messages)
        is_greatest = tokens == max(self._counts, default=None)  # unlike one from a cache
        if not (self._may_be_a_stubs(tokens) and is_greatest and tokens < words / 2):
            return ""
        return (
            f"counted only {tokens:,} tokens in a prompt of {words:,} words, so it may have cut "
            "the prompt short (truncated it to its context)"
        )

    def context_for(self, messages: Sequence[Message], tokens: int, max_tokens: int) -> int:
        """Return a size of context with room for a prompt that was cut to so many tokens."""
        # Half of a context comes with the few first tokens, which are always kept.
        is_half = 0 < tokens % 512 <= SLACK or self._most > tokens + SLACK
        has_now = max(self._most, 2 * tokens if is_half else tokens)
        needed = max(bytes_in(messages) // 3, has_now) + max_tokens
        return max(ADVISED_CONTEXT, (needed // 2048 + 1) * 2048)

    def _may_be_a_stubs(self, tokens: int) -> bool:
        is_round = tokens <= 1000 and tokens % 100 == 0
        return tokens < LEAST_CONTEXT or (is_round and len(self._counts) == 1)

    def _is_doubtful(self, messages: Sequence[Message], tokens: int) -> bool:
        if self._may_be_a_stubs(tokens):
            return False
        is_low = self._is_low(messages, tokens)
        if is_low and is_a_context(tokens):
            return True
        if tokens == self._constant:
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


def cuts_ordinary_prompts(ordinary_tokens: int, tokens: int, count: Count) -> bool:
    """Whether the server that cut a prompt to so many tokens does so to an ordinary one too.

    It is sent a plain text, so that nothing in an entry's own words can bring that about.
    """
    if tokens >= ordinary_tokens - SLACK:
        return False
    recount = count([{"role": "user", "content": GREETING[0]["content"] + filler(ordinary_tokens)}])
    return recount is not None and abs(recount - tokens) <= SLACK


def filler(words: int) -> str:
    """Return words of a token each, after a fresh one, so that no server has them cached."""
    return f" {secrets.token_hex(3)}" + " the" * words


def is_a_context(tokens: int) -> bool:
    """Whether it is about the usual size of a context, or of half of one."""
    size = 512 if tokens < 768 else round(tokens / 1024) * 1024
    return abs(tokens - size) <= SLACK


def bytes_in(messages: Sequence[Message]) -> int:
    """Tokens follow bytes more closely than characters, across languages."""
    return sum(len(each["content"].encode(errors="replace")) for each in messages)


def words_in(messages: Sequence[Message]) -> int:
    return sum(len(each["content"].split()) for each in messages)


def key_of(messages: Sequence[Message]) -> int:
    return hash(tuple(each["content"] for each in messages[:2]))
