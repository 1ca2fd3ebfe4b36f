"""Opens a database, brings its schema up to date, and puts its failures into sentences."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, select

from tournaments.store.backends import DAMAGED, backend_for
from tournaments.store.interrupts import uninterrupted
from tournaments.store.tables import PoolRow, PoolSumRow, Row

MIGRATIONS = Path(__file__).with_name("migrations")
ONE_MIGRATION = threading.Lock()  # Alembic keeps its context in a module


def revisions() -> list[str]:
    """Return the schema's revisions, oldest first, without the slow import of Alembic."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


class Database:
    """Connects when it is first used. A missing file reads as empty, and a write creates it."""

    def __init__(self, where: str | Path | None) -> None:
        self.backend = backend_for(where)
        self._engine: Engine | None = None
        self._opening = threading.Lock()
        self._writing = threading.Lock()  # threads take turns more briskly here than in SQLite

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
            with self._explaining(), Session(self.open()) as session:
                yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction: all of it is stored, or none. Call it from an `uninterrupted` method."""
        engine = self.open()
        with self._writing, self._explaining(), transaction(engine) as session:
            yield session

    @contextmanager
    def writing_rows(self) -> Iterator[Connection]:
        """As `writing`, at half the cost, for statements that need no model objects."""
        engine = self.open()
        with self._writing, self._explaining(), engine.connect() as connection:
            connection.execution_options(writing=True).begin()
            yield connection
            connection.commit()

    @contextmanager
    def claim(self, number: int, seconds: float) -> Iterator[bool]:
        with self._explaining(), self.backend.claim(self.open(), number, seconds) as is_held:
            yield is_held

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError:
            raise self.backend.failure(DAMAGED) from None
        except (DBAPIError, sqlite3.Error) as error:
            raise self.backend.failure(self.backend.cause(getattr(error, "orig", error))) from None

    def _upgrade(self, engine: Engine) -> None:
        with self._explaining(), engine.connect() as connection:
            if self._revision(connection) == revisions()[-1]:
                return
        with self._explaining():
            self.backend.prepare(engine)
            migrate(engine)

    def _revision(self, connection: Connection) -> str | None:
        tables, failure = inspect(connection).get_table_names(), self.backend.failure
        if not tables:
            return None
        if not {"alembic_version", "tournament"} <= set(tables):
            raise failure("belongs to another program. Choose another with `db`")
        found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if found is None:
            raise failure(DAMAGED)
        if found not in revisions():
            raise failure("was made by a newer version of Academia Arena. Upgrade to open it")
        return found


@contextmanager
def transaction(engine: Engine) -> Iterator[Session]:
    with Session(engine.execution_options(writing=True)) as session, session.begin():
        yield session


@uninterrupted
def migrate(engine: Engine) -> None:
    from alembic import command
    from alembic.config import Config

    from tournaments.store.pool_sums import recount

    with ONE_MIGRATION, transaction(engine) as session:
        config = Config(attributes={"connection": session.connection()})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        # Sums are counted by today's code, and so only once the schema is today's.
        summed = select(PoolSumRow.pool)
        for pool in session.exec(select(PoolRow.key).where(col(PoolRow.key).not_in(summed))).all():
            recount(session, pool)


@contextmanager
def empty_session() -> Iterator[Session]:
    """Read from empty tables in memory, in place of a file that has not been made."""
    with create_engine("sqlite://", poolclass=NullPool).connect() as connection:
        Row.metadata.create_all(connection, checkfirst=False)
        with Session(connection) as session:
            yield session
