"""Every call to a language model, kept so that none is paid for twice."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from sqlmodel import col, func, select

from bots.llm.types import Origin, Reply, Request
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.tables import LADDER, CallRow, OpeningRow, TournamentRow


class Calls:
    def __init__(self, database: Database) -> None:
        self.database = database

    def reply_to(self, key: str) -> Reply | None:
        with self.database.reading() as session:
            row = session.get(CallRow, key)
            return Reply(**row.reply) if row else None

    @uninterrupted
    def add(
        self,
        key: str,
        owner: int | None,
        model: str,
        request: Request,
        reply: Reply,
        origin: Origin,
    ) -> None:
        first, *rest = request.messages
        opening = hashlib.sha256(json.dumps(first).encode()).hexdigest()
        row = CallRow(
            key=key,
            created=datetime.now(UTC),
            tournament=owner,
            model=model,
            opening=opening,
            request=origin | request.fields() | {"messages": rest},
            reply={key: value for key, value in asdict(reply).items() if key != "is_rehearsal"},
        )
        with self.database.writing() as session:
            session.merge(OpeningRow(key=opening, message=first))
            session.flush()
            session.merge(row)

    def by_bot(self, owner: int | None) -> dict[str, int]:
        """Return how many calls a tournament has paid for, by the label of the bot that asked."""
        return self._by_bot(CallRow.tournament == owner)

    def by_bot_on_ladders(self) -> dict[str, int]:
        ladders = select(TournamentRow.id).where(TournamentRow.kind == LADDER)
        return self._by_bot(col(CallRow.tournament).in_(ladders))

    def _by_bot(self, which: Any) -> dict[str, int]:
        calls = select(col(CallRow.request)["bot"].as_string().label("bot")).where(which).subquery()
        with self.database.reading() as session:
            return dict(session.exec(select(calls.c.bot, func.count()).group_by(calls.c.bot)).all())

    def paid_by(self, owner: int | None) -> Iterator[dict[str, Any]]:
        """Yield a tournament's calls, oldest first."""
        query = select(CallRow, OpeningRow).join(OpeningRow).where(CallRow.tournament == owner)
        query = query.order_by(col(CallRow.created)).execution_options(yield_per=100)
        with self.database.reading() as session:
            for call, opening in session.exec(query):
                messages = [opening.message, *call.request["messages"]]
                yield {"model": call.model, **call.request, "messages": messages, **call.reply}
