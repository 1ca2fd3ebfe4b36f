"""What the database holds, and what can be pruned from it."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from time import monotonic, sleep
from typing import TypeVar

from sqlalchemy import select

from tournaments.store.backends import Space
from tournaments.store.database import Database
from tournaments.store.schema import Row
from tournaments.store.upkeep.abandoned_tables import PLAYED_AT, AbandonedTables
from tournaments.store.upkeep.old_notes import OldNotes, has_content
from tournaments.store.upkeep.sizes import Amount, Scales

T = TypeVar("T")
TABLES = Row.metadata.tables
WHOLE_TABLES = {
    "games": ("played", "meeting", "printout"),
    "uploads": ("upload", "upload_file", "trial_run"),
    "bots": ("bot",),
    "tables": ("site_table", "site_seat", "challenge", "workshop", "member"),
    "calls": ("call", "opening", "reuse"),
}
LONGEST_PAUSE = 0.1  # seconds. SQLite has a waiting writer try again at least so often.


class Disk:
    """Only `space` is quick. The rest goes through the whole database."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def space(self) -> Space:
        with self.database.reading() as session:
            return self.database.backend.space(session.connection())

    def kinds(self) -> dict[str, int]:
        """Return the bytes that each kind of thing takes."""
        games, holders, pools = (TABLES[name] for name in ("game", "tournament", "pool"))
        at_tables = select(holders.c.id).select_from(PLAYED_AT).correlate(None)
        elsewhere = select(holders.c.id).except_(at_tables)
        other_pools = select(holders.c.pool).where(holders.c.id.in_(elsewhere))
        plain = [each for each in games.c if each.name not in ("notes", "messages", "outputs")]
        with self.database.reading() as session:
            scales = Scales(self.database.backend, session.connection())
            games_at_tables = scales.columns(plain, games.c.tournament.in_(at_tables))
            sizes = {
                "games": scales.columns(plain) - games_at_tables,
                "notes": scales.columns([games.c.notes], has_content(games.c.notes))
                + scales.columns([games.c.messages], games.c.messages.is_not(None)),
                "output": scales.columns([games.c.outputs], has_content(games.c.outputs)),
                "uploads": 0,
                "bots": 0,
                "tables": games_at_tables
                + scales.rows(holders, holders.c.id.in_(at_tables))
                + scales.rows(TABLES["entrant"], TABLES["entrant"].c.tournament.in_(at_tables))
                + scales.rows(pools, pools.c.key.not_in(other_pools)),
                "calls": 0,
            }
            for kind, names in WHOLE_TABLES.items():
                sizes[kind] += sum(scales.rows(TABLES[name]) for name in names)
        return sizes

    def old_notes(self) -> Amount:
        return OldNotes(self.database).measure()

    def prune_old_notes(self) -> Amount:
        return total(taking_turns(OldNotes(self.database).prune()))

    def abandoned_tables(self, since: datetime, spared: Collection[str]) -> Amount:
        return AbandonedTables(self.database, since, spared).measure()

    def prune_abandoned_tables(self, since: datetime, spared: Collection[str]) -> Amount:
        return total(taking_turns(AbandonedTables(self.database, since, spared).prune()))

    def free_space(self) -> None:
        backend = self.database.backend
        with backend.explaining():
            for _ in taking_turns(backend.free_space(self.database.open())):
                pass


def taking_turns(writes: Iterable[T]) -> Iterator[T]:
    """After each write, leave the database to others for about as long as it took."""
    began = monotonic()
    for each in writes:
        sleep(min(LONGEST_PAUSE, monotonic() - began))
        began = monotonic()
        yield each


def total(amounts: Iterable[Amount]) -> Amount:
    return Amount(*map(sum, zip(*amounts, strict=True)))
