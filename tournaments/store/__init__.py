"""Where tournaments are kept: the only code that knows SQL."""

from tournaments.store.queries import Listing, Store, open_store

__all__ = ["Listing", "Store", "open_store"]
