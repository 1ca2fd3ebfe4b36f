"""All of one run's calls to language models, whoever paid for them."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy
from sqlmodel import Session, col, select

from bots.llm.types import Request
from tournaments.store.schema import Row
from tournaments.store.schema.calls import CallRow, OpeningRow, ReuseRow

GAMES = Row.metadata.tables["game"]
REQUEST_KEYS = frozenset(each.name for each in fields(Request))
UNPAID: dict[str, Any] = {"cost": 0.0, "lost_calls": 0}
"""What a reply costs those who reuse it."""
CALLS_A_LOOKUP = 100


class Line(NamedTuple):
    """A call's place in a transcript, without its long texts."""

    round: int | None
    slot: int | None
    created: datetime
    call: str
    origin: dict[str, Any] | None = None
    """Only if the reply was reused."""

    @property
    def order(self) -> tuple[int, int, datetime]:
        """Calls from before their games were recorded come first."""
        return -1 if self.round is None else self.round, self.slot or 0, self.created


def transcript(session: Session, run: str, tournament: int | None) -> Iterator[dict[str, Any]]:
    """Yield each call: game by game in schedule order, and then in the order of asking."""
    lines = lines_of(session, run)
    played = sqlalchemy.select(*GAMES.c["round", "slot", "id"])
    played = played.where(GAMES.c.tournament == tournament)
    ids = {(each.round, each.slot): each.id for each in session.connection().execute(played)}
    for start in range(0, len(lines), CALLS_A_LOOKUP):
        some = lines[start : start + CALLS_A_LOOKUP]
        query = select(CallRow, OpeningRow).join(OpeningRow)
        query = query.where(col(CallRow.key).in_({each.call for each in some}))
        rows = {call.key: (call, opening) for call, opening in session.exec(query)}
        for line in some:
            found = fields_of(*rows[line.call], line.origin)
            yield found | {"game_id": ids.get((line.round, line.slot))}


def lines_of(session: Session, run: str) -> list[Line]:
    calls = Row.metadata.tables["call"].c
    reuses = Row.metadata.tables["reuse"].c
    paid = sqlalchemy.select(*calls["round", "slot", "created", "key"])
    reused = sqlalchemy.select(*reuses["round", "slot", "created", "call", "origin"])
    queries = paid.where(col(CallRow.run) == run), reused.where(col(ReuseRow.run) == run)
    lines = [Line(*row) for query in queries for row in session.connection().execute(query)]
    return sorted(lines, key=lambda line: line.order)


def fields_of(call: CallRow, opening: OpeningRow, origin: dict[str, Any] | None) -> dict[str, Any]:
    """With an `origin` of its own, a call was reused, and tells nothing of the run that paid."""
    request = call.request | {"messages": [opening.message, *call.request["messages"]]}
    reply = call.reply
    if origin is not None:
        request = origin | {key: value for key, value in request.items() if key in REQUEST_KEYS}
        reply = reply | UNPAID
    marks = {"is_lost": call.question is None, "is_reused": origin is not None}
    return {"model": call.model, **request, **reply, **marks}
