"""The people of a contest, and what they hand in."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from bots.loading.blueprint import Blueprint
from engine.names import look_of, without_joiners
from engine.words import printable
from tournaments.document import Document

SESSION_LIFETIME = timedelta(days=30)


def key_of(name: str) -> str:
    """Return what a name is looked up by, however it is capitalised."""
    return printable(without_joiners(name).casefold())


def team_key(title: str) -> str:
    """Return what two spellings of a title share: `Lab 1` is `lab1`, but `1 12` is not `11 2`."""
    look = look_of(unicodedata.normalize("NFKC", title)).rstrip(". ")
    return re.sub(r"(?<=\D) (?=\d)|(?<=\d) (?=\D)", "", look)


@dataclass(frozen=True)
class Account:
    name: str
    """What they sign in with, and what their entry is stored under."""
    alias: str
    """All that others see. A member of a team has the team's."""
    is_organiser: bool
    is_disabled: bool
    password_hash: str | None
    is_invited: bool
    """False while it is only an alias, for a team or an entry that the organiser submitted."""
    author: str = ""
    email: str = ""
    is_team: bool = False
    title: str = ""
    """For a team that was read by itself, what the latest roster calls it."""
    team: "Account | None" = None
    member: str | None = field(default=None, compare=False)
    """For a team's account, the name of the member who is acting for it."""

    @property
    def entrant(self) -> "Account":
        """The account that owns their entry: their team's, or else their own."""
        return replace(self.team, member=self.name) if self.team else self

    @property
    def entry_names(self) -> list[str]:
        """The entries that are theirs to read. What a member made alone is not the team's."""
        return [self.name, self.member] if self.member else [self.name]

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
    output: Annotated[str | None, Field(description="What it printed, if it was rejected.")] = None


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
    product: bytes | None = field(default=None, compare=False, repr=False)
    """What its build made. It is fetched only for a check, in case the same files come again."""

    def plays(self, game: str) -> bool:
        return self.games is None or game in self.games


@dataclass(frozen=True)
class Finding:
    """What an entry's trial showed."""

    bot: Blueprint | None
    """None if it is rejected."""
    remark: str | None
    """The reason for a rejection, or a warning."""
    games: list[str] | None = None
    seconds_a_game: float = 0.0
    output: str = ""
    """What a rejected entry printed."""
