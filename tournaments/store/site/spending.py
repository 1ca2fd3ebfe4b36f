"""Running totals of what the site's language model has cost, and for whom."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from sqlmodel import Session, col, select

from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema.spending import SpendingRow


class Spent(NamedTuple):
    calls: int = 0
    cost: float = 0.0


class SiteSpending:
    def __init__(self, database: Database) -> None:
        self.database = database

    def totals(self, purses: Sequence[str]) -> dict[str, Spent]:
        with self.database.reading() as session:
            return totals_of(session, purses)

    @uninterrupted
    def draw(
        self,
        purses: Sequence[str],
        choose: Callable[[Mapping[str, Spent]], Sequence[str]],
        more: Spent,
    ) -> Sequence[str]:
        """Add to the purses that `choose` picks by their totals, and return those. It may raise.

        Writers take turns, at every site, so no total changes in between.
        """
        with self.database.writing(syncs=False, needs_claims=False) as session:
            chosen = choose(totals_of(session, purses))
            add_to(session, chosen, more)
            return chosen

    @uninterrupted
    def add(self, purses: Sequence[str], more: Spent) -> None:
        with self.database.writing(syncs=False, needs_claims=False) as session:
            add_to(session, purses, more)


def rows_of(session: Session, purses: Sequence[str]) -> dict[str, SpendingRow]:
    query = select(SpendingRow).where(col(SpendingRow.purse).in_(purses))
    found = {row.purse: row for row in session.exec(query)}
    return {each: found.get(each) or SpendingRow(purse=each, calls=0, cost=0.0) for each in purses}


def totals_of(session: Session, purses: Sequence[str]) -> dict[str, Spent]:
    return {purse: Spent(row.calls, row.cost) for purse, row in rows_of(session, purses).items()}


def add_to(session: Session, purses: Sequence[str], more: Spent) -> None:
    for row in rows_of(session, purses).values():
        row.calls += more.calls
        row.cost += more.cost
        session.add(row)
