"""Games one at a time: any stored game by its id, and those played outside a tournament.

Such a game is kept as a nameless tournament of one game, which is closed when the game ends. So it
has a pool and entrants like any other, and an id from the same series.
"""

import secrets
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import Session, col, func, select, update

from bots.blueprint import Blueprint
from bots.isolation import Sandbox
from engine.catalog import build_game
from engine.errors import ArenaError, ArenaWarning, UsageError, quote
from tournaments.match import names_of
from tournaments.outcome import Played
from tournaments.record import Forfeit, Record
from tournaments.schedule import Fixture
from tournaments.store.database import Database
from tournaments.store.rows import add_tournament, game_fields, tournament_of
from tournaments.store.tables import RATED, UNRATED, GameRow, PoolRow, TournamentRow
from tournaments.terms import Terms
from tournaments.tournament import Tournament


@dataclass(frozen=True)
class StoredGame:
    id: int
    terms: Terms
    bots: Sequence[Blueprint]
    """In seat order."""
    sandbox: Sandbox | None
    record: Record
    is_rated: bool
    created: datetime

    @property
    def names(self) -> list[str]:
        return names_of(self.bots)


class Singles:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(
        self,
        terms: Terms,
        bots: Sequence[Blueprint],
        sandbox: Sandbox | None,
        record: Record,
        is_rated: bool,
    ) -> StoredGame:
        holder = Tournament(secrets.token_hex(16), terms, tuple(bots), "", 1, sandbox)
        with self.database.writing() as session:
            row = add_tournament(session, holder)
            row.kind, row.is_closed = RATED if is_rated else UNRATED, bool(record.scores)
            assert row.id is not None
            game = GameRow(tournament=row.id, **game_fields(played(record)))
            session.add(game)
            session.flush()
            return stored(session, game)

    def update(self, before: StoredGame, record: Record, is_rated: bool) -> StoredGame:
        with self.database.writing() as session:
            game = session.get_one(GameRow, before.id)
            row = session.get_one(TournamentRow, game.tournament)
            if row.is_closed or game.moves != played(before.record).moves:
                raise ArenaError(f"Game {before.id} has gone on in another window. Use that one.")
            game.sqlmodel_update(game_fields(played(record)))
            row.kind, row.is_closed = row.kind if is_rated else UNRATED, bool(record.scores)
            if row.is_closed:
                marked = update(TournamentRow).where(col(TournamentRow.ended_after).is_not(None))
                session.exec(marked.values(ended_after=None))
                row.ended_after = session.exec(select(func.max(GameRow.id))).one()
            return replace(before, record=record, is_rated=row.kind == RATED)

    def has_deal(self, terms: Terms, deal: int) -> bool:
        """Whether a single game had this deal, whose cards may have been seen."""
        query = select(GameRow.id).join(TournamentRow).join(PoolRow)
        query = query.where(PoolRow.game == terms.setup.name)
        query = query.where(col(TournamentRow.kind).in_((RATED, UNRATED)), GameRow.deal == deal)
        with self.database.reading() as session:
            return session.exec(query).first() is not None

    def unfinished(self) -> list[StoredGame]:
        """Latest first."""
        query = select(GameRow).join(TournamentRow).order_by(col(GameRow.id).desc())
        query = query.where(col(TournamentRow.kind).in_((RATED, UNRATED)))
        with self.database.reading() as session:
            games = session.exec(query.where(col(TournamentRow.is_closed).is_(False))).all()
            found = []
            for game in games:
                try:
                    found.append(stored(session, game))
                except ArenaError as error:  # its rules are no longer installed
                    warnings.warn(
                        f"Game {game.id} cannot go on. {error}", ArenaWarning, stacklevel=1
                    )
            return found

    def game(self, name: str) -> StoredGame:
        """By its id, or `last` for the latest to begin or to end."""
        is_last = name.casefold() == "last"
        if not (is_last or (name.isdecimal() and len(name) < 10)):
            raise UsageError(f"{quote(name)} is not a game's id, `last`, or a file of games.")
        with self.database.reading() as session:
            if game := last_game(session) if is_last else session.get(GameRow, int(name)):
                return stored(session, game)
        raise UsageError(f"There is no game {name}. `arena tournament show --games` lists ids.")


def last_game(session: Session) -> GameRow | None:
    newest = session.exec(select(GameRow).order_by(col(GameRow.id).desc()).limit(1)).first()
    if newest is None:
        return None
    since = select(GameRow).join(TournamentRow).where(col(TournamentRow.ended_after) >= newest.id)
    return session.exec(since).first() or newest


def played(record: Record) -> Played:
    return Played.of(Fixture(0, 0, tuple(range(record.game.players)), record.seed, ()), record)


def stored(session: Session, game: GameRow) -> StoredGame:
    assert game.id is not None
    row = session.get_one(TournamentRow, game.tournament)
    holder, notation = tournament_of(session, row), session.get_one(PoolRow, row.pool).notation
    rules = build_game(holder.terms.setup)
    record = Record(
        rules,
        game.deal,
        tuple(rules.parse_move(notation[move]) for move in Played.ids_in(game.moves)),
        tuple(game.scores),
        tuple(Forfeit(*each) for each in game.forfeits),
        game.result,
        {int(number): note for number, note in game.notes.items()},
        tuple(game.seconds),
        tuple(game.decisions),
        usage={int(seat): usage for seat, usage in game.usage.items()},
    )
    bots = [holder.bot(number) for number in game.seats]
    is_rated = row.kind != UNRATED
    return StoredGame(game.id, holder.terms, bots, holder.sandbox, record, is_rated, row.created)
