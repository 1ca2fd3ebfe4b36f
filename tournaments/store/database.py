"""Opens a database, brings its schema up to date, and gives transactions on it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlmodel import Session, col, select

from engine.errors import warn
from tournaments.store.backends import LOST, ClaimLost, backend_for
from tournaments.store.claims import IsHeld
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema import Row
from tournaments.store.schema.sums import PoolSumRow
from tournaments.store.schema.tournaments import PoolRow
from tournaments.store.schema_versions import read_revision, revisions, upgrade_schema
from tournaments.store.upkeep.backups import back_up

FIRST_WITH_INDEX = "0017"  # of each entrant's games
FIRST_WITH_REPEATS = "0026"


class Database:
    """Connects when it is first used. A missing file reads as empty, and a write creates it."""

    def __init__(self, where: str | Path | None) -> None:
        self.backend = backend_for(where)
        self._engine: Engine | None = None
        self._opening = threading.Lock()
        self._writing = threading.Lock()  # threads take turns more briskly here than in SQLite
        self._claims: list[IsHeld] = []

    def open(self) -> Engine:
        """Connect, creating the database and bringing its schema up to date if need be."""
        with self._opening:
            if self._engine is None:
                engine = self.backend.connect()
                try:
                    self._upgrade(engine)
                except BaseException:
                    engine.dispose()
                    raise
                self._engine = engine
            return self._engine

    def close(self) -> None:
        with self._opening:
            if self._engine is not None:
                self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        if self._engine is None and not self.backend.exists():
            with empty_session() as session:
                yield session
        else:
            with self.backend.explaining(), Session(self.open()) as session:
                yield session

    @contextmanager
    def writing(self, syncs: bool = True, needs_claims: bool = True) -> Iterator[Session]:
        """One transaction: all of it is stored, or none. Call it from an `uninterrupted` method.

        It waits for the disk, so that it outlasts a power cut. Games, which are many and can be
        played again, give `syncs=False`. It raises `ClaimLost` if a claim has been lost, unless
        what it stores is true whoever holds that, and so gives `needs_claims=False`.
        """
        engine = self.open()
        with self._writing, self.backend.explaining(), transaction(engine, syncs) as session:
            if needs_claims and self._claims:
                self._check_claims(session.connection())
            yield session

    @contextmanager
    def writing_rows(self, syncs: bool = True) -> Iterator[Connection]:
        """As `writing`, at half the cost, for statements that need no model objects."""
        engine = self.open()
        with self._writing, self.backend.explaining(), engine.connect() as connection:
            connection.execution_options(writing=True, syncs=syncs).begin()
            self._check_claims(connection)
            yield connection
            connection.commit()

    @contextmanager
    def claim(self, number: int, seconds: float) -> Iterator[bool]:
        """Try to take a lock, and give whether that worked.

        Should it be lost meanwhile, no thread can write through this object until it is left.
        """
        with self.backend.explaining(), self.backend.claim(self.open(), number, seconds) as is_held:
            if is_held is None:
                yield False
                return
            self._claims.append(is_held)
            try:
                yield True
            finally:
                self._claims.remove(is_held)

    def is_claimed(self, number: int) -> bool:
        with self.backend.explaining():
            return self.backend.is_claimed(self.open(), number)

    def check_claims(self) -> None:
        """Raise `ClaimLost` as a write would, for a holder that has nothing to write."""
        with self.reading() as session:
            self._check_claims(session.connection())

    def _check_claims(self, connection: Connection) -> None:
        for is_held in list(self._claims):
            # Another thread may have left its own claim since the list was copied.
            if not is_held(connection) and is_held in self._claims:
                raise ClaimLost(f"The database {self.backend.place} {LOST}.")

    def _upgrade(self, engine: Engine) -> None:
        with self.backend.explaining():
            with engine.connect() as connection:
                if read_revision(self.backend, connection) == revisions()[-1]:
                    return
            self.backend.prepare(engine)
            copy = self._migrate(engine)
        if copy:
            warn(
                f"The database {self.backend.place} has been upgraded. A copy that the earlier "
                f"release can read is at {copy}"
            )

    @uninterrupted
    def _migrate(self, engine: Engine) -> Path | None:
        """Return where the database as it was has been copied to, unless it was empty."""
        from tournaments.store.contest.game_index import index_every_tournament
        from tournaments.store.old_repeats import mark_old_repeats
        from tournaments.store.pool_sums import recount

        with transaction(engine) as session:
            # Another process may have migrated it while this one waited for its turn to write.
            revision = read_revision(self.backend, session.connection())
            copy = None
            if revision not in (None, revisions()[-1]):
                copy = self._keep_copy(f"revision-{revision}")
            upgrade_schema(session.connection(), revisions()[-1])
            # Today's code makes the index and the sums, and so only once the schema is today's.
            if revision is not None and revision < FIRST_WITH_INDEX:
                index_every_tournament(session.connection())
            if revision is not None and revision < FIRST_WITH_REPEATS:
                mark_old_repeats(session)
            unsummed = col(PoolRow.key).not_in(select(PoolSumRow.pool))
            for pool in session.exec(select(PoolRow.key).where(unsummed)).all():
                recount(session, pool)
        return copy

    def _keep_copy(self, label: str) -> Path:
        try:
            copy = self.backend.place_for_copy(label)
            back_up(self.backend, copy)
        except OSError as error:
            cause = f"must be copied before it is upgraded, and cannot be ({error.strerror})"
            raise self.backend.failure(cause) from None
        return copy


@contextmanager
def transaction(engine: Engine, syncs: bool = True) -> Iterator[Session]:
    with Session(engine.execution_options(writing=True, syncs=syncs)) as session, session.begin():
        yield session


@contextmanager
def empty_session() -> Iterator[Session]:
    """Read from empty tables in memory, in place of a file that has not been made."""
    with create_engine("sqlite://", poolclass=NullPool).connect() as connection:
        Row.metadata.create_all(connection, checkfirst=False)
        with Session(connection) as session:
            yield session
