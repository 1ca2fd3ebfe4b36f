"""Games added up, and standings as they were last fitted. All can be worked out again."""

from typing import Any

from sqlalchemy import JSON, BigInteger, LargeBinary
from sqlmodel import Field

from tournaments.store.schema.base import Row


class PoolSumRow(Row, table=True):
    """A pool's rated games, added up. They can always be counted again."""

    __tablename__ = "pool_sum"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    stored: int
    counted: int
    """Fewer than are stored, if several tournaments played the same game."""
    measured: int
    """How many of those stored have their luck."""


class BotSumRow(Row, table=True):
    """One bot's totals in a pool."""

    __tablename__ = "bot_sum"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    bot: str = Field(primary_key=True)
    totals: dict[str, Any] = Field(sa_type=JSON)


class DealSumRow(Row, table=True):
    """A pool's deals that had one line-up, added up. They can always be counted again."""

    __tablename__ = "deal_sum"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    key: str = Field(primary_key=True)
    """The line-up's hash."""
    line_up: list[Any] = Field(sa_type=JSON)
    products: bytes = Field(sa_type=LargeBinary)
    margins: list[Any] = Field(sa_type=JSON)
    repeats: bytes | None = Field(default=None, sa_type=LargeBinary)
    """As `Deals.repeats` has them."""


class SeenRow(Row, table=True):
    """How often a pool with no chance has had one game, or one deal. It can be counted again."""

    __tablename__ = "seen"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    mark: int = Field(sa_type=BigInteger, primary_key=True)
    times: int


class LadderSumRow(Row, table=True):
    """A ladder's games up to one of them, added up, so that a start need not read them all."""

    __tablename__ = "ladder_sum"

    tournament: int = Field(foreign_key="tournament.id", primary_key=True)
    last_game: int
    sums: bytes = Field(sa_type=LargeBinary)


class BoardRow(Row, table=True):
    """A ladder's or a final's standings as they were last fitted, for the site to show."""

    __tablename__ = "board"
    tournament: int = Field(foreign_key="tournament.id", primary_key=True)
    standings: dict[str, Any] = Field(sa_type=JSON)
    """All but their rows."""


class StandingRow(Row, table=True):
    """One row of those standings."""

    __tablename__ = "standing"

    tournament: int = Field(foreign_key="tournament.id", primary_key=True)
    name: str = Field(primary_key=True)
    """A version's name and number, or a house bot's label."""
    key: str
    """What it is rated as."""
    row: dict[str, Any] = Field(sa_type=JSON)
    against: dict[str, float] = Field(sa_type=JSON)
    """Its line of the crosstable, by key."""
