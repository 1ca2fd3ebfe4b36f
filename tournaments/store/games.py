"""Stores and fetches games: a tournament's in bulk, and any game by its id.

A game outside any tournament is kept as a nameless tournament of one game, which is closed when
the game ends. So it has a pool and entrants like any other, and an id from the same series.
"""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any

import sqlalchemy
from sqlmodel import Session, col, func, select

from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from engine.catalog import build_game
from engine.errors import ArenaError, Conflict, warn
from tournaments.record import (
    Forfeit,
    GameSummary,
    PackedGame,
    Record,
    distinct_names,
    move_ids,
    pack,
    unpack_messages,
)
from tournaments.schedule.fixtures import fixture_again, ladder_deal
from tournaments.schedule.seeds import single_bot_seed
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest.game_index import PRINTOUTS, add_games
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.outputs import marks_in, texts_in
from tournaments.store.pool_rows import notation_of
from tournaments.store.rows import (
    ENTRANTS,
    GAMES,
    SUMMARY,
    add_tournament,
    game_fields,
    row_of,
    stream,
    tournament_of,
)
from tournaments.store.schema import Row
from tournaments.store.schema.base import LADDER, RATED, SET_ASIDE, UNRATED
from tournaments.store.schema.site import SiteTableRow
from tournaments.store.schema.tournaments import GameRow, PoolRow, TournamentRow

HOLDERS = Row.metadata.tables["tournament"]
UNMARK_LAST = HOLDERS.update().where(HOLDERS.c.ended_after.is_not(None)).values(ended_after=None)
CLOSE_AS_LAST = (
    HOLDERS.update()
    .where(HOLDERS.c.id == sqlalchemy.bindparam("holder"))
    .values(is_closed=True, ended_after=select(func.max(GAMES.c.id)).scalar_subquery())
)


@dataclass(frozen=True)
class StoredGame:
    id: int
    tournament: Tournament
    bots: Sequence[Blueprint]
    """In seat order."""
    record: Record
    is_rated: bool
    created: datetime
    bot_seeds: Sequence[int] = ()
    """What each seat's `rng` began with."""
    is_single: bool = False
    """Whether it stands alone, with a hidden tournament of its own."""
    places: Sequence[int] = ()
    """Each seat's place among all of the tournament's entrants. A partner's is negative."""

    @property
    def names(self) -> list[str]:
        return distinct_names([bot.label for bot in self.bots])


class Games:
    def __init__(self, database: Database) -> None:
        self.database = database

    # A tournament's games

    @uninterrupted
    def add(self, tournament: Tournament, games: Sequence[PackedGame]) -> None:
        from tournaments.store.pool_sums import Pairings, changing  # which brings NumPy

        assert tournament.id is not None
        only = Pairings.of(tournament.id, games) if tournament.shares_deals else None
        with self.database.writing(syncs=False) as session:
            owner = row_of(session, tournament)
            with changing(session, owner.pool, {game.summary.deal for game in games}, only):
                add_games(session.connection(), tournament, games, owner.kind == LADDER)

    def outputs(self, number: int) -> dict[int, str]:
        """Return what the bots printed in a game, by seat."""
        with self.database.reading() as session:
            found = session.exec(select(GAMES.c.outputs).where(GAMES.c.id == number)).one()
        return texts_in(found)

    def count(self, tournament: Tournament) -> int:
        query = select(func.count()).where(GAMES.c.tournament == tournament.id)
        with self.database.reading() as session:
            return session.exec(query).one()

    def count_by_slot(self, tournament: Tournament) -> Counter[int]:
        query = select(GAMES.c.slot, func.count()).where(GAMES.c.tournament == tournament.id)
        with self.database.reading() as session:
            return Counter(dict(session.exec(query.group_by(GAMES.c.slot)).all()))

    @uninterrupted  # as the session is freed, a weakref callback could swallow Ctrl-C
    def slots_played(self, tournament: Tournament, rounds: range) -> set[tuple[int, int]]:
        query = sqlalchemy.select(GAMES.c.round, GAMES.c.slot)
        query = query.where(GAMES.c.round.between(rounds[0], rounds[-1]))
        return {(number, slot) for number, slot in self._in_schedule_order(tournament, query)}

    def packed(self, tournament: Tournament) -> Iterator[tuple[int, PackedGame]]:
        """Yield each game with its id, in schedule order."""
        columns = GAMES.c["id", "round", "slot", "moves", "notes", "outputs", "messages"]
        for row in self._in_schedule_order(tournament, sqlalchemy.select(*columns, *SUMMARY)):
            notes = {int(number): note for number, note in row.notes.items()}
            outputs = texts_in(row.outputs), marks_in(row.outputs)
            summary = GameSummary(*row[7:])
            told = notes, *outputs, row.messages
            yield row.id, PackedGame(row.round, row.slot, summary, row.moves, *told)

    def summaries(self, tournament: Tournament) -> Iterator[GameSummary]:
        """Yield each game's summary, in schedule order."""
        for row in self._in_schedule_order(tournament, sqlalchemy.select(*SUMMARY)):
            yield GameSummary(*row)

    def summaries_since(
        self, tournament: Tournament, last_id: int
    ) -> Iterator[tuple[int, GameSummary]]:
        """Yield each later game's id and summary, in the order that they were stored."""
        query = sqlalchemy.select(GAMES.c.id, *SUMMARY).where(GAMES.c.id > last_id)
        with self.database.reading() as session:
            query = query.where(GAMES.c.tournament == row_of(session, tournament).id)
            for row in stream(session, query.order_by(GAMES.c.id)):
                yield row[0], GameSummary(*row[1:])

    def scores(self, tournament: Tournament) -> Iterator[tuple[int, list[int], list[float]]]:
        """Yield each game's round, seats and scores."""
        query = sqlalchemy.select(*GAMES.c["round", "seats", "scores"])
        return self._in_schedule_order(tournament, query)

    def _in_schedule_order(self, tournament: Tournament, query: Any) -> Iterator[Any]:
        with self.database.reading() as session:
            query = query.where(GAMES.c.tournament == row_of(session, tournament).id)
            yield from stream(session, query.order_by(GAMES.c.round, GAMES.c.slot))

    def outputs_of(self, identities: Sequence[str], most: int) -> list[tuple[int, str]]:
        """Return what these bots printed in their latest games, with each game's id."""
        is_own = ENTRANTS.c.bot.in_(identities)
        own = sqlalchemy.select(ENTRANTS.c.tournament, ENTRANTS.c.place).where(is_own)
        is_first = (GAMES.c.round == 0) & (GAMES.c.slot == 0)  # or SQLite walks a whole ladder
        singles = ENTRANTS.join(HOLDERS).join(
            GAMES, is_first & (GAMES.c.tournament == HOLDERS.c.id)
        )
        in_singles = sqlalchemy.select(GAMES.c.id, ENTRANTS.c.place).select_from(singles)
        in_singles = in_singles.where(is_own, HOLDERS.c.kind.in_((RATED, UNRATED)))
        in_singles = in_singles.where(GAMES.c.outputs.cast(sqlalchemy.Text) != "{}")
        has_printed = sqlalchemy.exists().where(
            PRINTOUTS.c.tournament == ENTRANTS.c.tournament, PRINTOUTS.c.place == ENTRANTS.c.place
        )
        with self.database.reading() as session:
            connection = session.connection()
            queries: list[Any] = [in_singles.order_by(GAMES.c.id.desc())]
            for owner, place in connection.execute(own.where(has_printed)).all():
                printed = sqlalchemy.select(PRINTOUTS.c.game, PRINTOUTS.c.place)
                printed = printed.filter_by(tournament=owner, place=place)
                queries.append(printed.order_by(PRINTOUTS.c.game.desc()))
            found = [each for query in queries for each in islice(outputs_in(session, query), most)]
        return sorted(found, key=lambda each: -each[0])[:most]

    # Games one at a time

    @uninterrupted
    def add_single(
        self,
        terms: Terms,
        bots: Sequence[Blueprint],
        sandbox: Sandbox | None,
        record: Record,
        is_rated: bool,
    ) -> StoredGame:
        with self.database.writing(syncs=False) as session:
            return stored(session, add_single(session, terms, bots, sandbox, record, is_rated))

    @uninterrupted
    def update(
        self, before: StoredGame, record: Record, is_rated: bool, luck: float | None = None
    ) -> StoredGame:
        """Save a single game's progress, unless someone else has. Once unrated, it stays so."""
        with self.database.writing(syncs=False) as session:
            game = session.get_one(GameRow, before.id)
            row = session.get_one(TournamentRow, game.tournament)
            saved = pack_single(before.record)
            if row.is_closed or (game.moves, game.messages) != (saved.moves, saved.messages):
                raise Conflict(f"Game {before.id} has gone on in another window. Use that one.")
            game.sqlmodel_update(game_fields(pack(record, tuple(game.seats))) | {"luck": luck})
            row.kind = row.kind if is_rated else UNRATED
            if record.scores:
                with keeping_sums(session, row, {game.deal}):
                    close_single(session.connection(), game.tournament)
            return replace(before, record=record, is_rated=row.kind == RATED)

    def has_deal(self, terms: Terms, deal: int) -> bool:
        """Whether a single game had this deal, whose cards may have been seen."""
        query = select(GameRow.id).join(TournamentRow).join(PoolRow)
        query = query.where(PoolRow.game == terms.setup.name)
        query = query.where(col(TournamentRow.kind).in_((RATED, UNRATED)), GameRow.deal == deal)
        with self.database.reading() as session:
            return session.exec(query).first() is not None

    def unfinished(self) -> list[StoredGame]:
        """Return the single games that are not over, latest first, less those on the site."""
        query = select(GameRow).join(TournamentRow).order_by(col(GameRow.id).desc())
        query = query.where(col(GameRow.id).not_in(select(SiteTableRow.game)))
        query = query.where(col(TournamentRow.kind).in_((RATED, UNRATED)))
        with self.database.reading() as session:
            games = session.exec(query.where(col(TournamentRow.is_closed).is_(False))).all()
            found = []
            for game in games:
                try:
                    found.append(stored(session, game))
                except ArenaError as error:  # its rules are no longer installed
                    warn(f"Game {game.id} cannot go on. {error}")
            return found

    def find(self, number: int | None) -> StoredGame | None:
        """Return a game by its id; or with None, the latest to begin or to end."""
        with self.database.reading() as session:
            game = last_game(session) if number is None else session.get(GameRow, number)
            return stored(session, game) if game else None


def outputs_in(session: Session, query: Any) -> Iterator[tuple[int, str]]:
    """Yield what entrants printed, with each game's id. `query` gives that id, and their place."""
    for number, place in stream(session, query):
        game = sqlalchemy.select(GAMES.c.seats, GAMES.c.outputs).where(GAMES.c.id == number)
        seats, outputs = session.connection().execute(game).one()
        for seat, text in texts_in(outputs).items():
            if seats[seat] == place:
                yield number, text


def add_single(
    session: Session,
    terms: Terms,
    bots: Sequence[Blueprint],
    sandbox: Sandbox | None,
    record: Record,
    is_rated: bool,
) -> GameRow:
    partners = [bot.identity for bot in terms.partners]
    entrants = tuple(bot for bot in bots if bot.identity not in partners)
    places = iter(range(len(entrants)))
    seats = tuple(
        -1 - partners.index(bot.identity) if bot.identity in partners else next(places)
        for bot in bots
    )
    holder = Tournament(secrets.token_hex(16), terms, entrants, "", 1, sandbox)
    row = add_tournament(session, holder)
    row.kind = RATED if is_rated else UNRATED
    row.is_closed = bool(record.scores)
    assert row.id is not None
    game = GameRow(tournament=row.id, **game_fields(pack(record, seats)))
    with keeping_sums(session, row, {game.deal} if row.is_closed else set()):
        session.add(game)
    session.flush()
    return game


def keeping_sums(
    session: Session, owner: TournamentRow, deals: set[int]
) -> AbstractContextManager[None]:
    """Wrap whatever finishes games of these deals, so that any that are rated are added up."""
    if owner.kind == UNRATED or not deals:
        return nullcontext()
    from tournaments.store.pool_sums import changing  # which brings NumPy

    return changing(session, owner.pool, deals)


def close_single(connection: sqlalchemy.Connection, holder: int) -> None:
    """Mark the tournament that holds a single game as over, and as the last to end."""
    connection.execute(UNMARK_LAST)
    connection.execute(CLOSE_AS_LAST, {"holder": holder})


def last_game(session: Session) -> GameRow | None:
    """Return the latest game to begin or to end. One on the site counts only when it ends."""
    begun = select(GameRow).where(col(GameRow.id).not_in(select(SiteTableRow.game)))
    newest = session.exec(begun.order_by(col(GameRow.id).desc()).limit(1)).first()
    is_later = col(TournamentRow.ended_after) >= (newest.id if newest else 0)
    return session.exec(select(GameRow).join(TournamentRow).where(is_later)).first() or newest


def pack_single(record: Record) -> PackedGame:
    return pack(record, tuple(range(record.game.players)))


def stored(session: Session, game: GameRow, is_whole: bool = True) -> StoredGame:
    """Unless it is whole, its tournament is an excerpt, with only the entrants that it needs."""
    assert game.id is not None
    row = session.get_one(TournamentRow, game.tournament)
    pair = ladder_pair(session, game) if row.kind == LADDER else []
    seats = game.seats
    if is_whole:
        holder = tournament_of(session, row)
    else:
        # The first entrant keeps its number, which a gauntlet's seeds go by.
        places = sorted({0, *(place for place in (*seats, *pair) if place >= 0)})
        holder = tournament_of(session, row, places)
        seats = [places.index(place) if place >= 0 else place for place in seats]
        pair = [places.index(place) for place in pair]
    notation = notation_of(session, row.pool)
    rules = build_game(holder.terms.setup)
    record = Record(
        game=rules,
        seed=game.deal,
        moves=tuple(rules.parse_move(notation[move]) for move in move_ids(game.moves)),
        scores=tuple(game.scores),
        forfeits=tuple(Forfeit(*each) for each in game.forfeits),
        result=game.result,
        notes={int(number): note for number, note in game.notes.items()},
        seconds=tuple(game.seconds),
        decisions=tuple(game.decisions),
        usage={int(seat): usage for seat, usage in game.usage.items()},
        output_marks=marks_in(game.outputs),
        openings=game.openings,
        messages=unpack_messages(game.messages),
    )
    bots = [holder.bot(number) for number in seats]
    is_rated = row.kind not in (UNRATED, SET_ASIDE)
    seeds = bot_seeds_of(game, row.kind, holder, seats, pair)
    is_single = row.kind in (RATED, UNRATED)
    return StoredGame(
        game.id, holder, bots, record, is_rated, row.created, seeds, is_single, game.seats
    )


def ladder_pair(session: Session, game: GameRow) -> list[int]:
    """Return an entrant from each game of a ladder's deal: in a group's, the two who had it."""
    query = select(GameRow.seats).filter_by(tournament=game.tournament, round=game.round)
    return [max(seats) for seats in session.exec(query.order_by(col(GameRow.slot)))]


def bot_seeds_of(
    game: GameRow, kind: str, holder: Tournament, seats: Sequence[int], pair: Sequence[int]
) -> Sequence[int]:
    if kind in (RATED, UNRATED):
        return [single_bot_seed(game.deal, seat) for seat in range(len(game.seats))]
    if kind == LADDER and not holder.terms.seating.is_head_to_head:
        first, second = pair
        return ladder_deal(holder, game.round, (first, second))[0].bot_seeds
    return fixture_again(holder, game.round, game.slot, seats, game.deal).bot_seeds
