"""Pages that show a new link or token, of which the database has only the hash.

Each is kept in memory for a while, so that a reload shows it again and makes no other.
"""

import threading
from dataclasses import dataclass
from time import monotonic

from fastapi import Response

from arena.service.keys import new_key
from arena.web.core.rendering import redirect
from engine.errors import NotFound

LIFETIME = 3600  # seconds
MOST_FOR_A_SESSION = 20


@dataclass(frozen=True)
class SecretPage:
    session: str
    """The hash of the only session that may see it."""
    html: bytes
    expires: float


class SecretPages:
    """Threads may share it."""

    def __init__(self) -> None:
        self._pages: dict[str, SecretPage] = {}
        self._lock = threading.Lock()

    def keep(self, session: str, page: Response, under: str = "/shown") -> Response:
        """Return a redirection to where the session can see a page."""
        key = new_key()
        with self._lock:
            pages = {old: each for old, each in self._pages.items() if each.expires > monotonic()}
            own = [old for old, each in pages.items() if each.session == session]
            if len(own) >= MOST_FOR_A_SESSION:
                del pages[own[0]]
            pages[key] = SecretPage(session, bytes(page.body), monotonic() + LIFETIME)
            self._pages = pages
        return redirect(f"{under}/{key}")

    def find(self, session: str, key: str) -> bytes:
        page = self._pages.get(key)
        if page is None or page.session != session or page.expires < monotonic():
            raise NotFound("A new link or token is shown for an hour. Make another if you need it.")
        return page.html
