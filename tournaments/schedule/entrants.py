"""The people of a contest, and what they hand in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from bots.loading.blueprint import Blueprint
from engine.names import without_joiners
from engine.words import printable
from tournaments.document import Document

SESSION_LIFETIME = timedelta(days=30)


def key_of(name: str) -> str:
    """Return what a name is looked up by, however it is capitalised."""
    return printable(without_joiners(name).casefold())


@dataclass(frozen=True)
class Account:
    name: str
    """What they sign in with, and what their entry is stored under."""
    alias: str
    """All that others see."""
    is_organiser: bool
    is_disabled: bool
    password_hash: str | None
    is_invited: bool
    """False while it is only an alias, for an entry that the organiser submitted."""

    @property
    def needs_link(self) -> bool:
        """Whether it is an invited entrant's, who may sign in and has not done so yet."""
        return self.is_invited and not (self.password_hash or self.is_disabled or self.is_organiser)

    @property
    def key(self) -> str:
        return key_of(self.name)


class Upload(Document):
    """A file that came to the site, with its verdict."""

    id: int
    name: Annotated[str, Field(description="Its owner's.")]
    file: str
    created: Annotated[datetime, PlainSerializer(datetime.isoformat, return_type=str)]
    status: Literal["checking", "accepted", "rejected"]
    version: int | None
    reason: Annotated[str | None, Field(description="Why it was rejected, or a warning.")]


@dataclass(frozen=True)
class Version:
    number: int
    identity: str
    digest: str
    """The hash of its files."""
    created: datetime
    games: list[str] | None
    seconds_a_game: float
    files: Sequence[str] = ()
    """What they were called when they were handed in."""
    is_late: bool = False
    is_carried_over: bool = False
    """Whether it was handed in only for an earlier assignment."""


@dataclass(frozen=True)
class Finding:
    """What an entry's trial showed."""

    bot: Blueprint | None
    """None if it is rejected."""
    remark: str | None
    """The reason for a rejection, or a warning."""
    games: list[str] | None = None
    seconds_a_game: float = 0.0
