"""Stores and fetches tournaments and their games."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy import delete, func, insert
from sqlmodel import Session, col, select

from engine.errors import ArenaError, UsageError, quote, unknown
from engine.words import printable
from tournaments.formats import Stage, draw
from tournaments.outcome import Outcome, Played
from tournaments.schedule import game_count
from tournaments.standings import Standings
from tournaments.store.backends import CLAIM_SECONDS
from tournaments.store.calls import Calls
from tournaments.store.contest import Contest
from tournaments.store.database import Database
from tournaments.store.interrupts import finishing_first
from tournaments.store.pools import Pools
from tournaments.store.rows import (
    GAMES,
    IS_TOURNAMENT,
    OUTCOME,
    add_entrants,
    add_tournament,
    entrants_of,
    game_fields,
    stream,
    tournament_of,
)
from tournaments.store.singles import Singles
from tournaments.store.tables import (
    BotRow,
    EntrantRow,
    GameRow,
    PartnerRow,
    PoolRow,
    SubmissionRow,
    TournamentRow,
)
from tournaments.tally import Tally
from tournaments.terms import Terms
from tournaments.tournament import Tournament, check_deals, check_open


@dataclass(frozen=True)
class Listing:
    name: str
    terms: Terms
    created: datetime
    games: int
    scheduled: int
    ratings: dict[str, float | None]
    """As stored when it last stopped."""


@dataclass(frozen=True)
class Appearance:
    identity: str
    tournament: str
    pool: str
    created: datetime
    elo: float | None
    """As stored when the tournament last stopped."""


@contextmanager
def open_store(where: str | Path | None = None, create: bool = False) -> Iterator["Store"]:
    """The store at a path or URL; by default, the one in the user's data folder."""
    database = Database(where, create)
    try:
        yield Store(database)
    finally:
        database.close()


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.contest = Contest(database)
        self.calls = Calls(database)
        self.singles = Singles(database)
        self.pools = Pools(database)
        self._held: set[int] = set()

    # Tournaments

    def create(self, tournament: Tournament) -> Tournament:
        """Store a new tournament with its deck and its bots' files, naming it if need be."""
        terms = tournament.terms
        with self.database.writing() as session:
            taken = set(session.exec(select(TournamentRow.name)))
            if tournament.name in taken:
                raise UsageError(
                    f"There is already a tournament called {quote(tournament.name)}. "
                    "Choose another name, or resume, extend or delete that one."
                )
            names = (f"{terms.setup.name}-{number}" for number in count(1))
            name = tournament.name or next(each for each in names if each not in taken)
            named = replace(tournament, name=name)
            return replace(named, id=add_tournament(session, named).id)

    def tournament(self, name: str) -> Tournament:
        with self.database.reading() as session:
            return tournament_of(session, find(session, name))

    def names(self) -> list[str]:
        with self.database.reading() as session:
            return names_in(session)

    @contextmanager
    def running(self, tournament: Tournament) -> Iterator[None]:
        """Hold a tournament, so that no other process can play or change it meanwhile."""
        assert tournament.id is not None
        if tournament.id in self._held:
            yield
            return
        with self.database.claim(tournament.id, CLAIM_SECONDS) as is_held:
            if not is_held:
                raise ArenaError(
                    f"{quote(tournament.name)} is already running. Stop that run, or follow it "
                    "with `arena tournament watch`."
                )
            self._held.add(tournament.id)
            try:
                yield
            finally:
                self._held.remove(tournament.id)

    def is_running(self, tournament: Tournament) -> bool:
        assert tournament.id is not None
        with self.database.claim(tournament.id, 0) as is_held:
            return not is_held

    def listings(self) -> list[Listing]:
        """Every tournament, oldest first."""
        with self.database.reading() as session:
            counts = select(GAMES.c.tournament, func.count()).group_by(GAMES.c.tournament)
            games: dict[int | None, int] = dict(session.exec(counts).all())
            listings = []
            query = select(TournamentRow).where(IS_TOURNAMENT).order_by(col(TournamentRow.id))
            for row in session.exec(query).all():
                each = tournament_of(session, row)
                ratings = {entrant.label: entrant.elo for entrant in entrants_of(session, row)}
                played = games.get(row.id, 0), game_count(each)
                listings.append(Listing(row.name, each.terms, row.created, *played, ratings))
            return listings

    def extend(self, tournament: Tournament, deals: int) -> Tournament:
        """Schedule that many more deals for each pairing."""
        with self.database.writing() as session:
            row = row_of(session, tournament)
            check_open(tournament_of(session, row))
            check_deals(deals)
            check_deals(row.deals + deals)
            row.deals += deals
            return replace(tournament, deals=row.deals)

    def cut_short(self, tournament: Tournament, deals: int) -> None:
        with self.database.writing() as session:
            row_of(session, tournament).deals = deals

    def enlarge(self, tournament: Tournament, larger: Tournament) -> Tournament:
        """Add the entrants that `larger` has after those of the tournament."""
        with self.database.writing() as session:
            row, first = row_of(session, tournament), len(tournament.entrants)
            check_open(tournament_of(session, row))
            assert row.id is not None
            add_entrants(session, row.id, larger.entrants[first:], first)
        return larger

    def close(self, tournament: Tournament) -> Tournament:
        with self.database.writing() as session:
            row_of(session, tournament).is_closed = True
        return replace(tournament, is_closed=True)

    def delete(self, name: str) -> int:
        """Delete a tournament and whatever only it used; return how many games it had."""
        with self.running(self.tournament(name)), self.database.writing() as session:
            row, sql = find(session, name), session.connection()
            games = sql.execute(delete(GameRow).where(GAMES.c.tournament == row.id)).rowcount
            sql.execute(delete(EntrantRow).where(col(EntrantRow.tournament) == row.id))
            sql.execute(delete(TournamentRow).where(col(TournamentRow.id) == row.id))
            pools = select(TournamentRow.pool)
            sql.execute(delete(PartnerRow).where(col(PartnerRow.pool).not_in(pools)))
            sql.execute(delete(PoolRow).where(col(PoolRow.key).not_in(pools)))
            submitted = select(SubmissionRow.bot).where(col(SubmissionRow.bot).is_not(None))
            bots = select(EntrantRow.bot).union(select(PartnerRow.bot), submitted)
            sql.execute(delete(BotRow).where(col(BotRow.identity).not_in(bots)))
            return games

    def save_ratings(self, tournament: Tournament, standings: Standings) -> None:
        lines = {line.bot: line for line in standings.rows}
        with self.database.writing() as session:
            row = row_of(session, tournament)
            row.first_move_elo = standings.first_move_elo
            for entrant in entrants_of(session, row):
                if line := lines.get(entrant.label):
                    entrant.elo, entrant.low, entrant.high = line.elo, line.low, line.high

    # Games

    @finishing_first()  # also while the session is freed: a weakref callback would drop Ctrl-C
    def add_games(self, tournament: Tournament, games: Sequence[Played]) -> None:
        with self.database.writing() as session:
            owner = row_of(session, tournament).id
            rows = [{"tournament": owner, **game_fields(game)} for game in games]
            session.connection().execute(insert(GAMES), rows)

    @finishing_first()
    def slots_played(self, tournament: Tournament, rounds: range) -> set[tuple[int, int]]:
        query = sqlalchemy.select(GAMES.c.round, GAMES.c.slot)
        query = query.where(GAMES.c.round.between(rounds[0], rounds[-1]))
        return {(number, slot) for number, slot in self._in_schedule_order(tournament, query)}

    def games(self, tournament: Tournament) -> Iterator[tuple[int, Played]]:
        """Each game with its id, in schedule order."""
        columns = GAMES.c["id", "round", "slot", "moves", "notes", "outputs"]
        for row in self._in_schedule_order(tournament, sqlalchemy.select(*columns, *OUTCOME)):
            notes, outputs = ({int(key): text for key, text in each.items()} for each in row[4:6])
            yield row.id, Played(row.round, row.slot, Outcome(*row[6:]), row.moves, notes, outputs)

    def count_games(self, tournament: Tournament) -> int:
        with self.database.reading() as session:
            return session.exec(
                select(func.count()).where(GAMES.c.tournament == tournament.id)
            ).one()

    def stages(self, tournament: Tournament) -> list[Stage]:
        """Of a Swiss or a knockout, up to the first that is unfinished."""
        points: dict[tuple[int, int], tuple[float, int]] = {}
        query = sqlalchemy.select(*GAMES.c["round", "seats", "scores"])
        for number, seats, scores in self._in_schedule_order(tournament, query):
            for bot, score in zip(seats, scores, strict=True):
                total, games = points.get((number // tournament.deals, bot), (0.0, 0))
                points[number // tournament.deals, bot] = total + score, games + 1
        size = len(tournament.entrants), tournament.stages, tournament.deals
        return draw(tournament.format, *size, points)

    def outcomes_since(self, tournament: Tournament, last: int) -> Iterator[tuple[int, Outcome]]:
        """With their ids, in the order that they were stored."""
        query = (
            sqlalchemy.select(GAMES.c.id, *OUTCOME).where(GAMES.c.id > last).order_by(GAMES.c.id)
        )
        with self.database.reading() as session:
            query = query.where(GAMES.c.tournament == row_of(session, tournament).id)
            yield from ((row[0], Outcome(*row[1:])) for row in stream(session, query))

    def notation(self, terms: Terms) -> list[str]:
        """The text of each move, by id."""
        with self.database.reading() as session:
            return session.get_one(PoolRow, terms.key).notation

    def tally(self, tournament: Tournament) -> Tally:
        tally = Tally.of(tournament)
        for row in self._in_schedule_order(tournament, sqlalchemy.select(*OUTCOME)):
            tally.add(Outcome(*row))
        return tally

    def _in_schedule_order(self, tournament: Tournament, query: Any) -> Iterator[Any]:
        with self.database.reading() as session:
            query = query.where(GAMES.c.tournament == row_of(session, tournament).id)
            yield from stream(session, query.order_by(GAMES.c.round, GAMES.c.slot))

    def outputs_of(self, identities: Sequence[str], most: int) -> list[tuple[int, str]]:
        """What these bots printed in their latest games, with each game's id."""
        with self.database.reading() as session:
            mine = select(EntrantRow).where(col(EntrantRow.bot).in_(identities))
            places = {(each.tournament, each.place) for each in session.exec(mine)}
            query = sqlalchemy.select(*GAMES.c["id", "tournament", "seats", "outputs"])
            query = query.where(GAMES.c.tournament.in_({owner for owner, _ in places}))
            found = (
                (number, text)
                for number, owner, seats, outputs in stream(
                    session, query.order_by(GAMES.c.id.desc())
                )
                for seat, text in outputs.items()
                if (owner, seats[int(seat)]) in places
            )
            return list(islice(found, most))

    def entries_of(self, label: str, identities: Sequence[str]) -> list[Appearance]:
        """Of these bots or, with none, of all that went by the label. Oldest first."""
        which = (
            col(EntrantRow.bot).in_(identities) if identities else col(EntrantRow.label) == label
        )
        query = select(EntrantRow, TournamentRow).join(TournamentRow).where(IS_TOURNAMENT, which)
        with self.database.reading() as session:
            rows = session.exec(query.order_by(col(TournamentRow.id)))
            return [Appearance(e.bot, t.name, t.pool, t.created, e.elo) for e, t in rows]


def row_of(session: Session, tournament: Tournament) -> TournamentRow:
    row = session.get(TournamentRow, tournament.id)
    if row is None:
        raise ArenaError(f"The tournament {quote(tournament.name)} has been deleted.")
    return row


def names_in(session: Session) -> list[str]:
    return list(session.exec(select(TournamentRow.name).where(IS_TOURNAMENT)))


def find(session: Session, name: str) -> TournamentRow:
    query = select(TournamentRow).where(IS_TOURNAMENT, TournamentRow.name == printable(name))
    row = session.exec(query).first()
    if row is None:
        raise unknown("tournament", name, names_in(session))
    return row
