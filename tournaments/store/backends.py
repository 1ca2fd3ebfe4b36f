"""All that differs between SQLite and PostgreSQL."""

import json
import os
import re
import sqlite3
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from time import monotonic, sleep
from typing import Any, ClassVar

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from engine.errors import ArenaError, MachineError, UsageError
from engine.paths import expand_home
from tournaments.store.schema import Row

BUSY_SECONDS = 30
CLAIM_SECONDS = 1  # a watcher holds a tournament for a moment, to learn whether a run does
LEAVING_SECONDS = 3  # for the workers of a site that was killed to notice, and let go
UNLIMITED = -1  # connections, since a run holds one for as long as it lasts
COMPACT = partial(json.dumps, separators=(",", ":"))
DAMAGED = "is damaged, or is not an Arena database. Restore a copy, or choose another with `db`"
UNWRITABLE = "cannot be written to. Check its permissions, or choose another with `db`"
FULL = "cannot grow, as its disk is full. Free some space"
RACED = "was changed by another run at the same time. Let that one finish"


class Backend(ABC):
    place: str
    """Where it is, with no password."""
    path: Path | None = None

    @abstractmethod
    def connect(self) -> Engine:
        """Return an engine whose transactions each see one state, and whose writers take turns."""

    def exists(self) -> bool:
        return True

    @abstractmethod
    def cause(self, error: BaseException) -> str:
        """Say what went wrong, in words that follow "The database"."""

    @abstractmethod
    def claim(self, engine: Engine, number: int, seconds: float) -> AbstractContextManager[bool]:
        """Try to take a lock, and give whether that worked. Even `kill -9` lets it go.

        A tournament's lock is its id, and a submission's is its id negated.
        """

    def prepare(self, engine: Engine) -> None:  # noqa: B027
        """Get ready for a migration, once the database is known to be ours."""

    @abstractmethod
    def is_in_use(self) -> bool:
        """Return whether a site or a run is at work in it."""

    @abstractmethod
    def place_for_copy(self, label: str) -> Path:
        """Return a path that no file has, at which to keep a copy."""

    @abstractmethod
    def last_ids(self, connection: Connection) -> dict[str, int]:
        """Return the highest id that each table has given out, even to a row since deleted."""

    @abstractmethod
    def set_last_ids(self, connection: Connection, last_ids: Mapping[str, int]) -> None:
        """See that no id is given out again, after rows were copied in with their own."""

    def failure(self, cause: str) -> MachineError:
        return MachineError(f"The database {self.place} {cause}.")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Put the database's failures into sentences."""
        try:
            yield
        except json.JSONDecodeError:
            raise self.failure(DAMAGED) from None
        except (DBAPIError, sqlite3.Error) as error:
            raise self.failure(self.cause(getattr(error, "orig", error))) from None


def data_folder() -> Path:
    return user_data_path("academia-arena", appauthor=False)


def make_private_folder(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)


def unused_path(folder: Path, stem: str) -> Path:
    names = (f"{stem}.db" if number == 1 else f"{stem}-{number}.db" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def backend_for(where: str | Path | None) -> Backend:
    if not where:
        return Sqlite(data_folder() / "arena.db")
    if "://" not in str(where) and "password=" not in str(where):
        return Sqlite(expand_home(where))
    with suppress(ArgumentError, ValueError):
        url = make_url(str(where))
        if url.get_backend_name() == "sqlite" and url.database:
            return Sqlite(Path(url.database))
        # With a bare @ in a password, the rest of it would pass for the host.
        is_unambiguous = not re.search("[@?].*@", str(where))
        if url.get_backend_name() in ("postgresql", "postgres") and is_unambiguous:
            return Postgres(url)
    # The URL is not repeated, since it may hold a password.
    raise UsageError(
        "The database must be a file's path, or a URL such as postgresql://USER@HOST/NAME, "
        "with any @ or ? in a password written as %40 or %3F."
    )


def without_password(where: str) -> str:
    return backend_for(where).place if "://" in where else where


def is_writing(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("writing"))


class Sqlite(Backend):
    JOURNALS = "-wal", "-shm", "-journal"  # how the names of its files beside it end
    path: Path

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.place = str(path)

    def exists(self) -> bool:
        try:
            return self.path.exists() and self.path.stat().st_size > 0
        except OSError as error:
            raise self.failure(f"{UNWRITABLE} ({error.strerror})") from None

    def make_folder(self) -> None:
        make_private_folder(self.path.parent)

    def make_file(self) -> None:
        """It will hold seeds, names and sources, so it is its owner's alone, as its journals are.

        A file that exists is not opened, since closing it would drop this process's locks on it.
        """
        with suppress(FileExistsError):
            self.path.resolve().touch(0o600, exist_ok=False)

    def connect(self) -> Engine:
        try:
            self.make_folder()
            self.make_file()
        except OSError as error:
            raise self.failure(f"{UNWRITABLE} ({error.strerror})") from None
        url = URL.create("sqlite", database=str(self.path))
        if self._is_archived():  # even a reader would otherwise make two files beside it
            query = {"uri": "true", "immutable": "1"}
            url = URL.create("sqlite", database=self.path.as_uri(), query=query)
        engine = create_engine(
            url,
            connect_args={"timeout": BUSY_SECONDS},
            json_serializer=COMPACT,
            max_overflow=UNLIMITED,
        )
        event.listen(engine, "connect", self._configure)
        event.listen(engine, "begin", self._begin)
        return engine

    def _is_archived(self) -> bool:
        """We may not write to it, and nobody else has it open."""
        is_writable = all(os.access(each, os.W_OK) for each in (self.path, self.path.parent))
        return self.path.is_file() and not is_writable and not Path(f"{self.path}-wal").exists()

    def _configure(self, connection: sqlite3.Connection, _: Any) -> None:
        connection.isolation_level = None  # `_begin` decides, so that migrations are atomic too
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA fullfsync = ON")  # or macOS leaves a sync in the drive's cache

    def _begin(self, connection: Connection) -> None:
        if not is_writing(connection):
            connection.exec_driver_sql("BEGIN")
            return
        if not self.path.exists():
            raise self.failure("has gone. Put it back")  # or we would write on into nothing
        # With NORMAL, a power cut may lose the latest transactions, but damages nothing.
        level = "FULL" if connection.get_execution_options().get("syncs", True) else "NORMAL"
        if connection.info.get("synchronous") != level:
            connection.exec_driver_sql(f"PRAGMA synchronous = {level}")
            connection.info["synchronous"] = level
        # A writer that takes its lock at once waits its turn; one that takes it later fails.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def prepare(self, engine: Engine) -> None:
        # WAL lets others read while we write. Two cannot switch it on at once, and neither waits.
        with self.claim(engine, 0, BUSY_SECONDS), engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA journal_mode = WAL")

    def is_in_use(self) -> bool:
        """In WAL mode, even an idle connection keeps another from having the file to itself."""
        try:
            with closing(sqlite3.connect(self.path, LEAVING_SECONDS)) as connection:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:  # a damaged file is of no use to anyone
            return error.sqlite_errorname.startswith("SQLITE_BUSY")
        return False

    def place_for_copy(self, label: str) -> Path:
        return unused_path(self.path.parent, f"{self.path.stem}.{label}")

    def move_to(self, path: Path) -> None:
        """Move a file that nobody has open, with any journals that belong to it."""
        for ending in ("", *self.JOURNALS):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").rename(f"{path}{ending}")

    def remove_journals(self) -> None:
        for ending in self.JOURNALS:
            Path(f"{self.path}{ending}").unlink(missing_ok=True)

    def last_ids(self, connection: Connection) -> dict[str, int]:
        rows = connection.execute(text("SELECT name, seq FROM sqlite_sequence"))
        return {row.name: row.seq for row in rows}

    def set_last_ids(self, connection: Connection, last_ids: Mapping[str, int]) -> None:
        for table, last in last_ids.items():
            row = {"name": table, "seq": last}
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), row)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :seq)"), row)

    def cause(self, error: BaseException) -> str:
        return {
            "CORRUPT": DAMAGED,
            "NOTADB": DAMAGED,
            "READONLY": UNWRITABLE,
            "CANTOPEN": "cannot be opened. Check its permissions, or choose another with `db`",
            "FULL": FULL,
            "IOERR": "cannot be read or written. Check that its disk is there, and is not full",
            "BUSY": "is locked by another program. Try again when that has finished",
            "CONSTRAINT": RACED,
        }.get(getattr(error, "sqlite_errorname", "_").split("_")[1], f"failed: {error}")

    @contextmanager
    def claim(self, engine: Engine, number: int, seconds: float) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        path = self.path.resolve()
        lock = FileLock(path.with_name(f".{path.name}-locks") / str(number), thread_local=False)
        with suppress(Timeout):
            lock.acquire(seconds)
        try:
            yield lock.is_locked
        finally:
            lock.release()


class Postgres(Backend):
    LOCKS = zlib.crc32(b"academia-arena") >> 1  # ours, among the server's advisory locks
    # A server that falls silent is given up in about a minute, not after the system's hours.
    PATIENCE: ClassVar[dict[str, int]] = {
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "keepalives_interval": 10,
        "keepalives_count": 3,
        "tcp_user_timeout": 60_000,
    }
    NO_TIME_OUTS = (
        "SELECT set_config(name, '0', true) FROM pg_settings "
        "WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')"
    )

    def __init__(self, url: URL) -> None:
        self._url = url.set(drivername="postgresql+psycopg")
        secret = [key for key in url.query if "password" in key]
        self.place = url._replace(password=None).difference_update_query(secret).render_as_string()

    def connect(self) -> Engine:
        try:
            engine = create_engine(
                self._url,
                # Behind a pooler such as PgBouncer, each transaction may get another connection.
                connect_args={**self.PATIENCE, "prepare_threshold": None},
                json_serializer=COMPACT,
                max_overflow=UNLIMITED,
            )
        except ImportError:
            raise ArenaError("PostgreSQL needs an extra: pip install '.[postgres]'") from None
        event.listen(engine, "begin", self._begin)
        return engine

    def _begin(self, connection: Connection) -> None:
        if is_writing(connection):
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({self.LOCKS}, 0)")
        else:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def is_in_use(self) -> bool:
        """A run and a ladder each hold a lock. Connections say nothing: a pooler keeps its own."""
        query = text(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database "
            "WHERE datname = current_database() AND locktype = 'advisory' "
            f"AND classid = {self.LOCKS} AND objid <> 0"
        )
        engine = self.connect()
        until = monotonic() + LEAVING_SECONDS
        try:
            with engine.connect() as connection:
                while (locks := connection.scalar(query)) and monotonic() < until:
                    sleep(0.1)
        finally:
            engine.dispose()
        return bool(locks)

    def place_for_copy(self, label: str) -> Path:
        make_private_folder(data_folder())
        name = re.sub(r"[^\w-]", "_", self._url.database or "postgres")
        return unused_path(data_folder(), f"{name}.{label}")

    def last_ids(self, connection: Connection) -> dict[str, int]:
        query = text(
            "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema()"
        )
        return {
            sequence.removesuffix("_id_seq"): last or 0
            for sequence, last in connection.execute(query)
            if sequence.removesuffix("_id_seq") in Row.metadata.tables
        }

    def set_last_ids(self, connection: Connection, last_ids: Mapping[str, int]) -> None:
        for table in self.last_ids(connection):
            highest = connection.scalar(select(func.max(Row.metadata.tables[table].c.id)))
            if last := max(highest or 0, last_ids.get(table, 0)):
                connection.execute(select(func.setval(f"{table}_id_seq", last)))

    def cause(self, error: BaseException) -> str:
        known = {"53100": FULL, "23505": RACED, "42501": UNWRITABLE, "25006": UNWRITABLE}
        words = re.sub(r".*(FATAL|failed): *", "", str(error).strip().partition("\n")[0])
        words = words.replace(self._url.password or "\0", "***").rstrip(".")
        return known.get(getattr(error, "sqlstate", ""), f"cannot be used just now ({words})")

    @contextmanager
    def claim(self, engine: Engine, number: int, seconds: float) -> Iterator[bool]:
        # The lock lasts as long as a transaction, since a pooler keeps only that to one connection.
        connection = engine.connect()
        try:
            connection.execute(text("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"))
            connection.execute(text(self.NO_TIME_OUTS))
            connection.execute(text(f"SET LOCAL lock_timeout = {max(1, int(1000 * seconds))}"))
            is_held = True
            try:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({self.LOCKS}, {number:d})"))
            except DBAPIError as error:
                if getattr(error.orig, "sqlstate", "") != "55P03":  # the time-out
                    raise
                is_held = False
            yield is_held
        finally:
            with suppress(DBAPIError):  # with the connection lost, the lock has gone anyway
                connection.rollback()
            connection.close()
