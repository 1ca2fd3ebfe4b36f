"""All the games that were played on the same terms, whatever their tournaments."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import sqlalchemy
from sqlmodel import col, func, select

from bots.person import PERSON
from tournaments.schedule.terms import Terms
from tournaments.store.agents import IS_AGENT
from tournaments.store.database import Database
from tournaments.store.pool_rows import has_pool, notation_of, pool_bytes, terms_of
from tournaments.store.rows import IS_RATED, IS_TOURNAMENT, withdrawn_entries
from tournaments.store.schema.base import LADDER
from tournaments.store.schema.sums import PoolSumRow
from tournaments.store.schema.tournaments import BotRow, EntrantRow, PoolRow, TournamentRow

if TYPE_CHECKING:
    from tournaments.sums.pool import Pool


class Pools:
    def __init__(self, database: Database) -> None:
        self.database = database

    def sizes(self) -> list[tuple[Terms, int]]:
        """Return the terms of each pool that has games, with how many, most first."""
        counts = select(PoolSumRow.pool, PoolSumRow.stored)
        counts = counts.order_by(col(PoolSumRow.stored).desc(), col(PoolSumRow.pool))
        with self.database.reading() as session:
            return [(terms_of(session, key), games) for key, games in session.exec(counts).all()]

    def read(self, terms: Terms) -> Pool:
        """Return a pool's entrants and sums, as they all stood at one moment."""
        from tournaments.store.pool_sums import read_sums  # which brings NumPy
        from tournaments.sums.pool import Entrant, Pool

        columns = col(EntrantRow.bot), col(EntrantRow.label), col(EntrantRow.entry)
        players = sqlalchemy.select(*columns, col(BotRow.kind) == PERSON).select_from(EntrantRow)
        players = players.join(TournamentRow).join(BotRow)
        players = players.where(IS_RATED, col(TournamentRow.pool) == terms.key)
        players = players.where(col(EntrantRow.is_excluded).is_not(True))
        # The last to have a label keeps it, and an agent must not take one from anyone else.
        players = players.order_by(~IS_AGENT, col(EntrantRow.tournament), col(EntrantRow.place))
        with self.database.reading() as session:
            withdrawn = withdrawn_entries(session)
            rows = session.connection().execute(players)
            entrants = [Entrant(*row) for row in rows if row.entry not in withdrawn]
            return Pool(terms, entrants, read_sums(session, terms.key, terms.seating))

    def adjusts_luck(self, terms: Terms) -> bool:
        """Return whether a pool has tournaments, and all are rated with their luck taken out."""
        ways = select(TournamentRow.adjusts_luck).distinct()
        ways = ways.where(IS_TOURNAMENT, col(TournamentRow.pool) == terms.key)
        with self.database.reading() as session:
            return set(session.exec(ways)) == {True}

    def seconds_a_game(self, terms: Terms, identities: Collection[str]) -> dict[str, float]:
        """Return the mean CPU time of each bot that has played in a pool, by identity."""
        from tournaments.store.pool_sums import read_totals  # which brings NumPy

        with self.database.reading() as session:
            totals = read_totals(session, terms.key, identities)
        return {bot: own.seconds / own.games for bot, own in totals.items() if own.games}

    def only_on_ladders(self, terms: Terms) -> dict[str, str]:
        """Return the entries, by identity, that count in a pool for nothing but a ladder."""
        entrants = select(EntrantRow.bot, EntrantRow.entry, TournamentRow.kind).join(TournamentRow)
        entrants = entrants.where(IS_RATED, col(TournamentRow.pool) == terms.key)
        entrants = entrants.where(col(EntrantRow.is_excluded).is_not(True))
        with self.database.reading() as session:
            rows = session.exec(entrants.where(col(EntrantRow.entry).is_not(None))).all()
        elsewhere = {bot for bot, _, kind in rows if kind != LADDER}
        return {bot: entry for bot, entry, _ in rows if entry and bot not in elsewhere}

    def bytes_to_add(self, terms: Terms) -> int | None:
        """Return about how much room a pool would take, or None if it is stored already."""
        with self.database.reading() as session:
            return None if has_pool(session, terms) else pool_bytes(terms.setup)

    def brought_bytes(self) -> int:
        """Return the room that the pools of decks which visitors brought to the site take."""
        with self.database.reading() as session:
            return session.exec(select(func.sum(PoolRow.brought_bytes))).one() or 0

    def notation(self, terms: Terms) -> list[str]:
        """Return the text of each move, by its id."""
        with self.database.reading() as session:
            return notation_of(session, terms.key)
