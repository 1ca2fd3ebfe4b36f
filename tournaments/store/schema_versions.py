"""Which revision of the schema a database has, and the migrations that bring it to another."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from tournaments.store.backends import DAMAGED, Backend

MIGRATIONS = Path(__file__).with_name("migrations")
ONE_MIGRATION = threading.Lock()  # Alembic keeps its context in a module


def revisions() -> list[str]:
    """Return the schema's revisions, oldest first, without the slow import of Alembic."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def read_revision(backend: Backend, connection: Connection) -> str | None:
    """Return a database's revision, or None if it is empty. Raise unless we can read it."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {"alembic_version", "tournament"} <= set(tables):
        raise backend.failure("belongs to another program. Choose another with `db`")
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is None:
        raise backend.failure(DAMAGED)
    if found not in revisions():
        raise backend.failure("was made by a newer version of Academia Arena. Upgrade to open it")
    return found


def upgrade_schema(connection: Connection, revision: str) -> None:
    """Run the migrations up to a revision, inside the connection's transaction."""
    from alembic import command
    from alembic.config import Config

    with ONE_MIGRATION:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
