"""The site's tables and workshops, and what it remembers of its players."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index, LargeBinary, UniqueConstraint
from sqlmodel import Field

from tournaments.store.schema.base import Row


class WorkshopRow(Row, table=True):
    __tablename__ = "workshop"
    code: str = Field(primary_key=True)
    key: str = Field(index=True)
    """The hash of its facilitator's key."""
    plan: dict[str, Any] = Field(sa_type=JSON)
    created: datetime


class SiteTableRow(Row, table=True):
    """A single game that is played on the site."""

    __tablename__ = "site_table"
    code: str = Field(primary_key=True)
    game: int = Field(foreign_key="game.id", unique=True)
    is_guided: bool
    is_adopted: bool | None = None
    """Whether the host brought its game here from elsewhere."""
    workshop: str | None = Field(foreign_key="workshop.code", index=True)
    follows: str | None = Field(unique=True)
    """The code of the table whose players asked to play again."""


class SiteSeatRow(Row, table=True):
    """A person's seat at such a table."""

    __tablename__ = "site_seat"
    site_table: str = Field(foreign_key="site_table.code", primary_key=True)
    seat: int = Field(primary_key=True)
    key: str | None = Field(index=True)
    """The hash of its holder's key. None while the seat is open."""
    is_brisk: bool
    stops: bool
    is_handed_over: bool
    account: str | None = Field(default=None, index=True)
    """The player's key of the account that was signed in. The game is then in its record."""
    is_removed: bool | None = None
    """Whether its holder has taken the game off their list."""
    rematch: str | None = None
    """Its holder's answer, while another game is proposed."""


class ChallengeRow(Row, table=True):
    """One person's game against bots that counts: for a ladder, or as a day's deal."""

    __tablename__ = "challenge"
    __table_args__ = (
        UniqueConstraint("day", "game_name", "player"),
        Index("ix_challenge_player", "player", "settled"),
    )

    site_table: str = Field(foreign_key="site_table.code", primary_key=True)
    player: str
    game_name: str
    seat: int
    rung: str | None = None
    day: str | None = None
    help: str | None = None
    settled: datetime | None = None
    """When its result was entered in the columns below."""
    score: float | None = None
    luck: float | None = None
    rating: int | None = None
    change: int | None = None
    is_first_win: bool = False


class DailyDealRow(Row, table=True):
    __tablename__ = "daily_deal"
    day: str = Field(primary_key=True)
    game_name: str = Field(primary_key=True)
    seed: str
    levels: list[Any] | None = Field(default=None, sa_type=JSON)
    """How each level did in the player's seat, once that has been worked out."""


class PuzzleRow(Row, table=True):
    __tablename__ = "puzzle"
    player: str = Field(primary_key=True)
    game_name: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    tries: int
    is_solved: bool


class DeviceLinkRow(Row, table=True):
    """A link that gives one browser's key to another."""

    __tablename__ = "device_link"
    player: str = Field(primary_key=True)
    hash: str = Field(unique=True)
    sealed_key: bytes | None = Field(sa_type=LargeBinary)
    """The key, which only the link can open. None once the link has been used."""
    expires: datetime


class MemberRow(Row, table=True):
    """Someone who has joined a workshop."""

    __tablename__ = "member"
    workshop: str = Field(foreign_key="workshop.code", primary_key=True)
    key: str = Field(primary_key=True)
    name: str
    joined: datetime
