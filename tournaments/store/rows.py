"""Turns tournaments and games into rows, and back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy
from sqlmodel import Session, col, select

from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from engine.errors import Conflict, quote
from tournaments.document import our_version
from tournaments.record import GameSummary, PackedGame
from tournaments.schedule.goal import Goal
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.store.bot_rows import BARE_BOT, BOTS, add_bots, as_spelt, blueprint_in, own_spec
from tournaments.store.outputs import outputs_column
from tournaments.store.pool_rows import add_pool, terms_of
from tournaments.store.schema import Row
from tournaments.store.schema.base import LADDER, RATED, TOURNAMENT
from tournaments.store.schema.people import ContestantRow, SubmissionRow
from tournaments.store.schema.tournaments import (
    EntrantRow,
    TournamentRow,
)

# Games go through SQLAlchemy's core, which stores them some 25 times faster than model objects.
GAMES = Row.metadata.tables["game"]
ENTRANTS = Row.metadata.tables["entrant"]
SUMMARY = [GAMES.c[name] for name in GameSummary._fields]
IS_TOURNAMENT = col(TournamentRow.kind) == TOURNAMENT
IS_RATED = col(TournamentRow.kind).in_((TOURNAMENT, LADDER)) | (
    (col(TournamentRow.kind) == RATED) & col(TournamentRow.is_closed)
)


def stream(session: Session, query: Any) -> Iterator[Any]:
    yield from session.connection().execute(query.execution_options(yield_per=1000))


def add_entrants(session: Session, owner: int, bots: Sequence[Blueprint], first: int = 0) -> None:
    add_bots(session, bots)
    session.add_all(
        EntrantRow(
            tournament=owner,
            place=place,
            bot=bot.identity,
            label=bot.label,
            entry=bot.entry,
            spec=own_spec(session, bot),
        )
        for place, bot in enumerate(bots, first)
    )


def add_tournament(session: Session, tournament: Tournament) -> TournamentRow:
    add_pool(session, tournament.terms)
    row = TournamentRow(
        name=tournament.name,
        pool=tournament.terms.key,
        seed=tournament.seed,
        **schedule_fields(tournament),
        created=datetime.now(UTC),
        sandbox=tournament.sandbox.limits() if tournament.sandbox else None,
        format=tournament.format,
        stages=tournament.stages,
        sprt=asdict(tournament.sprt) if tournament.sprt else None,
        shares_deals=tournament.shares_deals,
        adjusts_luck=tournament.adjusts_luck,
        is_anchored=tournament.is_anchored,
        partners=partners_column(session, tournament),
        played_with=[our_version()],
    )
    session.add(row)
    session.flush()
    assert row.id is not None
    add_entrants(session, row.id, tournament.entrants)
    return row


def partners_column(session: Session, tournament: Tournament) -> list[Any]:
    return [[bot.label, own_spec(session, bot), bot.entry] for bot in tournament.terms.partners]


def schedule_fields(tournament: Tournament) -> dict[str, Any]:
    return {
        "deals": tournament.deals,
        "goal": asdict(tournament.goal) if tournament.goal else None,
        "quotas": [[*pair, deals] for pair, deals in tournament.quotas.items()],
        "founders": tournament.founders,
    }


def game_fields(game: PackedGame) -> dict[str, Any]:
    fields = game._asdict()
    fields.update(fields.pop("summary")._asdict())
    del fields["output_marks"]
    fields["outputs"] = outputs_column(game)
    return fields


def entrants_of(session: Session, row: TournamentRow) -> Sequence[EntrantRow]:
    query = select(EntrantRow).where(EntrantRow.tournament == row.id)
    return session.exec(query.order_by(col(EntrantRow.place))).all()


def tournament_of(
    session: Session, row: TournamentRow, places: Collection[int] | None = None
) -> Tournament:
    """With `places`, it is an excerpt: only those entrants, in order, numbered afresh from 0."""
    own = ENTRANTS.c["place", "label", "entry", "is_excluded", "spec"]
    query = sqlalchemy.select(*own, *BARE_BOT)
    query = query.join_from(ENTRANTS, BOTS).where(ENTRANTS.c.tournament == row.id)
    if places is not None:
        query = query.where(ENTRANTS.c.place.in_(places))
    entrants = session.connection().execute(query.order_by(ENTRANTS.c.place)).all()
    bots = tuple(as_spelt(blueprint_in(e, e.label, e.entry), e.spec) for e in entrants)
    excluded = excluded_places(session, entrants)
    quotas = row.quotas if places is None else None
    return Tournament(
        name=row.name,
        terms=own_terms(session, row),
        entrants=bots,
        seed=row.seed,
        deals=row.deals,
        sandbox=None if row.sandbox is None else Sandbox(**row.sandbox),
        is_closed=row.is_closed,
        id=row.id,
        format=row.format,
        stages=row.stages,
        sprt=Sprt(**row.sprt) if row.sprt else None,
        excluded=frozenset(n for n, each in enumerate(entrants) if each.place in excluded),
        shares_deals=bool(row.shares_deals),
        adjusts_luck=bool(row.adjusts_luck),
        is_anchored=bool(row.is_anchored),
        goal=Goal(**row.goal) if row.goal else None,
        quotas={(first, second): deals for first, second, deals in quotas or ()},
        founders=row.founders if places is None else None,
    )


def own_terms(session: Session, row: TournamentRow) -> Terms:
    """Return its pool's terms, with the partners as this tournament spelt them."""
    terms = terms_of(session, row.pool)
    if not row.partners:
        return terms
    partners = [
        replace(as_spelt(bot, spec), label=label, entry=entry)
        for bot, (label, spec, entry) in zip(terms.partners, row.partners, strict=True)
    ]
    return replace(terms, partners=tuple(partners))


def withdrawn_entries(session: Session) -> set[str]:
    """Return the versions that count for nobody, each as `ada@2`."""
    query = select(ContestantRow.name, SubmissionRow.version).join(SubmissionRow)
    rows = session.exec(query.where(col(SubmissionRow.withdrawn).is_not(None)))
    return {f"{name}@{version}" for name, version in rows}


def excluded_places(
    session: Session, entrants: Sequence[EntrantRow | sqlalchemy.Row[Any]]
) -> frozenset[int]:
    """Return the places of those whose games count for nothing: excluded, or withdrawn."""
    withdrawn = withdrawn_entries(session) if any(each.entry for each in entrants) else set()
    return frozenset(each.place for each in entrants if each.is_excluded or each.entry in withdrawn)


def row_of(session: Session, tournament: Tournament) -> TournamentRow:
    row = session.get(TournamentRow, tournament.id)
    if row is None:
        raise Conflict(f"The tournament {quote(tournament.name)} has been deleted.")
    return row
