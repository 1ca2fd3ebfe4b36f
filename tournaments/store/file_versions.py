"""Keeps the latest versions of each bot's file or folder that has played."""

import hashlib
import os
from collections.abc import Mapping
from datetime import UTC, datetime

import sqlalchemy
from sqlalchemy import Connection

from bots.loading.blueprint import Blueprint
from bots.loading.versions import FileVersion
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema import Row

VERSIONS = Row.metadata.tables["file_version"]
MOST_VERSIONS = 20  # of one path
MOST_BYTES = 100 * 1024 * 1024  # for one path, though its last two versions are always kept


class FileVersions:
    def __init__(self, database: Database) -> None:
        self.database = database

    def of(self, place: str) -> list[FileVersion]:
        """Return a path's versions, by number."""
        columns = VERSIONS.c["number", "kind", "digest", "played", "played_in", "is_passed_over"]
        query = sqlalchemy.select(*columns).where(is_at(place)).order_by(VERSIONS.c.number)
        with self.database.reading() as session:
            return [FileVersion(place, *row) for row in session.connection().execute(query)]

    def code_of(self, version: FileVersion) -> bytes:
        query = sqlalchemy.select(VERSIONS.c.code).where(is_at(version.place))
        with self.database.reading() as session:
            found = session.connection().execute(query.filter_by(number=version.number))
            code: bytes = found.scalar_one()
            return code

    @uninterrupted
    def add(self, bots: Mapping[str, Blueprint], played_in: str) -> None:
        """Note that the bots at these places have played. Code that is kept keeps its number."""
        played = {"played": datetime.now(UTC), "played_in": played_in}
        with self.database.writing(syncs=False, needs_claims=False) as session:
            sql = session.connection()
            for place, bot in bots.items():
                same = VERSIONS.update().where(is_at(place), VERSIONS.c.digest == bot.version)
                if sql.execute(same.values(played)).rowcount:
                    continue
                last = sqlalchemy.select(sqlalchemy.func.max(VERSIONS.c.number)).where(is_at(place))
                number = (sql.execute(last).scalar() or 0) + 1
                own: dict[str, object] = {"kind": bot.kind, "digest": bot.version, "code": bot.code}
                own["is_passed_over"] = False
                sql.execute(
                    VERSIONS.insert().values(place=key_of(place), number=number, **own, **played)
                )
                drop_oldest(sql, place)

    @uninterrupted
    def pass_over(self, place: str, digest: str, is_passed_over: bool = True) -> None:
        same = VERSIONS.update().where(is_at(place), VERSIONS.c.digest == digest)
        with self.database.writing(syncs=False, needs_claims=False) as session:
            session.connection().execute(same.values(is_passed_over=is_passed_over))


def key_of(place: str) -> str:
    """A path can be too long for an index, or hold bytes that are no text."""
    return hashlib.sha256(os.fsencode(place)).hexdigest()[:32]


def is_at(place: str) -> sqlalchemy.ColumnElement[bool]:
    return VERSIONS.c.place == key_of(place)


def drop_oldest(sql: Connection, place: str) -> None:
    query = sqlalchemy.select(VERSIONS.c.number, sqlalchemy.func.length(VERSIONS.c.code))
    # The one to beat is kept, however many later versions have failed to beat it.
    best_first = VERSIONS.c.is_passed_over, VERSIONS.c.played.desc(), VERSIONS.c.number.desc()
    query = query.where(is_at(place)).order_by(*best_first)
    total = 0
    for count, (number, size) in enumerate(sql.execute(query).all(), 1):
        total += size
        if count > MOST_VERSIONS or (count > 2 and total > MOST_BYTES):
            sql.execute(VERSIONS.delete().where(is_at(place), VERSIONS.c.number == number))
