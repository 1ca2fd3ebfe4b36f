"""The schema. Each change to it needs a migration in `migrations/versions`."""

from tournaments.store.schema import (
    calls,
    contest,
    file_versions,
    history,
    people,
    site,
    spending,
    sums,
    tournaments,
    uploads,
)
from tournaments.store.schema.base import Row

# With every part imported, `Row.metadata` has every table.
__all__ = [
    "Row",
    "calls",
    "contest",
    "file_versions",
    "history",
    "people",
    "site",
    "spending",
    "sums",
    "tournaments",
    "uploads",
]
