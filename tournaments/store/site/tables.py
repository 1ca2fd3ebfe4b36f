"""Stores the site's tables: a code for each game, and who holds its seats."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import sqlalchemy
from sqlalchemy import ColumnElement, Connection, Text, bindparam, cast, literal_column, update
from sqlmodel import Session, col, func, select

from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from engine.errors import ArenaError
from tournaments.record import PackedMessages, Record, pack_messages, pack_moves
from tournaments.schedule.terms import Terms
from tournaments.store.database import Database
from tournaments.store.games import StoredGame, add_single, close_single, pack_single, stored
from tournaments.store.interrupts import uninterrupted
from tournaments.store.pool_rows import add_pool
from tournaments.store.rows import GAMES, game_fields
from tournaments.store.schema.site import ChallengeRow, SiteSeatRow, SiteTableRow, WorkshopRow
from tournaments.store.schema.tournaments import EntrantRow, GameRow, PoolRow, TournamentRow

CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"  # none that look alike, and no vowels to spell words
CODE_LENGTH = 6
FORGOTTEN = "forgotten"
"""The key of a seat whose holder has been forgotten. No key's hash can equal it."""
# What someone has said to a rematch
INVITED = "invited"
ACCEPTED = "accepted"
DECLINED = "declined"
SEAT_FIELDS = ("key", "is_brisk", "stops", "is_handed_over", "account")
# A resignation ends a game without a move.
IS_UNFINISHED = cast(GAMES.c.scores, Text) == literal_column("'[]'")
SAVE_MOVES = GAMES.update().values(saved=func.current_timestamp())
SAVE_MOVES = SAVE_MOVES.where(
    GAMES.c.id == bindparam("game_id"), GAMES.c.moves == bindparam("moves_before"), IS_UNFINISHED
)
MESSAGES = sqlalchemy.select(GAMES.c.messages).where(GAMES.c.id == bindparam("game_id"))
MARKS = (
    sqlalchemy.select(
        col(SiteTableRow.code),
        GAMES.c.moves,
        IS_UNFINISHED,
        GAMES.c.messages,
        col(SiteSeatRow.seat),
        *(getattr(SiteSeatRow, each) for each in SEAT_FIELDS),
    )
    .join_from(SiteTableRow, GAMES)
    .outerjoin(SiteSeatRow)
    .where(col(SiteTableRow.code).in_(bindparam("codes", expanding=True)))
)


@dataclass(frozen=True)
class HeldSeat:
    """A person's seat."""

    key: str | None = None
    """The hash of its holder's key. None while the seat is open."""
    is_brisk: bool = True
    stops: bool = False
    is_handed_over: bool = False
    account: str | None = None
    """The player's key of the account that was signed in. It holds the seat in any browser."""

    @property
    def player(self) -> str | None:
        """Whose record the game is in."""
        return self.account or self.key


@dataclass(frozen=True)
class NewTable:
    terms: Terms
    bots: Sequence[Blueprint]
    record: Record
    held_seats: Mapping[int, HeldSeat]
    sandbox: Sandbox | None = None
    is_guided: bool = False
    workshop: str | None = None
    follows: str | None = None
    """The code of the table whose people have all accepted this rematch."""
    rung: str | None = None
    """The level or the difficulty that its one person challenges. With none, it counts for no
    rating and no ladder."""
    day: str | None = None
    """The day whose deal this is, for its one person."""
    brought_bytes: int | None = None
    """The room that its pool will take, if its deck is a visitor's and is new to the database."""


class TableMark(NamedTuple):
    """Enough of a table to tell whether it has changed."""

    moves: bytes
    is_over: bool
    held_seats: dict[int, HeldSeat]
    messages: PackedMessages | None

    @classmethod
    def of(cls, record: Record, held_seats: dict[int, HeldSeat]) -> "TableMark":
        said = pack_messages(record.messages)
        return cls(pack_moves(record.moves), bool(record.scores), held_seats, said)


@dataclass(frozen=True)
class StoredTable:
    code: str
    game: StoredGame
    held_seats: Mapping[int, HeldSeat]
    is_guided: bool
    workshop: str | None


class Sitting(NamedTuple):
    """A game in someone's list."""

    table: StoredTable
    seat: int


class TableChange(NamedTuple):
    """What has changed at a table since it was last saved."""

    table: StoredTable
    before: Record
    after: Record
    held_seats: Mapping[int, tuple[str, HeldSeat]]
    """Each changed seat, with its name."""
    held_before: Mapping[int, HeldSeat]

    @property
    def has_more_to_tell(self) -> bool:
        """Whether more of the game than its moves must be stored. Its bots' clocks then are too."""
        before = self.before
        after = self.after
        return (
            bool(after.scores)
            or after.notes != before.notes
            or after.forfeits != before.forfeits
            or after.messages != before.messages
        )

    @property
    def adds_only_moves(self) -> bool:
        return not (self.held_seats or self.has_more_to_tell)

    def moves_fields(self) -> dict[str, Any]:
        """Return the values for `SAVE_MOVES`."""
        return {
            "game_id": self.table.game.id,
            "moves_before": pack_moves(self.before.moves),
            "moves": pack_moves(self.after.moves),
        }


class SiteTables:
    def __init__(self, database: Database) -> None:
        self.database = database

    @uninterrupted
    def add(self, tables: Sequence[NewTable]) -> list[str]:
        """Store all these tables or none, and return their codes. No leaderboard counts them."""
        with self.database.writing(syncs=False) as session:
            return [add_table(session, table) for table in tables]

    @uninterrupted
    def adopt(self, game: int, held_seats: Mapping[int, HeldSeat], names: Sequence[str]) -> str:
        """Give a table to a single game that was dealt elsewhere, and return its code."""
        with self.database.writing(syncs=False) as session:
            holder = session.get_one(GameRow, game).tournament
            for seat, name in enumerate(names):
                session.get_one(EntrantRow, (holder, seat)).label = name
            return add_seats(
                session,
                SiteTableRow(
                    code=new_code(session),
                    game=game,
                    is_guided=False,
                    is_adopted=True,
                    workshop=None,
                    follows=None,
                ),
                held_seats,
            )

    @uninterrupted
    def save(self, changes: Sequence[TableChange]) -> list[bool]:
        """Save many tables in one transaction. A False means that a game has gone on elsewhere."""
        with self.database.writing_rows(syncs=False) as connection:
            plain = [each for each in changes if each.adds_only_moves]
            are_saved = len(plain) > 1 and save_moves(connection, plain)
            return [
                (are_saved and each.adds_only_moves) or save_change(connection, each)
                for each in changes
            ]

    def find(self, code: str) -> StoredTable | None:
        with self.database.reading() as session:
            row = session.get(SiteTableRow, code)
            return table_of(session, row) if row else None

    def marks(self, codes: Sequence[str]) -> dict[str, TableMark]:
        with self.database.reading() as session:
            return marks_of(session.connection(), codes)

    def following(self, code: str) -> StoredTable | None:
        """Return the table at which a table's people last went on, if they did."""
        query = select(SiteTableRow).where(SiteTableRow.follows == code)
        with self.database.reading() as session:
            row = session.exec(query).first()
            return table_of(session, row) if row else None

    def code_of(self, game: int) -> str | None:
        """Return the code of a game's table, if it is played on the site."""
        query = select(SiteTableRow.code).where(SiteTableRow.game == game)
        with self.database.reading() as session:
            return session.exec(query).first()

    # A player's list

    def sittings(
        self, players: Sequence[str], most: int, *, is_over: bool, before: int | None = None
    ) -> list[Sitting]:
        """Return these players' latest games, finished or not. `before` is a game's id."""
        is_wanted = col(TournamentRow.is_closed) == is_over
        is_wanted &= col(SiteSeatRow.is_removed).is_(None)
        if before is not None:
            is_wanted &= col(SiteTableRow.game) < before
        return self._sittings(is_held_by(players) & is_wanted, most)

    def games_played(self, player: str) -> set[str]:
        """Return the names of the games that a player has sat down to."""
        query = select(PoolRow.game).select_from(SiteSeatRow).join(SiteTableRow).join(GameRow)
        query = query.join(TournamentRow).join(PoolRow).where(is_held_by([player]))
        with self.database.reading() as session:
            return set(session.exec(query.distinct()))

    def invitations(self, players: Sequence[str], most: int) -> list[Sitting]:
        """Return the finished games whose rematch waits for these players' answer."""
        return self._sittings(is_held_by(players) & (col(SiteSeatRow.rematch) == INVITED), most)

    def _sittings(self, is_wanted: ColumnElement[bool], most: int) -> list[Sitting]:
        query = select(SiteTableRow.code, SiteSeatRow.seat).select_from(SiteSeatRow)
        query = query.join(SiteTableRow).join(GameRow).join(TournamentRow).where(is_wanted)
        found = []
        with self.database.reading() as session:
            latest = query.order_by(col(SiteTableRow.game).desc()).limit(most)
            for code, seat in session.exec(latest).all():
                with suppress(ArenaError):  # its rules are no longer installed
                    table = table_of(session, session.get_one(SiteTableRow, code))
                    found.append(Sitting(table, seat))
        return found

    @uninterrupted
    def remove(self, code: str, seat: int) -> None:
        """Take a game off the list of a seat's holder."""
        with self.database.writing(syncs=False) as session:
            session.get_one(SiteSeatRow, (code, seat)).is_removed = True

    # Rematches

    def answers(self, code: str) -> dict[int, str]:
        """Return what each seat has said to the rematch that is proposed at a table."""
        query = select(SiteSeatRow.seat, SiteSeatRow.rematch).filter_by(site_table=code)
        with self.database.reading() as session:
            return {seat: answer for seat, answer in session.exec(query) if answer}

    @uninterrupted
    def set_answers(self, code: str, answers: Mapping[int, str]) -> None:
        with self.database.writing(syncs=False) as session:
            set_answers(session, code, answers)


def is_held_by(players: Sequence[str]) -> ColumnElement[bool]:
    """Whether a seat's game is in the record of one of these players."""
    key = col(SiteSeatRow.key)
    account = col(SiteSeatRow.account)
    is_indexed = key.in_(players) | account.in_(players)
    return is_indexed & func.coalesce(account, key).in_(players)


def set_answers(session: Session, code: str, answers: Mapping[int, str]) -> None:
    for row in session.exec(select(SiteSeatRow).filter_by(site_table=code)).all():
        row.rematch = answers.get(row.seat)


def new_code(session: Session) -> str:
    """Return a short code that no table or workshop has."""
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        if not (session.get(SiteTableRow, code) or session.get(WorkshopRow, code)):
            return code


def add_table(session: Session, table: NewTable) -> str:
    if table.brought_bytes:
        add_pool(session, table.terms, table.brought_bytes)
    game = add_single(session, table.terms, table.bots, table.sandbox, table.record, False)
    assert game.id is not None
    if table.follows:  # it takes the place of any earlier rematch
        earlier = update(SiteTableRow).filter_by(follows=table.follows)
        session.connection().execute(earlier.values(follows=None))
        set_answers(session, table.follows, {})
    row = SiteTableRow(
        code=new_code(session),
        game=game.id,
        is_guided=table.is_guided,
        workshop=table.workshop,
        follows=table.follows,
    )
    code = add_seats(session, row, table.held_seats)
    if table.rung or table.day:
        ((seat, held),) = table.held_seats.items()
        assert held.player is not None
        challenge = ChallengeRow(
            site_table=code,
            player=held.player,
            game_name=table.record.game.name,
            seat=seat,
            rung=table.rung,
            day=table.day,
        )
        session.add(challenge)
    return code


def add_seats(session: Session, row: SiteTableRow, held_seats: Mapping[int, HeldSeat]) -> str:
    """Store a table with its people's seats, and return its code."""
    session.add(row)
    session.flush()
    for seat, held in held_seats.items():
        session.add(SiteSeatRow(site_table=row.code, seat=seat, **asdict(held)))
    return row.code


def save_moves(connection: Connection, changes: Sequence[TableChange]) -> bool:
    """Save many tables' moves in one statement; or none, if any game has gone on elsewhere."""
    connection.exec_driver_sql("SAVEPOINT moves")
    saved = connection.execute(SAVE_MOVES, [each.moves_fields() for each in changes]).rowcount
    if saved != len(changes):
        connection.exec_driver_sql("ROLLBACK TO SAVEPOINT moves")
    return saved == len(changes)


def save_change(connection: Connection, change: TableChange) -> bool:
    table = change.table
    before = change.before
    after = change.after
    holder = table.game.tournament.id
    assert holder is not None
    if change.held_seats:
        now = marks_of(connection, [table.code]).get(table.code)
        if now is None or now.held_seats != change.held_before:
            return False
    if not before.scores:
        fields = change.moves_fields()
        if change.has_more_to_tell:
            said = connection.scalar(MESSAGES, {"game_id": table.game.id})
            if said != pack_messages(before.messages):  # someone has spoken elsewhere
                return False
            fields |= game_fields(pack_single(after))
        if not connection.execute(SAVE_MOVES, fields).rowcount:
            return False
    if after.scores and not before.scores:
        close_single(connection, holder)
    for seat, (name, held) in change.held_seats.items():
        place = update(SiteSeatRow).filter_by(site_table=table.code, seat=seat)
        entrant = update(EntrantRow).filter_by(tournament=holder, place=seat)
        connection.execute(place.values(asdict(held)))
        connection.execute(entrant.values(label=name))
    return True


def marks_of(connection: Connection, codes: Sequence[str]) -> dict[str, TableMark]:
    marks: dict[str, TableMark] = {}
    rows = connection.execute(MARKS, {"codes": codes})
    for code, moves, is_unfinished, said, seat, *held in rows:
        mark = marks.setdefault(code, TableMark(moves, not is_unfinished, {}, said))
        if seat is not None:
            mark.held_seats[seat] = HeldSeat(*held)
    return marks


def table_of(session: Session, row: SiteTableRow) -> StoredTable:
    seats = select(SiteSeatRow).where(SiteSeatRow.site_table == row.code)
    held_seats = {
        each.seat: HeldSeat(*(getattr(each, field) for field in SEAT_FIELDS))
        for each in session.exec(seats.order_by(col(SiteSeatRow.seat)))
    }
    game = stored(session, session.get_one(GameRow, row.game))
    return StoredTable(row.code, game, held_seats, row.is_guided, row.workshop)
