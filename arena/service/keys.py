"""People on the site, who need no account: each is known by a random key."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from tournaments.schedule.entrants import Account


@dataclass(frozen=True)
class Player:
    """Someone at a browser. Their record is their account's while they are signed in."""

    browser: str
    """The hash of the browser's key."""
    account: str | None = None
    """What stands for their account, which no key's hash can equal."""

    @property
    def key(self) -> str:
        """What their record is kept under."""
        return self.account or self.browser

    @property
    def keys(self) -> list[str]:
        """Their record's, and their browser's: signing in loses no game that was begun there."""
        return [self.account, self.browser] if self.account else [self.browser]

    def seat_among(
        self, keys: Mapping[int, str | None], accounts: Mapping[int, str | None]
    ) -> int | None:
        """Return the seat that their account holds, or else their browser."""
        by_account = [seat for seat, held in accounts.items() if held and held == self.account]
        by_browser = [seat for seat, held in keys.items() if held == self.browser]
        return next(iter(by_account + by_browser), None)

    @classmethod
    def at(cls, browser: str, account: Account | None) -> "Player":
        return cls(browser, f"account/{account.key}" if account else None)


def new_key() -> str:
    return secrets.token_urlsafe(24)


def key_hash(key: str) -> str:
    """Return what is stored of a key. It is random and long, so a quick hash is enough."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def tidy_code(text: str) -> str:
    """Return a table's or a workshop's code as it is stored, however it was typed."""
    return "".join(letter for letter in text[:64].upper() if letter.isascii() and letter.isalnum())
