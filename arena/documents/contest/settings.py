"""A contest on the site: its terms, its people, their uploads and the ladder."""

from typing import Annotated, Literal, Self

from pydantic import Field

from arena.documents.play.site import Body, Word
from arena.documents.rules import TermsDocument
from arena.documents.tournaments.games import GameDocument, OutcomeDocument
from arena.documents.tournaments.standings import StandingsDocument
from tournaments.document import Document, ScreenOnly
from tournaments.ratings.standings import Standing
from tournaments.schedule.entrants import Account, Upload

State = Literal["playing", "resting", "paused", "finished"]


class PackageDocument(Document):
    name: str
    version: Annotated[str | None, Field(description="None if it is no longer installed.")]
    imports: Annotated[list[str], Field(description="Its modules.")]
    is_named: Annotated[bool, Field(description="False if it only comes with another.")]


class ContestDocument(TermsDocument):
    """`arena contest show`"""

    title: str
    players: Annotated[int, Field(description="The seats at a table.")] = 2
    openings: Annotated[int, Field(description="The random moves that begin each deal.")] = 0
    deadline: str | None
    time_zone: str | None
    uploads_a_day: int
    private: bool
    paused: bool
    memory: Annotated[int, Field(description="In MB.")]
    start_time: float
    check_time: float
    allow_network: bool
    no_builtins: bool
    own_models: bool
    entry_size: Annotated[int, Field(description="In MB.")]
    python: Annotated[str, Field(description="The version that entries run on, such as 3.12.")]
    packages: list[PackageDocument]
    any_package: Annotated[bool, Field(description="Whether whatever is installed is allowed.")]
    house_bots: list[str]
    has_join_code: bool
    takes_language_models: bool
    llm_model: str | None
    llm_calls: int
    marking: Annotated[list[str], Field(description="The marking scheme, in sentences.")]
    final: Annotated[str | None, Field(description="The final's tournament, once it is started.")]

    # Only for the organiser
    url: str | None = None
    install_from: str | None = None
    allow_unconfined: bool = False
    llm_url: str | None = None
    llm_key_env: str | None = None


class ContestChangeDocument(Body):
    """The terms that can be changed over the network. The word none clears a text."""

    title: Word | None = None
    deadline: Word | None = None
    time_zone: Word | None = None
    uploads_a_day: int | None = None
    private: bool | None = None
    paused: bool | None = None
    join_code: Word | None = None


class KitDocument(Document):
    """`arena contest kit`"""

    kit: str
    files: list[str]


class BackupDocument(Document):
    """`arena contest backup`"""

    backup: str


class RestoreDocument(Document):
    """`arena contest restore`"""

    restored: str
    previous: str | None
    """Where what the database held before is kept, if it held anything."""


class UserDocument(Document):
    name: str
    alias: Annotated[str, Field(description="All that others see of them.")]
    organiser: bool
    disabled: bool
    has_password: bool
    author: Annotated[str, Field(description="Their real name.")]
    email: str
    team: Annotated[str | None, Field(description="Whose entry and alias they share.")]

    @classmethod
    def of(cls, account: Account, **more: str) -> Self:
        return cls(
            name=account.name,
            alias=account.alias,
            organiser=account.is_organiser,
            disabled=account.is_disabled,
            has_password=account.password_hash is not None,
            author=account.author,
            email=account.email,
            team=account.team.name if account.team else None,
            **more,
        )


class LinkDocument(UserDocument):
    link: Annotated[str, Field(description="Signs them in once, to choose a password.")]


class LinkListDocument(Document):
    """`arena user links`"""

    users: list[LinkDocument]


class InvitationDocument(LinkDocument):
    """`arena user add`. Only the hashes of its secrets are kept."""

    token: Annotated[str, Field(description="Send it as `Authorization: Bearer TOKEN`.")]


class TeamDocument(Document):
    name: Annotated[str, Field(description="That of its entry.")]
    title: Annotated[str, Field(description="What the latest roster calls it.")]
    alias: str
    members: list[str]


class UserListDocument(Document):
    """`arena user list`"""

    users: list[UserDocument]
    teams: list[TeamDocument] = Field(default_factory=list)


class InvitationListDocument(Document):
    """`arena user add --roster`"""

    users: list[InvitationDocument]
    skipped: list[str]
    """The names that had accounts already."""
    remarks: list[str] = Field(default_factory=list)
    """What the roster changed about teams."""


class NewUserDocument(Body):
    name: Word
    author: Word = ""
    alias: Word | None = None
    team: Word = ""


class UploadListDocument(Document):
    submissions: list[Upload]


class LadderRowDocument(Standing):
    """A row of the ladder or the final. Its `bot` is an alias, or a house bot's name."""

    version: Annotated[int | None, Field(description="None for a house bot.")]
    status: Literal["new", "provisional", "settled"]
    movement: Annotated[int | None, Field(description="Places risen since last week.")] = None

    @property
    def has_place(self) -> bool:
        """House bots are only there to measure by, and a new entry's rating says little yet."""
        return bool(self.version) and self.status != "new"


class LadderDocument(StandingsDocument):
    """`arena contest ladder`"""

    title: str
    state: State
    standings: list[LadderRowDocument]  # type: ignore[assignment]

    # Only for the final
    scheduled: int = 0
    seconds_left: Annotated[float | None, Field(description="A forecast, while it plays.")] = None
    goal: ScreenOnly[str] = ""
    is_open_ended: ScreenOnly[bool] = False
    """Whether `scheduled` is only a guess."""
    seed_hash: str | None = None
    seed: str | None = None

    def ranks(self, row: Standing) -> bool:
        return isinstance(row, LadderRowDocument) and row.has_place


class NewFinalDocument(Body):
    """With nothing given, it plays to ±20 Elo."""

    deals: Annotated[int | None, Field(description="For each pairing of a round robin.")] = None
    margin: Annotated[float | None, Field(description="In Elo.")] = None
    within: Annotated[Word | None, Field(description="Such as 90s, 20m or 8h.")] = None


class OwnOutcomeDocument(OutcomeDocument):
    """A game as one of its entrants may see it."""

    id: int
    seat: int
    version: int
    is_final: bool
    outcome: Literal["won", "drawn", "lost", "forfeited"]


class OwnGamesDocument(Document):
    games: list[OwnOutcomeDocument]


class OwnGameDocument(GameDocument):
    output: Annotated[dict[str, str], Field(description="What your bot printed, by seat.")]
    bot_seeds: Annotated[dict[str, int], Field(description="What your bot's `rng` began with.")]
