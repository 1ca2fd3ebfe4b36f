"""Turns bots into rows, and back."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy
from sqlmodel import Session, col, select

from bots.attachment import Attachment
from bots.loading.blueprint import Blueprint
from bots.person import PERSON
from tournaments.store.schema import Row
from tournaments.store.schema.people import ContestantRow, SubmissionRow
from tournaments.store.schema.tournaments import (
    BotRow,
)

BOTS = Row.metadata.tables["bot"]
BARE_BOT = BOTS.c["identity", "kind", "source", "version", "options", "model"]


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
                product=bot.product,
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
    query = sqlalchemy.select(*BARE_BOT).where(BOTS.c.identity == identity)
    return blueprint_in(session.connection().execute(query).one(), label, entry)


def blueprint_in(row: sqlalchemy.Row[Any], label: str, entry: str | None) -> Blueprint:
    """`row` has the columns of `BARE_BOT`."""
    return Blueprint(
        label=label,
        identity=row.identity,
        kind=row.kind,
        source=row.source,
        version=row.version,
        options=tuple(row.options.items()),
        entry=entry,
        model=row.model,
        has_files=False,
    )


def entry_of(session: Session, bot: Blueprint) -> str | None:
    """Return the entry that a stored bot is, as `ada@2`, where its row does not say.

    With other options an entry has another identity, and is known by its code. Its label tells
    apart entries that have the same code.
    """
    if bot.kind not in ("file", "bundle", "prompt"):
        return None
    query = select(ContestantRow.name, SubmissionRow.version, BotRow.identity)
    query = query.select_from(ContestantRow).join(SubmissionRow).join(BotRow)
    query = query.where(BotRow.kind == bot.kind, BotRow.version == bot.version)
    rows = session.exec(query.order_by(col(SubmissionRow.id))).all()
    named = re.split("[@:]", bot.label)[0].casefold()
    likeliest = sorted(rows, key=lambda row: (row[2] != bot.identity, row[0].casefold() != named))
    return next((f"{name}@{number}" for name, number, _ in likeliest), None)


def own_spec(session: Session, bot: Blueprint) -> dict[str, Any] | None:
    """Return how a run spelt a stored bot, if its row has another path or other options.

    One bot can be entered at other prices, or from another folder, and each run keeps its own.
    """
    if bot.kind == PERSON:
        return None
    stored = blueprint_of(session, bot.identity, bot.label)
    source = stored.source if bot.entry else bot.source
    if (stored.source, stored.options) == (source, bot.options):
        return None
    return {"source": source, "options": dict(bot.options)}


def as_spelt(bot: Blueprint, spec: Mapping[str, Any] | None) -> Blueprint:
    """Return a stored bot with what `own_spec` gave."""
    if not spec:
        return bot
    return replace(bot, source=spec["source"], options=tuple(spec["options"].items()))


def bots_like(session: Session, bot: Blueprint) -> list[Blueprint]:
    """Return the stored bots that have the same code, and ask the same model."""
    query = sqlalchemy.select(*BARE_BOT).where(BOTS.c.model == bot.model)
    query = query.where(BOTS.c.kind == bot.kind, BOTS.c.version == bot.version)
    return [blueprint_in(row, "", None) for row in session.connection().execute(query)]


def product_of(session: Session, identity: str) -> bytes | None:
    return session.exec(select(BotRow.product).where(BotRow.identity == identity)).first()


def with_files(session: Session, bot: Blueprint) -> Blueprint:
    """Return a stored bot with its code, product and attachments, so that it can play."""
    if bot.has_files:
        return bot
    query = sqlalchemy.select(*BOTS.c["code", "product", "attachments"])
    query = query.where(BOTS.c.identity == bot.identity)
    code, product, files = session.connection().execute(query).one()
    attachments = [(key, Attachment(name, b64decode(data))) for key, (name, data) in files.items()]
    return replace(bot, code=code, product=product, attachments=tuple(attachments), has_files=True)
