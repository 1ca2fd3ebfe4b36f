"""Opens a database, brings its schema up to date, and puts its failures into sentences."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from tournaments.store.backends import DAMAGED, backend_for
from tournaments.store.interrupts import finishing_first

MIGRATIONS = Path(__file__).with_name("migrations")


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, since importing Alembic is slow."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


class Database:
    """A missing file reads as an empty database; it is created only if `create` is set."""

    def __init__(self, where: str | Path | None, create: bool) -> None:
        self.backend = backend_for(where)
        self._engine = self.backend.connect(create)
        try:
            self._upgrade()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explaining(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction: all of it is stored, or none."""
        with finishing_first(), self._explaining():
            engine = self._engine.execution_options(writing=True)
            with Session(engine) as session, session.begin():
                yield session

    @contextmanager
    def claim(self, number: int, seconds: float) -> Iterator[bool]:
        with self._explaining(), self.backend.claim(self._engine, number, seconds) as is_held:
            yield is_held

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError:
            raise self.backend.failure(DAMAGED) from None
        except (DBAPIError, sqlite3.Error) as error:
            raise self.backend.failure(self.backend.cause(getattr(error, "orig", error))) from None

    def _upgrade(self) -> None:
        with self.reading() as session:
            if self._revision(session.connection()) == revisions()[-1]:
                return
        from alembic import command
        from alembic.config import Config

        with self._explaining():
            self.backend.prepare(self._engine)
        with self.writing() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")

    def _revision(self, connection: Connection) -> str | None:
        tables, failure = inspect(connection).get_table_names(), self.backend.failure
        if not tables:
            return None
        if not {"alembic_version", "tournament"} <= set(tables):
            raise failure("belongs to another program. Choose another with --db")
        found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if found is None:
            raise failure(DAMAGED)
        if found not in revisions():
            raise failure("was made by a newer version of Academia Arena. Upgrade to open it")
        return found
