"""The schema. Each change to it needs a migration in `migrations/versions`."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, LargeBinary, UniqueConstraint
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

# Constraints need names for a migration to alter them.
NAMING = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "ix": "ix_%(table_name)s_%(column_0_name)s",
}


# The kinds of tournament. The last two hold a single game each: see games.py.
TOURNAMENT = "tournament"
LADDER = "ladder"
RATED = "rated game"
UNRATED = "unrated game"
SET_ASIDE = "set aside"  # holds games that were played again: see amendments.py


class Row(SQLModel, registry=registry()):
    """With a registry of its own, so that a user's SQLModel tables never mix with ours."""


Row.metadata.naming_convention = NAMING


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
    seating: str
    # Stored moves index this list, so they stay readable whatever becomes of the rules.
    notation: list[str] = Field(sa_type=JSON)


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
    model: str | None = None


class PartnerRow(Row, table=True):
    __tablename__ = "partner"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    place: int = Field(primary_key=True)
    bot: str = Field(foreign_key="bot.identity")
    label: str


class TournamentRow(Row, table=True):
    __tablename__ = "tournament"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    pool: str = Field(foreign_key="pool.key")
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
    goal: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    quotas: list[Any] | None = Field(default=None, sa_type=JSON)
    """Each pairing that has more deals than the rest: both places, and its deals."""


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


class PoolSumRow(Row, table=True):
    """A pool's rated games, added up. They can always be counted again."""

    __tablename__ = "pool_sum"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    stored: int
    counted: int
    """Fewer than are stored, if several tournaments played the same game."""
    measured: int
    """How many of those stored have their luck."""
    totals: dict[str, Any] = Field(sa_type=JSON)
    """By identity."""


class DealSumRow(Row, table=True):
    """A pool's deals that had one line-up, added up. They can always be counted again."""

    __tablename__ = "deal_sum"

    pool: str = Field(foreign_key="pool.key", primary_key=True)
    key: str = Field(primary_key=True)
    """The line-up's hash."""
    line_up: list[Any] = Field(sa_type=JSON)
    products: bytes = Field(sa_type=LargeBinary)
    margins: list[Any] = Field(sa_type=JSON)


class ContestantRow(Row, table=True):
    __tablename__ = "contestant"

    key: str = Field(primary_key=True)
    """The name, in lower case."""
    name: str
    author: str
    is_retired: bool = False
    login: str | None = None
    """What tells them from a namesake, where entries go by real names."""


class SubmissionRow(Row, table=True):
    """An accepted one has a version and a bot; a rejected one has a reason.

    One with neither is still being checked.
    """

    __tablename__ = "submission"

    id: int | None = Field(default=None, primary_key=True)
    contestant: str = Field(foreign_key="contestant.key", index=True)
    created: datetime
    version: int | None
    bot: str | None = Field(foreign_key="bot.identity")
    games: list[str] | None = Field(sa_type=JSON)
    seconds_a_game: float
    reason: str | None
    files: list[str] | None = Field(default=None, sa_type=JSON)
    """What they were called when they were handed in."""
    is_late: bool | None = None
    """None if nothing said."""
    withdrawn: datetime | None = None
    is_from_download: bool | None = None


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


class OpeningRow(Row, table=True):
    """A call's first message: the rules, which thousands of calls share."""

    __tablename__ = "opening"
    key: str = Field(primary_key=True)
    message: dict[str, str] = Field(sa_type=JSON)


class CallRow(Row, table=True):
    __tablename__ = "call"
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
    asks_for: str | None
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


class ContestRow(Row, table=True):
    """The database's one contest."""

    __tablename__ = "contest"
    ladder: int = Field(foreign_key="tournament.id", primary_key=True)
    settings: dict[str, Any] = Field(sa_type=JSON)
    trouble: str | None = None
    """What last went wrong for the ladder, for the organiser."""


class BoardRow(Row, table=True):
    """A ladder's or a final's standings as they were last fitted, for the site to show."""

    __tablename__ = "board"
    tournament: int = Field(foreign_key="tournament.id", primary_key=True)
    standings: dict[str, Any] = Field(sa_type=JSON)


class AccountRow(Row, table=True):
    __tablename__ = "account"
    key: str = Field(primary_key=True)
    """The name in lower case, which is its contestant's key too."""
    name: str
    alias: str
    alias_key: str = Field(unique=True)
    password: str | None = None
    """Its Argon2 hash."""
    is_organiser: bool = False
    is_disabled: bool = False
    is_invited: bool = False
    """False while it is only an alias, for an entry that the organiser submitted."""


class CredentialRow(Row, table=True):
    """A session, an API token or a one-time link."""

    __tablename__ = "credential"
    hash: str = Field(primary_key=True)
    account: str = Field(foreign_key="account.key", index=True)
    kind: str
    expires: datetime | None


class UploadRow(Row, table=True):
    """A file as it came to the site, kept from before it is checked."""

    __tablename__ = "upload"
    id: int | None = Field(default=None, primary_key=True)
    account: str = Field(foreign_key="account.key", index=True)
    created: datetime
    file: str
    status: str = Field(index=True)
    version: int | None = None
    reason: str | None = None


class UploadFileRow(Row, table=True):
    __tablename__ = "upload_file"
    upload: int = Field(foreign_key="upload.id", primary_key=True)
    content: bytes = Field(sa_type=LargeBinary)
