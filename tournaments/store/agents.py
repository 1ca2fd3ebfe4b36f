"""The single games at which agents sit."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

import sqlalchemy
from sqlmodel import col, select

from bots.person import AGENT, PERSON
from tournaments.record import pack_moves
from tournaments.schedule.terms import Terms
from tournaments.store.database import Database
from tournaments.store.games import StoredGame
from tournaments.store.rows import GAMES
from tournaments.store.schema.base import RATED, UNRATED
from tournaments.store.schema.tournaments import BotRow, EntrantRow, GameRow, PoolRow, TournamentRow

IS_AGENT = (col(BotRow.kind) == PERSON) & (col(BotRow.version) == AGENT)
PROGRESS = sqlalchemy.select(GAMES.c.moves, GAMES.c.scores).where(
    GAMES.c.id == sqlalchemy.bindparam("game")
)


class UnfinishedGame(NamedTuple):
    id: int
    game: str
    name: str
    """The agent's."""
    created: datetime


class Agents:
    def __init__(self, database: Database) -> None:
        self.database = database

    def unfinished(self, identity: str) -> list[UnfinishedGame]:
        """Return an agent's games that are not over, latest first."""
        query = select(GameRow.id, PoolRow.game, EntrantRow.label, TournamentRow.created)
        query = query.select_from(TournamentRow).join(GameRow).join(PoolRow)
        query = query.join(EntrantRow).join(BotRow)
        query = query.where(is_unfinished_with(EntrantRow.bot, identity))
        with self.database.reading() as session:
            rows = session.exec(query.order_by(col(GameRow.id).desc()))
            return [UnfinishedGame._make(row) for row in rows]

    def unfinished_in(self, terms: Terms) -> Counter[str]:
        """Return how many games each agent has yet to finish in a pool, by its name."""
        query = select(EntrantRow.label).select_from(TournamentRow).join(EntrantRow).join(BotRow)
        query = query.where(is_unfinished_with(TournamentRow.pool, terms.key))
        with self.database.reading() as session:
            return Counter(session.exec(query))

    def is_current(self, game: StoredGame) -> bool:
        """Whether a game is stored as it was when it was read, and has not gone on elsewhere."""
        with self.database.reading() as session:
            row = session.connection().execute(PROGRESS, {"game": game.id}).first()
        record = game.record
        return row is not None and tuple(row) == (pack_moves(record.moves), list(record.scores))


def is_unfinished_with(column: str, value: str) -> sqlalchemy.ColumnElement[bool]:
    """Whether an entrant is an agent in a single game that is not over, and has this value."""
    holders = select(TournamentRow.id).where(
        col(TournamentRow.kind).in_((RATED, UNRATED)), col(TournamentRow.is_closed).is_(False)
    )
    # The bare column's index would lead SQLite through every finished game that has the value.
    has_value = col(column).concat("") == value
    return col(TournamentRow.id).in_(holders) & IS_AGENT & has_value
