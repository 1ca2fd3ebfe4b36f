"""Each entrant's games, found by the index that game_index.py keeps."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import sqlalchemy
from sqlmodel import col, func, select

from engine.words import printable
from tournaments.record import GameSummary
from tournaments.schedule.tournament import Tournament
from tournaments.store.contest.game_index import MEETINGS, PLAYED, SUMS, others_key, places_in
from tournaments.store.database import Database
from tournaments.store.games import StoredGame, stored
from tournaments.store.rows import ENTRANTS, GAMES, IS_TOURNAMENT, SUMMARY, tournament_of
from tournaments.store.schema.tournaments import GameRow, TournamentRow

GAMES_A_BATCH = 200


class Entrant(NamedTuple):
    place: int
    label: str
    entry: str | None


class Meeting(NamedTuple):
    """An entrant's games with the same others, added up. A forfeit is not among those `lost`.

    Where three or more rivals play, there is one for each rival, whose `score` is that of the two
    alone, and one with no `others` for all the games.
    """

    place: int
    others: Sequence[int]
    won: int
    drawn: int
    lost: int
    forfeited: int
    score: float

    @property
    def games(self) -> int:
        return self.won + self.drawn + self.lost + self.forfeited


class Played(NamedTuple):
    id: int
    place: int
    game: GameSummary


class History:
    def __init__(self, database: Database) -> None:
        self.database = database

    def without_entrants(self, name: str) -> Tournament | None:
        """Return the tournament of this name, if there is one, for its terms and its state."""
        query = select(TournamentRow).where(IS_TOURNAMENT, TournamentRow.name == printable(name))
        with self.database.reading() as session:
            row = session.exec(query).first()
            return tournament_of(session, row, places=()) if row else None

    def closed_contests(self) -> dict[str, int]:
        """Return the ids of the closed tournaments that had entries, by name, oldest first."""
        has_entries = sqlalchemy.exists().where(
            ENTRANTS.c.tournament == TournamentRow.id, ENTRANTS.c.entry.is_not(None)
        )
        query = sqlalchemy.select(col(TournamentRow.name), col(TournamentRow.id))
        query = query.where(IS_TOURNAMENT, col(TournamentRow.is_closed), has_entries)
        with self.database.reading() as session:
            rows = session.connection().execute(query.order_by(col(TournamentRow.id)))
            return {row.name: row.id for row in rows}

    def entrants_at(self, tournament: int, places: Collection[int]) -> list[Entrant]:
        return self._entrants(tournament, ENTRANTS.c.place.in_(places))

    def entrants_for(self, tournament: int, entries: Collection[str]) -> list[Entrant]:
        """Return those of these versions, such as `ada@2`, that are in a tournament."""
        return self._entrants(tournament, ENTRANTS.c.entry.in_(entries))

    def rated_with(self, tournament: int, entry: str) -> list[Entrant]:
        """Return a version, and any of its owner's that differ only in comments or spacing."""
        same = ENTRANTS.alias()
        key = sqlalchemy.select(same.c.code_key).filter_by(tournament=tournament, entry=entry)
        is_alike = ENTRANTS.c.code_key == key.limit(1).scalar_subquery()
        return self._entrants(tournament, is_alike) or self.entrants_for(tournament, [entry])

    def _entrants(self, tournament: int, which: sqlalchemy.ColumnElement[bool]) -> list[Entrant]:
        query = sqlalchemy.select(*ENTRANTS.c["place", "label", "entry"])
        query = query.where(ENTRANTS.c.tournament == tournament, which)
        with self.database.reading() as session:
            return list(map(Entrant._make, session.connection().execute(query)))

    def meetings(self, tournament: int, places: Collection[int]) -> list[Meeting]:
        query = sqlalchemy.select(*MEETINGS.c["place", "others", *SUMS])
        query = query.where(MEETINGS.c.tournament == tournament, MEETINGS.c.place.in_(places))
        with self.database.reading() as session:
            rows = session.connection().execute(query)
            return [Meeting(place, places_in(others), *sums) for place, others, *sums in rows]

    def games_of(
        self,
        tournament: int,
        places: Collection[int],
        most: int | None = None,
        before: int | None = None,
        outcomes: Collection[str] | None = None,
        others: Collection[Sequence[int]] | None = None,
    ) -> list[Played]:
        """Return these entrants' games in a contest, latest first.

        `before` is a game's id, and each of `others` is as a `Meeting` has them.
        """
        page = sqlalchemy.select(PLAYED.c.game, PLAYED.c.place)
        page = page.where(PLAYED.c.tournament == tournament, PLAYED.c.place.in_(places))
        if before is not None:
            page = page.where(PLAYED.c.game < before)
        if outcomes is not None:
            page = page.where(PLAYED.c.outcome.in_(outcomes))
        if others is not None:
            page = page.where(PLAYED.c.others.in_(set(map(others_key, others))))
        chosen = page.order_by(PLAYED.c.game.desc()).limit(most).subquery()
        query = sqlalchemy.select(chosen, *SUMMARY).join(GAMES, GAMES.c.id == chosen.c.game)
        with self.database.reading() as session:
            rows = session.connection().execute(query.order_by(chosen.c.game.desc()))
            return [Played(number, place, GameSummary(*game)) for number, place, *game in rows]

    def games_at(
        self,
        tournament: int,
        places: Collection[int],
        fits: Callable[[list[int]], bool],
        most: int,
        before: int | None = None,
        outcomes: Collection[str] | None = None,
    ) -> list[Played]:
        """As `games_of`, for tables of three or more rivals. `fits` is given the others' places."""
        found: list[Played] = []
        while len(found) < most:
            batch = self.games_of(tournament, places, GAMES_A_BATCH, before, outcomes)
            for each in batch:
                if fits([place for place in each.game.seats if place != each.place]):
                    found.append(each)
            if len(batch) < GAMES_A_BATCH:
                break
            before = batch[-1].id
        return found[:most]

    def latest_game(self, tournament: int) -> int | None:
        """Return the id of the game of a contest that was stored last."""
        latest = sqlalchemy.select(func.max(PLAYED.c.game)).where(
            PLAYED.c.tournament == ENTRANTS.c.tournament, PLAYED.c.place == ENTRANTS.c.place
        )
        query = select(func.max(latest.scalar_subquery()))
        with self.database.reading() as session:
            found: int | None = session.exec(query.where(ENTRANTS.c.tournament == tournament)).one()
        return found

    def tournament_of(self, game: int) -> int | None:
        with self.database.reading() as session:
            return session.exec(select(GameRow.tournament).where(GameRow.id == game)).first()

    def game(self, number: int, tournaments: Collection[int]) -> StoredGame | None:
        """Return a game, if it is in one of these. Its `tournament` lacks most other entrants."""
        with self.database.reading() as session:
            game = session.get(GameRow, number)
            if game is None or game.tournament not in tournaments:
                return None
            return stored(session, game, is_whole=False)
