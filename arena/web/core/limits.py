"""How much the site takes on. Past a limit it refuses, with the reason."""

from collections.abc import Mapping
from dataclasses import dataclass

from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from pydantic import TypeAdapter, ValidationError

from engine.errors import TooMany, UsageError, quote, unknown

A_DAY = 24 * 3600
UPLOAD_PATHS = ("/uploads", "/trials", "/api/v1/submissions")
"""Each takes an entry. Its route must know who sends it before it reads the body."""
ORGANISERS_FILE_PATHS = ("/organise/roster", "/organise/marks")
"""These and the paths under them take a large file, from an organiser alone."""


def takes_organisers_file(path: str) -> bool:
    return any(f"{path}/".startswith(f"{each}/") for each in ORGANISERS_FILE_PATHS)


@dataclass(frozen=True)
class Limits:
    tables: int = 500
    """In memory at once."""
    tables_with_entries: int = 8
    """Each holds processes for its entries."""
    connections: int = 2000
    spectators: int = 50
    """At one table."""
    tabs: int = 5
    """Connections to one seat."""
    message_bytes: int = 4096
    body_bytes: int = 320 * 1024
    """Room for a deck file and its form."""
    upload_bytes: int = 20 * 1024 * 1024 + 4096
    """Room for a roster or a gradebook, and its form. A contest's terms size an entry."""
    searches: int = 16
    """Hints, and likewise reviews, that are being worked out or are waiting."""
    waiting: int = 400
    """Replays, and likewise results, reports and decks, that are being worked on or are waiting."""
    idle_seconds: float = 600
    """Before a table that nobody has open leaves memory."""
    forgotten_seconds: float = 7200
    """Before one that is open, with no move made, does."""
    thinking_seconds: float = 300
    """With no move made, before a player's table gives way to another's when the site is full."""
    patience_seconds: float = 60
    """Before the seat of someone who is present can be handed to a bot."""
    messages: str = "600 per minute"
    """From one seat or spectator, moves included. Also one account's uploads and replays."""
    hints: str = "12 per minute"
    """For one seat."""
    new_tables: str = "1000 per hour"
    """From one account, or else one address, which a whole class may share."""
    daily_tables: str = "5000 per day"
    """The same."""
    daily_records: str = "20000 per day"
    """Answers to puzzles and joinings of workshops, likewise."""
    deck_bytes: str = "10000000 per day"
    """The room that decks which are new to the database take in it, likewise."""
    stored_deck_bytes: int = 200_000_000
    """The room that all such decks take, past which only accounts can bring more."""
    sign_ins: str = "10 per 10 minutes"
    """Failed, for one name from one address."""
    guesses: str = "100 per 10 minutes"
    """Failed, for one name from anywhere."""
    passwords: str = "600 per 10 minutes"
    """Passwords and join codes from one address, right or wrong."""
    prints: str = "30 per minute"
    """Decks laid out for printing, from one address."""
    visitor_share: float = 0.1
    """The part of the language model's limit that one browser or account may use."""
    address_share: float = 0.75
    """The same for all who are not signed in at one address, which a whole class may share."""

    def most_bytes(self, path: str) -> int:
        """Return how large a request to a path may be, unless it brings an entry."""
        return self.upload_bytes if takes_organisers_file(path) else self.body_bytes

    def __post_init__(self) -> None:
        self.rates()  # a misspelt one is refused now, and not once the site has started

    def rates(self) -> dict[str, RateLimitItem]:
        """Return each rate, by the words that a refusal names it with."""
        return {
            "messages": parse(self.messages),
            "hints": parse(self.hints),
            "new tables": parse(self.new_tables),
            "tables": parse(self.daily_tables),
            "answers and joinings": parse(self.daily_records),
            "bytes of new decks": parse(self.deck_bytes),
            "tries at this name": parse(self.sign_ins),
            "guesses at this name": parse(self.guesses),
            "tries from this address": parse(self.passwords),
            "decks to print": parse(self.prints),
        }


def read_limits(changes: Mapping[str, object]) -> Limits:
    if stray := changes.keys() - vars(Limits()):
        raise unknown("limit", min(stray), vars(Limits()))
    try:
        return TypeAdapter(Limits).validate_python(changes)
    except ValidationError as error:
        fault = error.errors()[0]["msg"]
        raise UsageError(f"`limits` cannot be {quote(changes)}. {fault}.") from None


def too_many(what: str, rate: RateLimitItem) -> TooMany:
    allowed = str(rate).replace(" per 1 ", " per ")
    advice = "Try again tomorrow." if rate.get_expiry() >= A_DAY else "Wait a little."
    return TooMany(f"Too many {what}: the limit is {allowed}. {advice}")


class Rates:
    def __init__(self, limits: Limits) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._rates = limits.rates()

    def count(self, what: str, who: str, more: int = 1) -> None:
        """Count more of something, or raise `TooMany`."""
        rate = self._rates[what]
        if not self._limiter.hit(rate, what, who, cost=more):
            raise too_many(what, rate)

    def take(self, what: str, who: str, more: int) -> None:
        """As `count`, but what is refused uses up nothing, so that less may still be had."""
        self._check(what, who, more)
        self.count(what, who, more)

    def _check(self, what: str, who: str, more: int) -> None:
        rate = self._rates[what]
        if not self._limiter.test(rate, what, who, cost=more):
            raise too_many(what, rate)

    def count_tables(self, party: str, more: int = 1) -> None:
        self._check("tables", party, more)
        self.take("new tables", party, more)
        self.count("tables", party, more)

    def count_for_account(self, key: str) -> None:
        """Count an upload, a replay or a list of games against an account's messages."""
        self.count("messages", f"account/{key}")

    def forget(self, what: str, who: str) -> None:
        self._limiter.clear(self._rates[what], what, who)
