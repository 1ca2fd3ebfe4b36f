"""Where tournaments are kept: the only code that knows SQL."""

from tournaments.store.contest import Contest, Contestant, Version
from tournaments.store.queries import Appearance, Listing, Store, open_store
from tournaments.store.singles import StoredGame

__all__ = [
    "Appearance",
    "Contest",
    "Contestant",
    "Listing",
    "Store",
    "StoredGame",
    "Version",
    "open_store",
]
