"""Calls to language models."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field

from tournaments.store.schema.base import Row


class OpeningRow(Row, table=True):
    """A call's first message: the rules, which thousands of calls share."""

    __tablename__ = "opening"
    key: str = Field(primary_key=True)
    message: dict[str, str] = Field(sa_type=JSON)


class CallRow(Row, table=True):
    __tablename__ = "call"
    __table_args__ = (Index("ix_call_bot", "bot", "tournament", "question"),)
    key: str = Field(primary_key=True)
    created: datetime
    tournament: int | None
    """The one that paid for it. A call outlives it, since another may ask to reuse the reply."""
    model: str
    opening: str = Field(foreign_key="opening.key")
    request: dict[str, Any] = Field(sa_type=JSON)
    reply: dict[str, Any] = Field(sa_type=JSON)
    question: str | None = Field(default=None, index=True)
    """A hash of the server and the request. None if it may have been billed, but gave no reply."""
    run: str | None = Field(default=None, index=True)
    """The tournament, table or unfinished exam that may use the reply again unasked."""
    weights: str | None = None
    """What the server said of the model's weights, if anything."""
    bot: str | None = None
    """The label of the bot that asked."""
    round: int | None = None
    """With the slot, the game of a tournament that asked."""
    slot: int | None = None


class ReuseRow(Row, table=True):
    """A call that was answered by a reply which another run, or another game, had paid for."""

    __tablename__ = "reuse"
    __table_args__ = (Index("ix_reuse_run", "run", "call"),)
    key: str = Field(primary_key=True)
    """A hash of the run, the question and the origin, which are the same after a resume."""
    created: datetime
    run: str
    call: str = Field(foreign_key="call.key")
    origin: dict[str, Any] = Field(sa_type=JSON)
    bot: str
    round: int | None = None
    slot: int | None = None
