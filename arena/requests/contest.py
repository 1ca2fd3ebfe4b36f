"""Requests to set a contest's terms, play its ladder, and look after its database."""

from typing import Literal

from arena.requests.base import File, MaybeText, Request, StoredBots, Texts, argument, option
from arena.requests.course import MarkingOptions
from arena.requests.options import (
    LIMITS,
    MODELS,
    ClockChanges,
    ClusterOptions,
    ForceOption,
    GoalOptions,
    MemoryOption,
    NoticeOption,
    OpeningsOption,
    ProgressOptions,
    RulesOptions,
    SiteOption,
)
from arena.requests.tournaments import PartnerOption
from bots.loading.bundle import MOST_BYTES, USUAL_BYTES
from tournaments.defaults import CONTEST_MOVE_TIME, CONTEST_RESERVE, FINAL_MARGIN

IDLE_DAYS = 14
LIBRARIES = "Libraries"


class TermsRequest(
    RulesOptions,
    OpeningsOption,
    PartnerOption,
    MemoryOption,
    MarkingOptions,
    ClockChanges,
    NoticeOption,
):
    """Whatever is left out stays as it was. The word none clears a text."""

    title: str | None = option(default=None, metavar="TEXT", help="Shown on the site.")
    deadline: str | None = option(
        default=None, metavar="TIME", help="The last moment for uploads: 2027-03-01 17:00, or now."
    )
    time_zone: str | None = option(default=None, metavar="ZONE", help="Such as Europe/London.")
    uploads_a_day: int | None = option(
        default=None, least=1, most=10_000, metavar="N", help="For each entrant. [default: 25]"
    )
    private: bool | None = option(
        default=None, opposite="public", help="Who sees the ladder. [default: public]"
    )
    join_code: MaybeText = option(
        default=None, metavar="CODE", help="Lets whoever knows it make an account."
    )
    paused: bool | None = option(
        default=None,
        opposite="not_paused",
        help="Hold the games. Uploads are still checked.",
    )
    url: str | None = option(
        default=None, metavar="URL", help="The site's public address, for links."
    )
    install_from: str | None = option(
        default=None, metavar="URL", help="Where students get Academia Arena, for the kit."
    )
    house_bot: StoredBots = option(
        default=(),
        metavar="BOT",
        help="A bot for the ladder: built in, or a file of yours. [default: the built-in ones]",
    )

    move_time: float | None = option(
        default=None,
        above=0,
        metavar="SECONDS",
        section=LIMITS,
        help=f"CPU time for a move. [default: {CONTEST_MOVE_TIME:g}]",
    )
    reserve: float | None = option(
        default=None,
        least=0,
        metavar="SECONDS",
        section=LIMITS,
        help=f"For each game, to pay for moves that overrun. [default: {CONTEST_RESERVE:g}]",
    )
    start_time: float | None = option(
        default=None,
        above=0,
        metavar="SECONDS",
        section=LIMITS,
        help="For an entry to import and start. [default: 10]",
    )
    check_time: float | None = option(
        default=None,
        above=0,
        metavar="SECONDS",
        section=LIMITS,
        help="For an upload's trial games. [default: 60]",
    )
    entry_size: int | None = option(
        default=None,
        least=1,
        most=MOST_BYTES >> 20,
        metavar="MB",
        section=LIMITS,
        help=f"For all of an entry's files. [default: {USUAL_BYTES >> 20}]",
    )
    allow_network: bool | None = option(
        default=None,
        opposite="no_network",
        section=LIMITS,
        help="Let entries use the network.",
    )
    no_builtins: bool | None = option(
        default=None,
        opposite="builtins",
        section=LIMITS,
        help="Bar the built-in bots and shipped models.",
    )
    own_models: bool | None = option(
        default=None, section=LIMITS, help="Even so, let `ml` play an entry's own model."
    )
    allow_unconfined: bool | None = option(
        default=None,
        opposite="confined",
        section=LIMITS,
        help="Run entries even where they cannot be confined.",
    )

    package: Texts = option(
        default=(),
        metavar="NAME",
        section=LIBRARIES,
        help="An installed library that entries may import. On a contest that exists, it is "
        "added. [default: numpy, scipy, scikit-learn]",
    )
    drop_package: Texts = option(
        default=(),
        metavar="NAME",
        section=LIBRARIES,
        help="Take one off the list. The ladder starts afresh.",
    )
    any_package: bool | None = option(
        default=None,
        opposite="listed_packages",
        section=LIBRARIES,
        help="Let entries import whatever is installed.",
    )

    llm_url: str | None = option(
        default=None,
        metavar="URL",
        section=MODELS,
        help="The server for entries that ask a language model.",
    )
    llm_key_env: str | None = option(
        default=None, metavar="NAME", section=MODELS, help="The variable that holds its key."
    )
    llm_model: str | None = option(
        default=None, metavar="NAME", section=MODELS, help="The one model allowed. [default: any]"
    )
    llm_calls: int | None = option(
        default=None,
        least=0,
        metavar="N",
        section=MODELS,
        help="Each entrant's budget. [default: 2000]",
    )


class KitRequest(ForceOption, SiteOption):
    out: File = option(
        default="starter-kit.zip", kw_only=False, metavar="PATH", help="A zip, or a folder."
    )


class LadderRequest(SiteOption):
    final: bool = option(default=False, kw_only=False, help="Show the final instead.")


class PlayLadderRequest(ClusterOptions, ProgressOptions):
    pass


class FinalRequest(GoalOptions, PlayLadderRequest):
    deals: int | None = option(
        default=None,
        metavar="N",
        help=f"Play a plain round robin, of so many. [default: play to ±{FINAL_MARGIN:g} Elo]",
    )


class BackupRequest(ForceOption):
    out: File = argument(kw_only=False, metavar="FILE", help="The SQLite file to write.")


class RestoreRequest(Request):
    file: File = argument(kw_only=False, metavar="FILE", help="A backup.")


class DiskRequest(Request):
    idle_days: int = option(
        default=IDLE_DAYS,
        least=1,
        most=3650,
        metavar="N",
        help="A stranger's table is abandoned after so many days without a move.",
    )


class PruneRequest(DiskRequest):
    only: Literal["notes", "tables"] | None = option(
        default=None, help="Prune just one of the two."
    )
    dry_run: bool = option(default=False, help="Only say what would go.")
