"""Turns bots into rows, and back."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy
from sqlmodel import Session, select

from bots.attachment import Attachment
from bots.loading.blueprint import Blueprint
from tournaments.store.schema import Row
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
