"""A link that gives a browser's key, and so its record, to another device.

The database has the link's hash, and the key sealed with the link. Neither gives the other.
"""

import hashlib
from datetime import UTC, datetime, timedelta

from arena.service.keys import key_hash, new_key
from arena.service.play.climbing import refit
from arena.service.workspace import Workspace
from engine.errors import NotFound

LIFETIME = timedelta(hours=1)


def add_link(workspace: Workspace, key: str) -> str:
    """Return a new link's secret, given a browser's key itself. Its earlier link ends."""
    link = new_key()
    sealed = masked(key.encode(), link)
    expires = datetime.now(UTC) + LIFETIME
    workspace.store.players.add_link(key_hash(key), key_hash(link), sealed, expires)
    return link


def use_link(workspace: Workspace, link: str, browser: str) -> str | None:
    """Join a browser's record to a link's. Return its new key, or None if it has that already."""
    found = workspace.store.players.use_link(key_hash(link), browser)
    if found and found.player == browser:
        return None
    if found is None or found.sealed_key is None:
        raise NotFound("This link has been used, or has expired. Make another on the first device.")
    refit(workspace, found.player)
    return masked(found.sealed_key, link).decode()


def masked(data: bytes, link: str) -> bytes:
    """Seal something, or open it. Each link is random, and seals only once."""
    pad = hashlib.shake_256(f"seal/{link}".encode()).digest(len(data))
    return bytes(one ^ other for one, other in zip(data, pad, strict=True))
