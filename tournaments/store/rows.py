"""Turns bots, terms and tournaments into rows, and back."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy
from sqlmodel import Session, col, select

from bots.attachment import Attachment
from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from bots.time_control import TimeControl
from engine.catalog import build_game
from engine.deck import Deck
from engine.errors import Conflict, quote
from engine.game import Setup
from tournaments.record import GameSummary, PackedGame
from tournaments.schedule.goal import Goal
from tournaments.schedule.seating import SEATINGS
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.store.schema import (
    LADDER,
    RATED,
    TOURNAMENT,
    BotRow,
    ContestantRow,
    EntrantRow,
    PartnerRow,
    PoolRow,
    Row,
    SubmissionRow,
    TournamentRow,
)

# Games go through SQLAlchemy's core, which stores them some 25 times faster than model objects.
GAMES = Row.metadata.tables["game"]
BOTS = Row.metadata.tables["bot"]
SUMMARY = [GAMES.c[name] for name in GameSummary._fields]
IS_TOURNAMENT = col(TournamentRow.kind) == TOURNAMENT
IS_RATED = col(TournamentRow.kind).in_((TOURNAMENT, LADDER)) | (
    (col(TournamentRow.kind) == RATED) & col(TournamentRow.is_closed)
)


def stream(session: Session, query: Any) -> Iterator[Any]:
    yield from session.connection().execute(query.execution_options(yield_per=1000))


def add_bots(session: Session, bots: Sequence[Blueprint]) -> None:
    for bot in bots:
        if not session.exec(select(BotRow.kind).where(BotRow.identity == bot.identity)).first():
            assert bot.has_files
            row = BotRow(
                identity=bot.identity,
                kind=bot.kind,
                source=bot.source,
                version=bot.version,
                options=dict(bot.options),
                code=bot.code,
                model=bot.model,
                attachments={
                    key: [file.name, b64encode(file.data).decode()] for key, file in bot.attachments
                },
            )
            session.add(row)
    session.flush()


def blueprint_of(
    session: Session, identity: str, label: str, entry: str | None = None
) -> Blueprint:
    """Return a bot without its files, which may be large. `with_files` fetches them."""
    query = sqlalchemy.select(*BOTS.c["kind", "source", "version", "options", "model"])
    row = session.connection().execute(query.where(BOTS.c.identity == identity)).one()
    return Blueprint(
        label=label,
        identity=identity,
        kind=row.kind,
        source=row.source,
        version=row.version,
        options=tuple(row.options.items()),
        entry=entry,
        model=row.model,
        has_files=False,
    )


def with_files(session: Session, bot: Blueprint) -> Blueprint:
    """Return a stored bot with its code and attachments, so that it can play."""
    if bot.has_files:
        return bot
    query = sqlalchemy.select(BOTS.c.code, BOTS.c.attachments)
    code, files = session.connection().execute(query.where(BOTS.c.identity == bot.identity)).one()
    attachments = [(key, Attachment(name, b64decode(data))) for key, (name, data) in files.items()]
    return replace(bot, code=code, attachments=tuple(attachments), has_files=True)


def add_pool(session: Session, terms: Terms) -> None:
    if session.get(PoolRow, terms.key) is not None:
        return
    setup = terms.setup
    row = PoolRow(
        key=terms.key,
        game=setup.name,
        rules_version=setup.version,
        options=dict(setup.options),
        deck=setup.deck.json if setup.deck else None,
        deck_origin=setup.deck.origin if setup.deck else None,
        players=terms.players,
        score_range=terms.score_range,
        move_time=terms.clock.move_time,
        reserve=terms.clock.reserve,
        seating=terms.seating.name,
        notation=[move.text for move in build_game(setup).all_moves],
    )
    session.add(row)
    add_bots(session, terms.partners)
    session.add_all(
        PartnerRow(pool=terms.key, place=place, bot=bot.identity, label=bot.label)
        for place, bot in enumerate(terms.partners)
    )


def terms_of(session: Session, key: str) -> Terms:
    row = session.get_one(PoolRow, key)
    deck = None if row.deck is None else Deck(row.deck, row.deck_origin or "")
    setup = Setup(row.game, row.rules_version, tuple(sorted(row.options.items())), deck)
    query = select(PartnerRow).where(PartnerRow.pool == key).order_by(col(PartnerRow.place))
    partners = tuple(
        blueprint_of(session, each.bot, each.label) for each in session.exec(query).all()
    )
    clock = TimeControl(row.move_time, row.reserve or 0.0)
    return Terms(setup, row.players, row.score_range, clock, SEATINGS[row.seating], partners)


def add_entrants(session: Session, owner: int, bots: Sequence[Blueprint], first: int = 0) -> None:
    add_bots(session, bots)
    session.add_all(
        EntrantRow(
            tournament=owner, place=place, bot=bot.identity, label=bot.label, entry=bot.entry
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
    )
    session.add(row)
    session.flush()
    assert row.id is not None
    add_entrants(session, row.id, tournament.entrants)
    return row


def schedule_fields(tournament: Tournament) -> dict[str, Any]:
    return {
        "deals": tournament.deals,
        "goal": asdict(tournament.goal) if tournament.goal else None,
        "quotas": [[*pair, deals] for pair, deals in tournament.quotas.items()],
    }


def game_fields(game: PackedGame) -> dict[str, Any]:
    fields = game._asdict()
    fields.update(fields.pop("summary")._asdict())
    return fields


def entrants_of(session: Session, row: TournamentRow) -> Sequence[EntrantRow]:
    query = select(EntrantRow).where(EntrantRow.tournament == row.id)
    return session.exec(query.order_by(col(EntrantRow.place))).all()


def tournament_of(session: Session, row: TournamentRow) -> Tournament:
    entrants = entrants_of(session, row)
    bots = tuple(blueprint_of(session, each.bot, each.label, each.entry) for each in entrants)
    return Tournament(
        name=row.name,
        terms=terms_of(session, row.pool),
        entrants=bots,
        seed=row.seed,
        deals=row.deals,
        sandbox=None if row.sandbox is None else Sandbox(**row.sandbox),
        is_closed=row.is_closed,
        id=row.id,
        format=row.format,
        stages=row.stages,
        sprt=Sprt(**row.sprt) if row.sprt else None,
        excluded=excluded_places(session, entrants),
        shares_deals=bool(row.shares_deals),
        adjusts_luck=bool(row.adjusts_luck),
        goal=Goal(**row.goal) if row.goal else None,
        quotas={(first, second): deals for first, second, deals in row.quotas or ()},
    )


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
