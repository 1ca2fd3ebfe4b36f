"""All the games that were played on the same terms, whatever their tournaments."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy
from sqlalchemy import func
from sqlmodel import col, select

from bots.person import PERSON
from tournaments.record import GameSummary
from tournaments.schedule.pool import Entrant, Pool
from tournaments.schedule.terms import Terms
from tournaments.store.database import Database
from tournaments.store.rows import GAMES, IS_TOURNAMENT, SUMMARY, stream, terms_of
from tournaments.store.tables import RATED, BotRow, EntrantRow, GameRow, PoolRow, TournamentRow

IS_RATED = IS_TOURNAMENT | ((col(TournamentRow.kind) == RATED) & col(TournamentRow.is_closed))


class Pools:
    def __init__(self, database: Database) -> None:
        self.database = database

    def sizes(self) -> list[tuple[Terms, int]]:
        """Return the terms of each pool that has games, with how many, most first."""
        with self.database.reading() as session:
            counts = select(TournamentRow.pool, func.count()).join(GameRow).where(IS_RATED)
            counts = counts.group_by(TournamentRow.pool).order_by(func.count().desc())
            return [(terms_of(session, key), games) for key, games in session.exec(counts).all()]

    @contextmanager
    def read(self, terms: Terms) -> Iterator[Pool]:
        """Give a pool's entrants, and a stream of its games, as they all stood at one moment."""
        in_pool = IS_RATED & (col(TournamentRow.pool) == terms.key)
        players = select(EntrantRow, BotRow.kind).join(TournamentRow).join(BotRow).where(in_pool)
        games = sqlalchemy.select(GAMES.c.tournament, GAMES.c.moves, *SUMMARY)
        games = games.join(TournamentRow).where(in_pool).order_by(GAMES.c.deal, GAMES.c.id)
        with self.database.reading() as session:
            order = col(EntrantRow.tournament), col(EntrantRow.place)
            entrants = [
                Entrant(row.tournament, row.place, row.bot, row.label, row.entry, kind == PERSON)
                for row, kind in session.exec(players.order_by(*order))
            ]
            rows = stream(session, games)
            yield Pool(terms, entrants, ((row[0], row[1], GameSummary(*row[2:])) for row in rows))

    def notation(self, terms: Terms) -> list[str]:
        """Return the text of each move, by its id."""
        with self.database.reading() as session:
            return session.get_one(PoolRow, terms.key).notation
