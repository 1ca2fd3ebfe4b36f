"""Stores and fetches tournaments."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain, count

import sqlalchemy
from sqlalchemy import delete, func
from sqlmodel import Session, col, select

from bots.loading.blueprint import Blueprint
from bots.loading.objects import OBJECT, revived
from engine.errors import Conflict, LastingConflict, quote, unknown
from engine.words import printable
from tournaments.document import our_version
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament, check_open
from tournaments.store.backends import CLAIM_SECONDS
from tournaments.store.bot_rows import (
    BARE_BOT,
    BOTS,
    as_spelt,
    blueprint_in,
    bots_like,
    own_spec,
    with_files,
)
from tournaments.store.calls import run_of
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.rows import (
    ENTRANTS,
    GAMES,
    IS_RATED,
    IS_TOURNAMENT,
    add_entrants,
    add_tournament,
    entrants_of,
    partners_column,
    row_of,
    schedule_fields,
    tournament_of,
)
from tournaments.store.schema.calls import ReuseRow
from tournaments.store.schema.people import SubmissionRow
from tournaments.store.schema.sums import BoardRow, StandingRow
from tournaments.store.schema.tournaments import (
    AmendmentRow,
    BotRow,
    EntrantRow,
    GameRow,
    PartnerRow,
    PoolRow,
    TournamentRow,
)

Rating = tuple[float | None, float | None, float | None]  # an Elo, and the ends of its interval


@dataclass(frozen=True)
class Listing:
    tournament: Tournament
    created: datetime
    games: int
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


class Tournaments:
    def __init__(self, database: Database) -> None:
        self.database = database

    @uninterrupted
    def create(self, tournament: Tournament) -> Tournament:
        """Store a new tournament with its deck and its bots' files, naming it if need be."""
        terms = tournament.terms
        with self.database.writing() as session:
            taken = set(session.exec(select(TournamentRow.name)))
            if tournament.name in taken:
                raise LastingConflict(
                    f"There is already a tournament called {quote(tournament.name)}. "
                    "Choose another name, or resume, extend or delete that one."
                )
            stem = terms.setup.name.replace(":", "-")  # which Windows allows in no file's name
            names = (f"{stem}-{number}" for number in count(1))
            name = tournament.name or next(each for each in names if each not in taken)
            named = replace(tournament, name=name)
            return replace(named, id=add_tournament(session, named).id)

    def named(self, name: str) -> Tournament:
        with self.database.reading() as session:
            return tournament_of(session, find(session, name))

    def names(self) -> list[str]:
        with self.database.reading() as session:
            return names_in(session)

    @contextmanager
    def claim(self, tournament: Tournament) -> Iterator[Tournament]:
        """Hold a tournament, so that no other thread or process can play or change it meanwhile.

        Gives the tournament as it is stored now, without its bots' files.
        """
        assert tournament.id is not None
        with self.database.claim(tournament.id, CLAIM_SECONDS) as is_held:
            if not is_held:
                raise Conflict(
                    f"{quote(tournament.name)} is already running. Stop that run, or follow it "
                    "with `arena tournament watch`."
                )
            yield self.refreshed(tournament)

    def refreshed(self, tournament: Tournament) -> Tournament:
        with self.database.reading() as session:
            return tournament_of(session, row_of(session, tournament))

    def with_files(self, tournament: Tournament) -> Tournament:
        """Return a stored tournament with its bots' files, which only playing needs."""
        with self.database.reading() as session:
            partners = tuple(playable(session, bot) for bot in tournament.terms.partners)
            entrants = tuple(playable(session, bot) for bot in tournament.entrants)
        terms = replace(tournament.terms, partners=partners)
        return replace(tournament, terms=terms, entrants=entrants)

    def bot_with_files(self, bot: Blueprint) -> Blueprint:
        with self.database.reading() as session:
            return with_files(session, bot)

    def bots_like(self, bot: Blueprint) -> list[Blueprint]:
        with self.database.reading() as session:
            return bots_like(session, bot)

    def is_running(self, tournament: Tournament) -> bool:
        assert tournament.id is not None
        return self.database.is_claimed(tournament.id)

    def listings(self) -> list[Listing]:
        """Return every tournament, oldest first."""
        with self.database.reading() as session:
            counts = select(GAMES.c.tournament, func.count()).group_by(GAMES.c.tournament)
            games: dict[int | None, int] = dict(session.exec(counts).all())
            listings = []
            query = select(TournamentRow).where(IS_TOURNAMENT).order_by(col(TournamentRow.id))
            for row in session.exec(query).all():
                each = tournament_of(session, row)
                ratings = {
                    entrant.label: None if entrant.place in each.excluded else entrant.elo
                    for entrant in entrants_of(session, row)
                }
                listings.append(Listing(each, row.created, games.get(row.id, 0), ratings))
            return listings

    @uninterrupted
    def enlarge(self, larger: Tournament) -> None:
        """Store a claimed tournament's further deals and entrants."""
        with self.database.writing() as session:
            row = row_of(session, larger)
            check_open(tournament_of(session, row))  # closing needs no claim
            row.sqlmodel_update(schedule_fields(larger))
            first = len(entrants_of(session, row))
            assert row.id is not None
            add_entrants(session, row.id, larger.entrants[first:], first)

    @uninterrupted
    def save_specs(self, tournament: Tournament) -> None:
        """Store the options of a claimed tournament's bots, which have kept their identities."""
        with self.database.writing() as session:
            row = row_of(session, tournament)
            row.partners = partners_column(session, tournament)
            for entrant, bot in zip(entrants_of(session, row), tournament.entrants, strict=True):
                entrant.spec = own_spec(session, bot)

    @uninterrupted
    def save_schedule(self, tournament: Tournament) -> None:
        """Store a claimed tournament's deals and its goal, as its run has changed them."""
        with self.database.writing(syncs=False) as session:
            row_of(session, tournament).sqlmodel_update(schedule_fields(tournament))

    @uninterrupted
    def note_release(self, tournament: Tournament) -> None:
        """Record that this release is about to play some of a claimed tournament's games."""
        with self.database.writing(syncs=False) as session:
            row = row_of(session, tournament)
            earlier = releases_of(row)
            if our_version() not in earlier:
                row.played_with = [*earlier, our_version()]

    def played_with(self, tournament: Tournament) -> list[str | None]:
        with self.database.reading() as session:
            return releases_of(row_of(session, tournament))

    def is_closed(self, tournament: Tournament) -> bool:
        with self.database.reading() as session:
            return row_of(session, tournament).is_closed

    @uninterrupted
    def close(self, tournament: Tournament) -> Tournament:
        with self.database.writing() as session:
            row = row_of(session, tournament)
            if not row.is_closed:
                row.is_closed = True
                row.closed = datetime.now(UTC)
        return replace(tournament, is_closed=True)

    @uninterrupted
    def delete(self, tournament: Tournament) -> int:
        """Delete a tournament and whatever only it used; return how many games it had."""
        from tournaments.store.pool_sums import changing_tournament  # which brings NumPy

        with self.claim(tournament), self.database.writing() as session:
            row = row_of(session, tournament)
            sql = session.connection()
            is_own = col(AmendmentRow.tournament) == row.id
            holders = session.exec(select(AmendmentRow.set_aside).where(is_own)).all()
            ids = [row.id, *filter(None, holders)]
            sql.execute(delete(AmendmentRow).where(is_own))
            with changing_tournament(session, row):  # a game that it shared now counts elsewhere
                games = sql.execute(delete(GameRow).where(GAMES.c.tournament.in_(ids))).rowcount
            sql.execute(delete(ReuseRow).where(col(ReuseRow.run) == run_of(row.id)))
            sql.execute(delete(StandingRow).where(col(StandingRow.tournament) == row.id))
            sql.execute(delete(BoardRow).where(col(BoardRow.tournament) == row.id))
            sql.execute(delete(EntrantRow).where(col(EntrantRow.tournament).in_(ids)))
            sql.execute(delete(TournamentRow).where(col(TournamentRow.id).in_(ids)))
            pools = select(TournamentRow.pool)
            sql.execute(delete(PartnerRow).where(col(PartnerRow.pool).not_in(pools)))
            sql.execute(delete(PoolRow).where(col(PoolRow.key).not_in(pools)))
            submitted = select(SubmissionRow.bot).where(col(SubmissionRow.bot).is_not(None))
            bots = select(EntrantRow.bot).union(select(PartnerRow.bot), submitted)
            # A model's bot stays, as its replies do: they fit only the seeds of its identity.
            is_unused = col(BotRow.identity).not_in(bots) & col(BotRow.model).is_(None)
            sql.execute(delete(BotRow).where(is_unused))
            return games

    @uninterrupted
    def save_ratings(
        self, tournament: Tournament, ratings: Mapping[str, Rating], first_move_elo: float
    ) -> None:
        """Keep each entrant's rating, by label, for listings."""
        with self.database.writing() as session:
            row = row_of(session, tournament)
            row.first_move_elo = first_move_elo
            for entrant in entrants_of(session, row):
                if entrant.is_excluded:
                    entrant.elo = entrant.low = entrant.high = None
                elif entrant.label in ratings:
                    entrant.elo, entrant.low, entrant.high = ratings[entrant.label]

    def latest_bots_in(self, terms: Terms) -> dict[object, Blueprint]:
        """Return a pool's bots by identity, each as it was last entered."""
        last = select(EntrantRow.bot, func.max(EntrantRow.tournament).label("tournament"))
        last = last.join(TournamentRow).where(IS_RATED, col(TournamentRow.pool) == terms.key)
        each = last.group_by(col(EntrantRow.bot)).subquery()
        is_last = (ENTRANTS.c.bot == each.c.bot) & (ENTRANTS.c.tournament == each.c.tournament)
        query = sqlalchemy.select(*ENTRANTS.c["label", "entry", "spec"], *BARE_BOT)
        query = query.join_from(ENTRANTS, BOTS).join(each, is_last)
        with self.database.reading() as session:
            rows = session.connection().execute(query).all()
        return {e.identity: as_spelt(blueprint_in(e, e.label, e.entry), e.spec) for e in rows}

    def releases_in(self, terms: Terms) -> list[str | None]:
        """Return the releases that played a pool's games. None is any that left no record."""
        text = sqlalchemy.cast(TournamentRow.played_with, sqlalchemy.Text)
        query = select(text).where(IS_RATED, col(TournamentRow.pool) == terms.key)
        query = query.group_by(text).order_by(func.min(TournamentRow.id))
        with self.database.reading() as session:
            lists = [json.loads(each or "null") or [None] for each in session.exec(query)]
        return list(dict.fromkeys(chain.from_iterable(lists)))

    def entries_of(self, label: str, identities: Sequence[str]) -> list[Appearance]:
        """Return where these bots played, oldest first. With none, any that had the label."""
        which = (
            col(EntrantRow.bot).in_(identities) if identities else col(EntrantRow.label) == label
        )
        query = select(EntrantRow, TournamentRow).join(TournamentRow).where(IS_TOURNAMENT, which)
        with self.database.reading() as session:
            rows = session.exec(query.order_by(col(TournamentRow.id)))
            return [Appearance(e.bot, t.name, t.pool, t.created, e.elo) for e, t in rows]


def playable(session: Session, bot: Blueprint) -> Blueprint:
    return revived(bot) if bot.kind == OBJECT else with_files(session, bot)


def releases_of(row: TournamentRow) -> list[str | None]:
    """Return the releases that played its games. None stands for any that left no record."""
    return row.played_with or [None]


def names_in(session: Session) -> list[str]:
    return list(session.exec(select(TournamentRow.name).where(IS_TOURNAMENT)))


def find(session: Session, name: str) -> TournamentRow:
    query = select(TournamentRow).where(IS_TOURNAMENT, TournamentRow.name == printable(name))
    row = session.exec(query).first()
    if row is None:
        raise unknown("tournament", name, names_in(session))
    return row
