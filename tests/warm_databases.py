"""Spares each test's new SQLite database the work that an earlier one has done in this process."""

from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from sqlalchemy import Engine, create_engine, event

from tournaments.store import database
from tournaments.store.schema import Row
from tournaments.store.schema_versions import revisions, upgrade_schema


@cache
def migrated_schema():
    """Run the real migrations on an empty database, and return the SQL that makes the result."""
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        upgrade_schema(connection, revisions()[-1])
        _begin, *statements, _commit = connection.connection.driver_connection.iterdump()
    engine.dispose()
    return [each for each in statements if "sqlite_sequence" not in each]


def create_tables(connection, checkfirst=False):
    for statement in migrated_schema():
        connection.connection.driver_connection.execute(statement)


def upgrade_or_create(connection, revision):
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite and not connection.exec_driver_sql("SELECT 1 FROM sqlite_master").first():
        create_tables(connection)
    else:
        upgrade_schema(connection, revision)


class CompiledStatements(dict):
    """SQLAlchemy keys its cache by each engine's own dialect. This one serves every engine."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


@contextmanager
def sharing_schema_and_statements():
    on_disk = CompiledStatements()
    in_memory = CompiledStatements()  # whose engines write JSON differently

    def share(connection):
        if connection.dialect.name == "sqlite":
            compiled = on_disk if connection.engine.url.database else in_memory
            connection.execution_options(compiled_cache=compiled)

    event.listen(Engine, "engine_connect", share)
    with (
        patch.object(database, "upgrade_schema", upgrade_or_create),
        patch.object(Row.metadata, "create_all", create_tables),
    ):
        yield
    event.remove(Engine, "engine_connect", share)
