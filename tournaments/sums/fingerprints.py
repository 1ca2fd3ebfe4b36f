"""Short numbers that tell games apart, by which a repeat is known."""

import hashlib


def fingerprint(*essence: object) -> int:
    """Return a number for some plain values, which is the same on any machine and fits a column."""
    digest = hashlib.blake2b(repr(essence).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
