"""Stores workshops, and the people who have joined them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlmodel import col, select

from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema import MemberRow, SiteSeatRow, SiteTableRow, WorkshopRow
from tournaments.store.site_tables import new_code


@dataclass(frozen=True)
class Member:
    key: str
    name: str
    table: str | None
    """The code of the table at which they sit, once they have one."""


@dataclass(frozen=True)
class StoredWorkshop:
    code: str
    key: str
    plan: dict[str, Any]
    members: list[Member]
    """In the order in which they joined."""
    tables: list[str]
    """The groups' codes, in the order in which they were seated."""


class Workshops:
    """Each `key` here is the hash of a guest's key."""

    def __init__(self, database: Database) -> None:
        self.database = database

    @uninterrupted
    def add(self, key: str, plan: dict[str, Any]) -> str:
        with self.database.writing() as session:
            code = new_code(session)
            session.add(WorkshopRow(code=code, key=key, plan=plan, created=datetime.now(UTC)))
            return code

    @uninterrupted
    def join(self, code: str, key: str, name: str) -> None:
        with self.database.writing() as session:
            session.merge(MemberRow(workshop=code, key=key, name=name, joined=datetime.now(UTC)))

    @uninterrupted
    def remove(self, code: str, key: str) -> None:
        with self.database.writing() as session:
            if member := session.get(MemberRow, (code, key)):
                session.delete(member)

    def find(self, code: str) -> StoredWorkshop | None:
        tables = select(SiteTableRow.code, SiteSeatRow.key).join(SiteSeatRow)
        tables = tables.where(SiteTableRow.workshop == code).order_by(col(SiteTableRow.game))
        joined = select(MemberRow.key, MemberRow.name).where(MemberRow.workshop == code)
        with self.database.reading() as session:
            row = session.get(WorkshopRow, code)
            if row is None:
                return None
            seats = session.exec(tables).all()
            seated = {key: table for table, key in seats}
            members = [
                Member(key, name, seated.get(key))
                for key, name in session.exec(joined.order_by(col(MemberRow.joined)))
            ]
            codes = list(dict.fromkeys(table for table, _ in seats))
            return StoredWorkshop(code, row.key, row.plan, members, codes)

    def led_by(self, key: str, most: int) -> list[str]:
        """Return the codes of a facilitator's latest workshops."""
        query = select(WorkshopRow.code).where(WorkshopRow.key == key).limit(most)
        with self.database.reading() as session:
            return list(session.exec(query.order_by(col(WorkshopRow.created).desc())))
