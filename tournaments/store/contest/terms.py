"""A contest's terms, stored once. Its conditions are those of the tournament that is its ladder."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlmodel import Session, select

from bots.isolation.sandbox import Sandbox
from engine.errors import LastingConflict, NotFound
from tournaments.schedule.contest import Conditions, ContestTerms, Settings
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.tournament import Tournament
from tournaments.store.bot_rows import with_files
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.rows import add_tournament, tournament_of
from tournaments.store.schema.base import LADDER
from tournaments.store.schema.contest import ContestRow
from tournaments.store.schema.tournaments import EntrantRow, TournamentRow


class StoredTerms:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._conditions: dict[int, Conditions] = {}  # by ladder; only their libraries change

    def find(self) -> ContestTerms | None:
        with self.database.reading() as session:
            row = session.exec(select(ContestRow)).first()
            return self._terms(session, row) if row else None

    def read(self) -> ContestTerms:
        with self.database.reading() as session:
            return self._terms(session, contest_row(session))

    @uninterrupted
    def create(self, conditions: Conditions, settings: Settings) -> None:
        with self.database.writing() as session:
            if session.exec(select(ContestRow)).first():
                error = LastingConflict("This database has a contest already.")
                raise error.with_command_advice("Change it with: arena contest set")
            ladder = add_ladder(session, conditions, settings)
            session.add(ContestRow(ladder=ladder, settings=asdict(settings)))

    @uninterrupted
    def change(self, settings: Mapping[str, Any], conditions: Conditions | None = None) -> None:
        """Change some settings. With other conditions, start a new ladder."""
        with self.database.writing() as session:
            row = contest_row(session)
            changed = replace(Settings(**row.settings), **settings)
            row.settings = asdict(changed)
            if conditions:
                row.ladder = add_ladder(session, conditions, changed)
            elif settings.keys() & {"packages", "imports"}:  # for whoever debugs one of its games
                ladder = session.get_one(TournamentRow, row.ladder)
                assert ladder.sandbox is not None
                ladder.sandbox = changed.with_libraries(Sandbox(**ladder.sandbox)).limits()

    def _terms(self, session: Session, row: ContestRow) -> ContestTerms:
        if row.ladder not in self._conditions:
            places = select(EntrantRow.place).filter_by(tournament=row.ladder, entry=None)
            stored = session.get_one(TournamentRow, row.ladder)
            ladder = tournament_of(session, stored, session.exec(places).all())
            assert ladder.sandbox is not None
            partners = tuple(with_files(session, bot) for bot in ladder.terms.partners)
            house = tuple(with_files(session, bot) for bot in ladder.entrants)
            terms = replace(ladder.terms, partners=partners)
            self._conditions[row.ladder] = Conditions(terms, ladder.sandbox, house)
        settings = Settings(**row.settings)
        conditions = self._conditions[row.ladder]
        sandbox = settings.with_libraries(conditions.sandbox)
        return ContestTerms(settings, replace(conditions, sandbox=sandbox), row.ladder)


def contest_row(session: Session) -> ContestRow:
    row = session.exec(select(ContestRow)).first()
    if row is None:
        error = NotFound("There is no contest here.")
        raise error.with_command_advice("Start one with: arena contest init")
    return row


def add_ladder(session: Session, conditions: Conditions, settings: Settings) -> int:
    name = secrets.token_hex(16)
    terms = conditions.terms
    bots = conditions.house_bots
    ladder = Tournament(
        name, terms, bots, secret_seed(), 1, settings.with_libraries(conditions.sandbox)
    )
    row = add_tournament(session, ladder)
    row.kind = LADDER
    assert row.id is not None
    return row.id
