"""Pools, bots, tournaments and their games."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Column, Index, LargeBinary, UniqueConstraint
from sqlmodel import Field

from tournaments.store.schema.base import TOURNAMENT, Row


class PoolRow(Row, table=True):
    """The terms under which games are rated together."""

    __tablename__ = "pool"

    key: str = Field(primary_key=True)
    game: str
    rules_version: int
    options: dict[str, Any] = Field(sa_type=JSON)
    deck: str | None
    deck_origin: str | None
    players: int
    score_range: float
    move_time: float
    reserve: float | None = None
    openings: int | None = None
    seating: str
    # Stored moves index this list, so they stay readable whatever becomes of the rules.
    notation: list[str] | str = Field(sa_type=JSON)
    """A long list is compressed. Read it with `notation_of`."""
    brought_bytes: int | None = Field(default=None, index=True)
    """The room that it takes, if a visitor brought its deck to the site."""


class BotRow(Row, table=True):
    __tablename__ = "bot"

    identity: str = Field(primary_key=True)
    kind: str
    source: str
    version: str
    options: dict[str, str] = Field(sa_type=JSON)
    code: bytes | None = Field(sa_type=LargeBinary)
    attachments: dict[str, list[str]] = Field(sa_type=JSON)
    """By option: the file's name, and its bytes in Base64."""
    model: str | None = Field(default=None, index=True)
    product: bytes | None = Field(default=None, sa_type=LargeBinary)
    """What its build made."""


class PartnerRow(Row, table=True):
    __tablename__ = "partner"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    place: int = Field(primary_key=True)
    bot: str = Field(foreign_key="bot.identity")
    label: str


class TournamentRow(Row, table=True):
    __tablename__ = "tournament"
    __table_args__ = (
        Index("ix_tournament_open", "is_closed", "kind"),
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    pool: str = Field(foreign_key="pool.key", index=True)
    seed: str
    deals: int
    created: datetime
    sandbox: dict[str, Any] | None = Field(sa_type=JSON)
    is_closed: bool = False
    kind: str = TOURNAMENT
    format: str
    stages: int
    sprt: dict[str, Any] | None = Field(sa_type=JSON)
    first_move_elo: float | None = None
    ended_after: int | None = None
    """For the single game that ended last, the highest id that a game then had."""
    closed: datetime | None = None
    """When an organiser closed it, if that is known."""
    shares_deals: bool | None = None
    adjusts_luck: bool | None = None
    is_anchored: bool | None = None
    goal: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    quotas: list[Any] | None = Field(default=None, sa_type=JSON)
    """Each pairing that has more deals than the rest: both places, and its deals."""
    founders: int | None = None
    partners: list[Any] | None = Field(default=None, sa_type=JSON)
    """Each partner's label here, its `own_spec`, and its entry if it is one."""
    played_with: list[Any] | None = Field(default=None, sa_type=JSON)
    """The releases that have played its games."""


class EntrantRow(Row, table=True):
    __tablename__ = "entrant"

    tournament: int = Field(foreign_key="tournament.id", primary_key=True)
    place: int = Field(primary_key=True)
    bot: str = Field(foreign_key="bot.identity")
    label: str
    entry: str | None = None
    elo: float | None = None
    low: float | None = None
    high: float | None = None
    code_key: str | None = None
    """On a ladder, versions that share this are rated as one."""
    is_excluded: bool | None = None
    spec: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """Its source and options, where they are not those of its bot's row."""


class GameRow(Row, table=True):
    __tablename__ = "game"
    __table_args__ = (
        UniqueConstraint("tournament", "round", "slot"),
        {"sqlite_autoincrement": True},  # a deleted game's id is never given out again
    )

    id: int | None = Field(default=None, primary_key=True)
    tournament: int = Field(foreign_key="tournament.id")
    round: int
    slot: int
    deal: int = Field(sa_type=BigInteger, index=True)
    seats: list[int] = Field(sa_type=JSON)
    scores: list[float] = Field(sa_type=JSON)
    forfeits: list[Any] = Field(sa_type=JSON)
    result: dict[str, Any] = Field(sa_type=JSON)
    seconds: list[float] = Field(sa_type=JSON)
    decisions: list[int] = Field(sa_type=JSON)
    moves: bytes = Field(sa_type=LargeBinary)
    notes: dict[str, str] = Field(sa_type=JSON)
    outputs: dict[str, str] = Field(sa_type=JSON)
    usage: dict[str, Any] = Field(sa_type=JSON)
    luck: float | None = None
    openings: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    lucks: list[Any] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))
    fingerprint: int | None = Field(default=None, sa_type=BigInteger)
    saved: datetime | None = None
    """When a table on the site last saved it."""
    messages: list[Any] | None = Field(default=None, sa_column=Column(JSON(none_as_null=True)))
    """As `pack_messages` gives them."""


class AmendmentRow(Row, table=True):
    """A change that an organiser made to a tournament's results."""

    __tablename__ = "amendment"

    id: int | None = Field(default=None, primary_key=True)
    tournament: int = Field(foreign_key="tournament.id", index=True)
    created: datetime
    kind: str
    entrant: str
    made_by: str
    reason: str
    standings_before: list[Any] = Field(sa_type=JSON)
    games: list[Any] = Field(sa_type=JSON)
    """For each that was played again, the old game's id and the new one's."""
    set_aside: int | None = Field(default=None, foreign_key="tournament.id")
    """The nameless tournament that holds the old games."""


class TuningRow(Row, table=True):
    """An unfinished run of `arena tune`, under a hash of all that it was asked to do."""

    __tablename__ = "tuning"
    key: str = Field(primary_key=True)
    seed: str
    stages: list[Any] = Field(sa_type=JSON)
