"""Where tournaments are kept: the only code that knows SQL."""

from tournaments.store.contest import Contest, Contestant, Version
from tournaments.store.queries import Listing, Store, open_store

__all__ = ["Contest", "Contestant", "Listing", "Store", "Version", "open_store"]
