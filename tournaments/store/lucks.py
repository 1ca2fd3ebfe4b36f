"""Finds the stored games whose luck is not yet measured, and keeps it once it is."""

from collections.abc import Iterator, Mapping
from typing import Any

import sqlalchemy
from sqlmodel import col, func, select

from tournaments.record import BareGame
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.rows import GAMES, IS_RATED
from tournaments.store.schema.sums import PoolSumRow
from tournaments.store.schema.tournaments import TournamentRow
from tournaments.sums.scores import Measured

GAMES_A_LOOKUP = 4000
SET_LUCK = GAMES.update().where(GAMES.c.id == sqlalchemy.bindparam("game"), GAMES.c.luck.is_(None))


class Lucks:
    """Each method is about a pool's rated games, or only those of one tournament in it."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def count_missing(self, terms: Terms, tournament: Tournament | None) -> int:
        with self.database.reading() as session:
            sums = session.get(PoolSumRow, terms.key)
            in_pool = sums.stored - sums.measured if sums else 0
            if tournament is None or not in_pool:
                return in_pool
            return session.exec(select(func.count()).where(*missing(terms, tournament))).one()

    def missing(self, terms: Terms, tournament: Tournament | None) -> Iterator[BareGame]:
        """Yield those that lack their luck. No transaction stays open meanwhile."""
        query = sqlalchemy.select(*GAMES.c[BareGame._fields]).where(*missing(terms, tournament))
        query = query.order_by(GAMES.c.id).limit(GAMES_A_LOOKUP)
        last = 0
        while True:
            with self.database.reading() as session:
                rows = session.connection().execute(query.where(GAMES.c.id > last)).all()
            if not rows:
                return
            yield from map(BareGame._make, rows)
            last = rows[-1].id

    @uninterrupted
    def save(self, terms: Terms, lucks: Mapping[int, Measured]) -> None:
        """Keep games' luck, by their ids, unless someone else has meanwhile."""
        from tournaments.store.pool_sums import changing  # which brings NumPy

        with self.database.writing(syncs=False) as session:
            deals = set(session.exec(select(GAMES.c.deal).where(GAMES.c.id.in_(lucks))))
            if deals:
                with changing(session, terms.key, deals):
                    rows = [{"game": game, **luck._asdict()} for game, luck in lucks.items()]
                    session.connection().execute(SET_LUCK, rows)


def missing(terms: Terms, tournament: Tournament | None) -> list[Any]:
    """Return the conditions that those games meet."""
    owners = select(TournamentRow.id).where(IS_RATED, TournamentRow.pool == terms.key)
    if tournament is not None:
        owners = owners.where(col(TournamentRow.id) == tournament.id)
    return [GAMES.c.luck.is_(None), GAMES.c.tournament.in_(owners)]
