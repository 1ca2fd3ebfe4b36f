"""Hashes what people choose: passwords and join codes. Each hash takes some 40 ms and 19 MB."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from engine.errors import UsageError

if TYPE_CHECKING:
    from argon2 import PasswordHasher

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 200
SHORTEST_CODE = 6


@cache
def hasher() -> "PasswordHasher":
    from argon2 import PasswordHasher

    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def as_bytes(secret: str) -> bytes:
    """Normalise a secret, since two keyboards may spell one accent differently."""
    return unicodedata.normalize("NFKC", secret).encode(errors="replace")


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UsageError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    return hasher().hash(as_bytes(password))


def is_password(password: str, hashed: str | None) -> bool:
    """Check a password. It takes as long with no hash, so as not to show who has an account."""
    from argon2.exceptions import VerificationError

    if hashed is None:
        hasher().hash(b"")
        return False
    try:
        return hasher().verify(hashed, as_bytes(password))
    except VerificationError:
        return False


def bare_code(code: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code).casefold()))


def hash_join_code(code: str) -> str:
    if len(bare_code(code)) < SHORTEST_CODE:
        raise UsageError(f"A join code needs at least {SHORTEST_CODE} letters or digits.")
    return hasher().hash(as_bytes(bare_code(code)))


def is_join_code(code: str, hashed: str) -> bool:
    """Case, spaces and dashes make no difference."""
    return is_password(bare_code(code), hashed)
