"""Prunes what old versions noted, said and printed on a ladder. Nothing else of a game changes."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, bindparam, cast, func, select
from sqlmodel import Session

from engine.catalog import build_game
from engine.errors import ArenaError
from engine.game import Game
from engine.move import Move
from tournaments.record import move_ids
from tournaments.schedule.entrants import key_of
from tournaments.store.backends import COMPACT
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.pool_rows import notation_of, terms_of
from tournaments.store.schema import Row
from tournaments.store.schema.base import LADDER
from tournaments.store.upkeep.sizes import Amount

GAMES, TOURNAMENTS, ENTRANTS, PRINTOUTS, CONTESTANTS, SUBMISSIONS, CONTEST = (
    Row.metadata.tables[name]
    for name in ("game", "tournament", "entrant", "printout", "contestant", "submission", "contest")
)
GAMES_A_BATCH = 500
BYTES_A_BATCH = 2 << 20
# With its id, SQLite stores the row afresh, and so joins pages that have become nearly empty.
REWRITE = GAMES.update().where(GAMES.c.id == bindparam("number")).values(id=GAMES.c.id)
UNINDEX = PRINTOUTS.delete().where(
    *(PRINTOUTS.c[name] == bindparam(f"its_{name}") for name in ("tournament", "place", "game"))
)


class KeptVersions(NamedTuple):
    latest: dict[str, int]
    """By contestant. A later one has been withdrawn, which can be undone."""
    chosen: set[tuple[str, int]]
    """Those chosen for the final, and those that play it."""

    def has(self, entry: str) -> bool:
        owner, number = version_in(entry)
        return number >= self.latest.get(owner, 0) or (owner, number) in self.chosen


class Cut(NamedTuple):
    """One game, with what is left of its notes, messages and output."""

    game: int
    ladder: int
    notes: dict[str, Any]
    outputs: dict[str, Any]
    messages: list[Any] | None
    silenced: list[int]
    """The places whose output goes."""
    size: int


class Batch(NamedTuple):
    cuts: list[Cut]
    last: int
    """The id of the last game that was looked at."""

    @property
    def amount(self) -> Amount:
        return Amount(len(self.cuts), sum(cut.size for cut in self.cuts))


class OldNotes:
    """For one pass through the games."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._replayers: dict[int, Replayer | None] = {}
        self._read_versions()

    def measure(self) -> Amount:
        amount = Amount()
        last = 0
        while batch := self._batch_after(last):
            amount = amount.plus(batch.amount)
            last = batch.last
        return amount

    def prune(self) -> Iterator[Amount]:
        """Yield what has gone, after each short transaction."""
        last = 0
        while batch := self._batch_after(last):
            if not batch.cuts:
                last = batch.last
            elif self._store(batch):
                last = batch.last
                yield batch.amount
            else:
                self._read_versions()

    def _read_versions(self) -> None:
        with self.database.reading() as session:
            self._kept = kept_versions(session.connection())
            is_old = places_by_age(session.connection(), self._kept)
            self._old = {place for place in is_old if is_old[place]}
            self._in_use = is_old.keys() - self._old
            self._end = session.connection().scalar(select(func.max(GAMES.c.id))) or 0

    def _batch_after(self, last: int) -> Batch | None:
        if last >= self._end or not self._old:
            return None
        size_of = self.database.backend.size_of
        notes, outputs, messages = GAMES.c["notes", "outputs", "messages"]
        query = select(
            *GAMES.c["id", "tournament", "seats", "deal", "moves"],
            (size_of(notes) + size_of(outputs)).label("size"),
            func.coalesce(size_of(messages), 0).label("size_of_talk"),
            *(cast(column, Text).label(column.name) for column in (notes, outputs, messages)),
        )
        query = query.where(has_content(notes) | has_content(outputs) | messages.is_not(None))
        query = query.order_by(GAMES.c.id)
        end = min(self._end, last + GAMES_A_BATCH)
        query = query.where(GAMES.c.id > last, GAMES.c.id <= end).execution_options(yield_per=50)
        cuts = []
        read = 0
        with self.database.reading() as session, session.connection().execute(query) as games:
            for game in games:
                if cut := self._cut(session, game):
                    cuts.append(cut)
                    read += len(game.notes) + len(game.outputs) + len(game.messages or "")
                if read > BYTES_A_BATCH:
                    return Batch(cuts, game.id)
        return Batch(cuts, end)

    def _cut(self, session: Session, game: Any) -> Cut | None:
        ladder = game.tournament
        old = {seat for seat, place in enumerate(game.seats) if (ladder, place) in self._old}
        if not old:
            return None
        notes = json.loads(game.notes)
        outputs = json.loads(game.outputs)
        left: dict[str, Any] = {}
        if notes and len(old) < len(game.seats):
            replayer = self._replayer(session, ladder)
            left = replayer.without(old, notes, game.deal, game.moves) if replayer else notes
        printed = {seat: output for seat, output in outputs.items() if int(seat) not in old}
        # A kept version is debugged with all that it heard, whoever said it.
        is_heard = any((ladder, place) in self._in_use for place in game.seats)
        said = json.loads(game.messages) if game.messages and is_heard else None
        talk_freed = 0 if is_heard else game.size_of_talk
        if len(left) + len(printed) == len(notes) + len(outputs) and not talk_freed:
            return None
        share = len(COMPACT(left) + COMPACT(printed)) / (len(game.notes) + len(game.outputs))
        silenced = [game.seats[int(seat)] for seat in outputs if seat not in printed]
        freed = round(game.size * (1 - share)) + talk_freed
        return Cut(game.id, ladder, left, printed, said, silenced, freed)

    def _replayer(self, session: Session, ladder: int) -> "Replayer | None":
        """Return None if its rules are no longer installed."""
        if ladder not in self._replayers:
            query = select(TOURNAMENTS.c.pool).where(TOURNAMENTS.c.id == ladder)
            pool = session.connection().execute(query).scalar_one()
            try:
                rules = build_game(terms_of(session, pool).setup)
                self._replayers[ladder] = Replayer(rules, notation_of(session, pool))
            except ArenaError:
                self._replayers[ladder] = None
        return self._replayers[ladder]

    @uninterrupted
    def _store(self, batch: Batch) -> bool:
        """Return False, and store nothing, if other versions are to be kept by now."""
        rows = [
            {
                "number": cut.game,
                "notes": cut.notes,
                "outputs": cut.outputs,
                "messages": cut.messages,
            }
            for cut in batch.cuts
        ]
        printouts = [
            {"its_tournament": cut.ladder, "its_place": place, "its_game": cut.game}
            for cut in batch.cuts
            for place in cut.silenced
        ]
        with self.database.writing_rows(syncs=False) as connection:
            if kept_versions(connection) != self._kept:
                return False
            connection.execute(REWRITE, rows)
            if printouts:
                connection.execute(UNINDEX, printouts)
        return True


class Replayer:
    """A note is stored under its move, and only the rules can say whose move that was."""

    def __init__(self, rules: Game, notation: list[str]) -> None:
        self._rules = rules
        self._notation = notation
        self._moves: dict[int, Move] = {}

    def without(
        self, seats: set[int], notes: Mapping[str, Any], deal: int, moves: bytes
    ) -> dict[str, Any]:
        """Return the notes less these seats'; or all of them, if the game cannot be replayed."""
        left = dict(notes)
        state = self._rules.deal(deal)
        try:
            for place, move in enumerate(move_ids(moves)):
                if state.to_move in seats:
                    left.pop(str(place), None)
                if move not in self._moves:
                    self._moves[move] = self._rules.parse_move(self._notation[move])
                state.play(self._moves[move])
        except ArenaError:
            return dict(notes)
        return left


def has_content(column: ColumnElement[Any]) -> ColumnElement[bool]:
    return cast(column, Text) != "{}"


def version_in(entry: str) -> tuple[str, int]:
    name, _, number = entry.rpartition("@")
    return key_of(name), int(number)


def kept_versions(connection: Connection) -> KeptVersions:
    latest = select(SUBMISSIONS.c.contestant, func.max(SUBMISSIONS.c.version))
    latest = latest.where(SUBMISSIONS.c.version.is_not(None), SUBMISSIONS.c.withdrawn.is_(None))
    chosen = select(*CONTESTANTS.c["key", "chosen"]).where(CONTESTANTS.c.chosen.is_not(None))
    final = (connection.scalar(select(CONTEST.c.settings)) or {}).get("final")
    finalists = select(ENTRANTS.c.entry).join(TOURNAMENTS)
    finalists = finalists.where(TOURNAMENTS.c.name == final, ENTRANTS.c.entry.is_not(None))
    latest = latest.group_by(SUBMISSIONS.c.contestant)
    return KeptVersions(
        latest=dict(connection.execute(latest).all()),
        chosen={(owner, number) for owner, number in connection.execute(chosen)}
        | {version_in(entry) for entry in connection.scalars(finalists)},
    )


def places_by_age(connection: Connection, kept: KeptVersions) -> dict[tuple[int, int], bool]:
    """Return whether each version on a ladder is old, by the ladder's id and its place.

    A version that differs from a kept one only in its comments has that one's games, and is kept.
    """
    code = func.coalesce(ENTRANTS.c.code_key, ENTRANTS.c.bot).label("code")
    query = select(*ENTRANTS.c["tournament", "place", "entry"], code).join(TOURNAMENTS)
    query = query.where(TOURNAMENTS.c.kind == LADDER, ENTRANTS.c.entry.is_not(None))
    entrants = connection.execute(query).all()
    in_use = {(version_in(each.entry)[0], each.code) for each in entrants if kept.has(each.entry)}
    return {
        (each.tournament, each.place): (version_in(each.entry)[0], each.code) not in in_use
        for each in entrants
    }
