"""Keeps each pool's sums in step with its games, in the transaction that changes them."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
import sqlalchemy
from sqlalchemy import delete, insert
from sqlmodel import Session, col, select

from tournaments.record import GameSummary, PackedGame
from tournaments.schedule.seating import SEATINGS, Seating
from tournaments.store.rows import GAMES, IS_RATED, SUMMARY, excluded_places, stream
from tournaments.store.schema import Row
from tournaments.store.schema.sums import PoolSumRow
from tournaments.store.schema.tournaments import PoolRow, TournamentRow
from tournaments.sums.deals import FLOATS, Deals, LineUp, Part, as_bytes
from tournaments.sums.pool import Sums
from tournaments.sums.repeats import marks_of
from tournaments.sums.scores import Score, scores_in
from tournaments.sums.totals import BotTotals

DEAL_SUMS = Row.metadata.tables["deal_sum"]
ENTRANTS = Row.metadata.tables["entrant"]
BOT_SUMS = Row.metadata.tables["bot_sum"]
SEEN = Row.metadata.tables["seen"]
GAMES_AT_ONCE = 1000
DEALS_AT_ONCE = 500
as_text = partial(sqlalchemy.cast, type_=sqlalchemy.Text)
# As text, since one call parses thousands of line-ups much sooner than one for each
STORED_DEALS = sqlalchemy.select(
    as_text(DEAL_SUMS.c.line_up),
    DEAL_SUMS.c.products,
    as_text(DEAL_SUMS.c.margins),
    DEAL_SUMS.c.repeats,
)
T = TypeVar("T")
KEYS_A_QUERY = 500


class RatedGame(NamedTuple):
    id: int
    bots: tuple[str | None, ...]
    """Each seat's identity, or None for a partner."""
    summary: GameSummary
    rated: tuple[str | None, ...]
    """As `bots`, with None for the excluded too. It is empty if the game does not count without
    them, or if another had the same deal, seats and moves."""


class Seated(NamedTuple):
    """One entrant of a tournament."""

    identity: str | None
    """None for a partner."""
    counts: bool


PARTNER = Seated(None, counts=True)


class Pairings(NamedTuple):
    """Some of a tournament's pairings, in deals that hundreds of others may share."""

    tournament: int
    slots: set[int]
    """Of all their deals' games."""
    places: set[frozenset[int]]

    @classmethod
    def of(cls, tournament: int, games: Collection[PackedGame]) -> "Pairings":
        slots: set[int] = set()
        for game in games:
            size = len(game.summary.seats)  # a deal has a game for each seat
            first = game.slot - game.slot % size
            slots.update(range(first, first + size))
        return cls(tournament, slots, {frozenset(game.summary.seats) for game in games})


class SumsKeeper:
    """A pool's sums, while a transaction changes them."""

    def __init__(self, session: Session, pool: str) -> None:
        self.session = session
        self.pool = pool
        self.row = session.get(PoolSumRow, pool) or PoolSumRow(
            pool=pool, stored=0, counted=0, measured=0
        )
        self.sums = Sums(SEATINGS[session.get_one(PoolRow, pool).seating])
        """Its deals are only the changes to the stored ones. Its totals, and what it has seen,
        are those that change."""
        self.sums.games = self.row.counted
        self._stored = self.row.stored
        self._entrants: dict[tuple[int, int], Seated] = {}
        self._forfeits_taken: set[tuple[str, int]] = set()  # each a bot, and its game's id

    def deals(
        self, seeds: Collection[int] | None, only: Pairings | None = None
    ) -> Iterator[list[RatedGame]]:
        """Yield the pool's games of these deals, or of all, a deal at a time."""
        self._entrants = {}
        query = self._of_pool(
            sqlalchemy.select(*GAMES.c["id", "tournament", "slot", "moves"], *SUMMARY)
        )
        query = query.order_by(GAMES.c.deal, GAMES.c.id)
        if only:
            is_anothers = GAMES.c.tournament != only.tournament
            query = query.where(is_anothers | GAMES.c.slot.in_(only.slots))
        queries = [query]
        if seeds is not None:
            queries = [query.where(GAMES.c.deal.in_(some)) for some in in_batches(sorted(seeds))]
        rows = chain.from_iterable(self._with_entrants(each) for each in queries)
        for _, same in groupby(rows, lambda row: row[4]):
            games: list[RatedGame] = []
            copies: dict[object, list[int]] = {}
            for number, tournament, slot, moves, *fields in same:
                summary = GameSummary(*fields)
                seated = [self._entrants.get((tournament, each), PARTNER) for each in summary.seats]
                bots = tuple([each.identity for each in seated])
                partners = tuple([min(place, 0) for place in summary.seats])
                # A table such as a, b, a, b turns onto itself, and each turn is a game of the deal.
                essence = bots, partners, moves, slot if self.sums.seating.has_tables else 0
                copies.setdefault(essence, []).append(len(games))
                games.append(RatedGame(number, bots, summary, self._rated(summary.seats, seated)))
            for places in copies.values():
                if len(places) > 1:
                    count_one_of(games, places)
            if self.sums.seating.is_head_to_head:
                yield from self._by_pairing(games, only)
            else:
                yield games

    def _rated(self, seats: Sequence[int], seated: Sequence[Seated]) -> tuple[str | None, ...]:
        excluded = {place for place, each in zip(seats, seated, strict=True) if not each.counts}
        if not self.sums.seating.counts_without(seats, excluded):
            return ()
        return tuple([each.identity if each.counts else None for each in seated])

    def _of_pool(self, query: Any) -> Any:
        # Not a join, by which SQLite would walk the tournament's games to find a few deals.
        owner = select(TournamentRow.id).where(col(TournamentRow.id) == GAMES.c.tournament)
        return query.where(owner.where(IS_RATED, TournamentRow.pool == self.pool).exists())

    def _with_entrants(self, query: Any) -> Iterator[Any]:
        """Yield a query's games, with their entrants and those bots' totals fetched beforehand."""
        games = stream(self.session, query)
        while rows := list(islice(games, GAMES_AT_ONCE)):
            wanted: dict[int, set[int]] = {}
            for row in rows:
                wanted.setdefault(row.tournament, set()).update(row.seats)
            for tournament, places in wanted.items():
                self._fetch_entrants(tournament, places)
            yield from rows

    def _fetch_entrants(self, tournament: int, places: Iterable[int]) -> None:
        new = [each for each in places if each >= 0 and (tournament, each) not in self._entrants]
        if not new:
            return
        query = sqlalchemy.select(*ENTRANTS.c["place", "bot", "entry", "is_excluded"])
        query = query.where(ENTRANTS.c.tournament == tournament, ENTRANTS.c.place.in_(new))
        rows = self.session.connection().execute(query).all()
        excluded = excluded_places(self.session, rows)
        for row in rows:
            self._entrants[tournament, row.place] = Seated(row.bot, row.place not in excluded)
        if self.row.stored and (bots := {row.bot for row in rows} - self.sums.totals.keys()):
            self.sums.totals.update(read_totals(self.session, self.pool, bots))

    def _by_pairing(self, games: list[RatedGame], only: Pairings | None) -> list[list[RatedGame]]:
        """A gauntlet's pairings share their deals, but each one's is an observation of its own."""
        found: dict[frozenset[str | None], list[RatedGame]] = {}
        for game in games:
            found.setdefault(frozenset(game.bots), []).append(game)
        if only is None:
            return list(found.values())
        self._fetch_entrants(only.tournament, set().union(*only.places))
        wanted = {
            frozenset(self._entrants[only.tournament, place].identity for place in places)
            for places in only.places
        }
        return [own for bots, own in found.items() if bots in wanted]

    def add(self, deals: Iterable[list[RatedGame]], times: int = 1) -> None:
        """Add deals. With `times` at -1, take them out, to be added again as they will be."""
        measured = stored = 0
        waiting = []
        for games in deals:
            scores = []
            for number, _, game, rated in games:
                measured += game.luck is not None
                stored += 1
                if rated:
                    own = self.sums.count(game, rated, [game.deal, number], times)
                    scores += own
                    if game.forfeits:
                        self._note_forfeits(own, number, times)
            waiting.append(scores)
            if len(waiting) == DEALS_AT_ONCE:
                self._add_scores(waiting, times)
                waiting = []
        self._add_scores(waiting, times)
        self.row.measured += times * measured
        self._stored += times * stored

    def _add_scores(self, deals: Sequence[Sequence[Score]], times: int) -> None:
        seen = self.sums.seen
        if self.row.stored:
            new = {mark for scores in deals for mark in marks_of(scores) if mark not in seen}
            query = sqlalchemy.select(SEEN.c.mark, SEEN.c.times).where(SEEN.c.pool == self.pool)
            for marks in in_batches(list(new)):
                rows = self.session.connection().execute(query.where(SEEN.c.mark.in_(marks)))
                seen.update({row.mark: row.times for row in rows})
        for scores in deals:
            self.sums.add_deal(scores, times)

    def _note_forfeits(self, scores: Iterable[Score], number: int, times: int) -> None:
        forfeits = {(each.bot, number) for each in scores if each.forfeit is not None}
        if times < 0:
            self._forfeits_taken |= forfeits
        else:
            self._forfeits_taken -= forfeits

    def save(self) -> None:
        self.row.stored = self._stored
        if not self.row.stored:
            forget(self.session, self.pool)
            return
        self.row.counted = self.sums.games
        self.session.add(self.row)
        self._mend_reasons()
        self._save_totals()
        self._save_deals()
        self._save_seen()

    def _mend_reasons(self) -> None:
        """Where a bot's first reasons came from a game that no longer counts, find the next."""
        totals = self.sums.totals
        bots = {
            bot
            for bot, number in self._forfeits_taken
            if any(place[-1] == number for place, _ in totals[bot].reasons.values())
        }
        for bot in bots:
            totals[bot].reasons = {}
        bots = {bot for bot in bots if totals[bot].forfeits}
        if not bots:
            return
        forfeited = sqlalchemy.select(GAMES.c.deal).where(as_text(GAMES.c.forfeits) != "[]")
        seeds = set(self.session.connection().scalars(self._of_pool(forfeited)))
        for number, _, game, rated in chain.from_iterable(self.deals(seeds)):
            for each in scores_in(game, rated, self.sums.seating) if rated else ():
                if each.bot in bots and each.forfeit is not None:
                    totals[each.bot].add_reason(each.forfeit, [game.deal, number])

    def _save_totals(self) -> None:
        connection = self.session.connection()
        for bots in in_batches(list(self.sums.totals)):
            these = (BOT_SUMS.c.pool == self.pool) & BOT_SUMS.c.bot.in_(bots)
            connection.execute(delete(BOT_SUMS).where(these))
        rows = [
            {"pool": self.pool, "bot": bot, "totals": vars(totals)}
            for bot, totals in self.sums.totals.items()
            if totals.games
        ]
        if rows:
            connection.execute(insert(BOT_SUMS), rows)

    def _save_deals(self) -> None:
        deals = self.sums.deals
        connection = self.session.connection()
        for keys in in_batches([key_of(line_up) for line_up, _ in deals.items()]):
            these = (DEAL_SUMS.c.pool == self.pool) & DEAL_SUMS.c.key.in_(keys)
            include(deals, connection.execute(STORED_DEALS.where(these)).all())
            connection.execute(delete(DEAL_SUMS).where(these))
        rows = [
            {
                "pool": self.pool,
                "key": key_of(line_up),
                "line_up": line_up,
                "products": as_bytes(products),
                "margins": deals.margins(line_up),
                "repeats": as_bytes(deals.repeats[line_up]) if line_up in deals.repeats else None,
            }
            for line_up, products in deals.items()
            if products[0, 0]
        ]
        if rows:
            connection.execute(insert(DEAL_SUMS), rows)

    def _save_seen(self) -> None:
        seen = self.sums.seen
        connection = self.session.connection()
        for marks in in_batches(list(seen)):
            connection.execute(delete(SEEN).where(SEEN.c.pool == self.pool, SEEN.c.mark.in_(marks)))
        rows = [{"pool": self.pool, "mark": mark, "times": n} for mark, n in seen.items() if n]
        if rows:
            connection.execute(insert(SEEN), rows)


def count_one_of(games: list[RatedGame], places: Sequence[int]) -> None:
    """Of the copies of a game at these places, keep the earliest that rates the most bots."""
    kept = max(places, key=lambda place: sum(map(bool, games[place].rated)))
    for place in places:
        if place != kept:
            games[place] = games[place]._replace(rated=())


@contextmanager
def changing(
    session: Session, pool: str, deals: Collection[int], only: Pairings | None = None
) -> Iterator[None]:
    """Wrap whatever adds, changes or deletes rated games of these deals, or stops them counting."""
    keeper = SumsKeeper(session, pool)
    keeper.add(keeper.deals(deals, only), -1)
    yield
    session.flush()
    keeper.add(keeper.deals(deals, only))
    keeper.save()


@contextmanager
def changing_tournament(session: Session, row: TournamentRow) -> Iterator[None]:
    """Wrap whatever changes which of a tournament's games count. The shorter count is made."""
    own = sqlalchemy.select(GAMES.c.deal).where(GAMES.c.tournament == row.id)
    games = session.connection().scalar(own.with_only_columns(sqlalchemy.func.count())) or 0
    sums = session.get(PoolSumRow, row.pool)
    if sums and 3 * games < sums.stored:
        with changing(session, row.pool, set(session.connection().scalars(own))):
            yield
    else:
        yield
        session.flush()
        recount(session, row.pool)


def forget(session: Session, pool: str) -> None:
    for table in (DEAL_SUMS, BOT_SUMS, SEEN):
        session.connection().execute(delete(table).where(table.c.pool == pool))
    if row := session.get(PoolSumRow, pool):
        session.delete(row)
    session.flush()


def recount(session: Session, pool: str) -> None:
    """Add a pool up again from its games."""
    forget(session, pool)
    keeper = SumsKeeper(session, pool)
    keeper.add(keeper.deals(None))
    keeper.save()
    session.flush()


def read_sums(session: Session, pool: str, seating: Seating) -> Sums:
    row = session.get(PoolSumRow, pool)
    sums = Sums(seating)
    sums.games = row.counted if row else 0
    sums.totals.update(read_totals(session, pool))
    query = STORED_DEALS.where(DEAL_SUMS.c.pool == pool).order_by(DEAL_SUMS.c.key)
    include(sums.deals, session.connection().execute(query).all())
    return sums


def read_totals(
    session: Session, pool: str, bots: Collection[str] | None = None
) -> dict[str, BotTotals]:
    query = sqlalchemy.select(BOT_SUMS.c.bot, BOT_SUMS.c.totals).where(BOT_SUMS.c.pool == pool)
    if bots is not None:
        query = query.where(BOT_SUMS.c.bot.in_(bots))
    return {bot: BotTotals.from_json(own) for bot, own in session.connection().execute(query)}


def include(deals: Deals, rows: Sequence[Any]) -> None:
    line_ups = json.loads(f"[{','.join(row[0] for row in rows)}]")
    deals.include(line_ups, [row[1] for row in rows])
    for line_up, (_, _, margins, repeats) in zip(line_ups, rows, strict=True):
        if margins != "[]":
            deals.include_margins(tuple(map(Part._make, line_up)), json.loads(margins))
        if repeats is not None:
            deals.include_repeats(tuple(map(Part._make, line_up)), np.frombuffer(repeats, FLOATS))


def in_batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(values), KEYS_A_QUERY):
        yield values[start : start + KEYS_A_QUERY]


def key_of(line_up: LineUp) -> str:
    return hashlib.sha256(json.dumps(line_up).encode()).hexdigest()[:32]
