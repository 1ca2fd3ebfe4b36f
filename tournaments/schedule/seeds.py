"""Seeds made from a seed, so that knowing one tells nothing of another."""

import hashlib
import secrets

# Whole numbers this small pass through any JSON reader unharmed.
SEED_BITS = 53


def secret_seed() -> str:
    return secrets.token_hex(16)


def shown_seed(given: str | None) -> str:
    """Return the seed given, or one short enough to type again, if nothing is at stake."""
    return secret_seed()[:8] if given is None else given


def derive(seed: object, *purpose: object) -> int:
    key = hashlib.sha256(str(seed).encode(errors="backslashreplace")).digest()
    digest = hashlib.blake2b("/".join(map(str, purpose)).encode(), key=key, digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - SEED_BITS)


def single_bot_seed(deal: int, seat: int) -> int:
    """Return what a bot's `rng` begins with, in a game outside any tournament."""
    return derive(deal, "bot", seat)
