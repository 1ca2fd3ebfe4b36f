"""Opens a database, brings its schema up to date, and puts its failures into sentences."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session

from engine.errors import ArenaError, UsageError

MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 30

DAMAGED = "is damaged, or is not an Arena database. Restore a copy, or choose another with --db"
UNWRITABLE = "cannot be written to. Check its permissions, or choose another with --db"
CAUSES = {
    "CORRUPT": DAMAGED,
    "NOTADB": DAMAGED,
    "READONLY": UNWRITABLE,
    "CANTOPEN": "cannot be opened. Check its permissions, or choose another with --db",
    "FULL": "cannot grow, as its disk is full. Free some space",
    "BUSY": "is locked by another program. Try again when that has finished",
    "CONSTRAINT": "was changed by another run at the same time. Let that one finish",
}


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, since importing Alembic is slow."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def locate(where: str | Path | None) -> Path:
    if not where:
        return user_data_path("academia-arena", appauthor=False) / "arena.db"
    if "://" not in str(where):
        return Path(where).expanduser()
    try:
        url = make_url(str(where))
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() != "sqlite" or not url.database:
        # The URL is not repeated, since it may hold a password.
        raise UsageError("The database must be a file's path, or a URL such as sqlite:///arena.db.")
    return Path(url.database)


class Database:
    """A missing database reads as an empty one; it is created only if `create` is set."""

    def __init__(self, where: str | Path | None, create: bool) -> None:
        self.path = locate(where)
        try:
            if create:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            is_real = create or (self.path.exists() and self.path.stat().st_size > 0)
        except OSError as error:
            raise self.failure(f"{UNWRITABLE} ({error.strerror})") from None
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path.absolute()) if is_real else None),
            connect_args={"timeout": BUSY_SECONDS},
            json_serializer=partial(json.dumps, separators=(",", ":")),
        )
        event.listen(self._engine, "connect", configure)
        event.listen(self._engine, "begin", begin)
        try:
            self._upgrade()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    def failure(self, cause: str) -> ArenaError:
        return ArenaError(f"The database {self.path} {cause}.")

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explaining(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction: all of it is stored, or none."""
        engine = self._engine.execution_options(writing=True)
        with self._explaining(), Session(engine) as session, session.begin():
            yield session

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError:
            raise self.failure(DAMAGED) from None
        except (DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            code = getattr(cause, "sqlite_errorname", "_").split("_")[1]
            raise self.failure(CAUSES.get(code, f"failed: {cause}")) from None

    def _upgrade(self) -> None:
        with self.reading() as session:
            if self._revision(session.connection()) == revisions()[-1]:
                return
        from alembic import command
        from alembic.config import Config

        # Only now is the file known to be ours to change. WAL lets others read while we write.
        with self._explaining(), self._engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA journal_mode = WAL")
        with self.writing() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if not tables:
            return None
        if not {"alembic_version", "tournament"} <= set(tables):
            raise self.failure("belongs to another program. Choose another with --db")
        found: str = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if found not in revisions():
            raise self.failure("was made by a newer version of Academia Arena. Upgrade to open it")
        return found


def configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # `begin` decides, so that migrations are atomic too
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")  # safe in WAL mode


def begin(connection: Connection) -> None:
    # A writer that takes its lock at once waits its turn; one that takes it later fails.
    is_writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if is_writing else "BEGIN")
