"""Requests about a contest's entries, and its people's accounts."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from arena.requests.base import (
    Converted,
    File,
    PathLike,
    Request,
    argument,
    keyword,
    option,
    refusing_bots,
)
from arena.requests.options import (
    ForceOption,
    OpeningsOption,
    RosterOption,
    SiteOption,
    TrialOptions,
)

PathsOrUploads = Annotated[
    Converted[Sequence[PathLike] | PathLike | Mapping[str, bytes], list[Path] | dict[str, bytes]],
    refusing_bots("Save its class in a .py file, in a folder with any weights, and submit that."),
]


class SubmitRequest(RosterOption, OpeningsOption, TrialOptions):
    paths: PathsOrUploads = argument(
        kw_only=False, metavar="PATH...", help="Each a .py file, a folder or a zip."
    )
    on_verdict: Callable[[Any], object] | None = keyword(default=None, kw_only=False)
    name: str | None = option(
        default=None, metavar="NAME", help="To enter it under. [default: the file's]"
    )
    author: str = option(default="", metavar="TEXT", help="Who wrote it.")
    to: str | None = option(
        default=None, metavar="URL", help="Upload to a site, with the token in ARENA_TOKEN."
    )
    each: bool = option(default=False, help="Each path is a class's download: a folder or a zip.")
    dry_run: bool = option(default=False, help="Only show whose each file is.")
    deadline: str | None = option(
        default=None,
        metavar="TIME",
        help="For a download that gives times. [default: the contest's]",
    )
    check_time: float = option(
        default=60.0, above=0, metavar="SECONDS", help="End a bot's trial games after this long."
    )
    isolation: Literal["process"] = "process"


class ShowBotRequest(SiteOption):
    name: str | None = argument(
        default=None,
        kw_only=False,
        metavar="[NAME]",
        help="A bot's name, or NAME@2 for one version. [default with --to: yours]",
    )


class RetireRequest(Request):
    name: str = argument(kw_only=False, metavar="NAME", help="A submitted bot's name.")


class WithdrawRequest(Request):
    entry: str = argument(kw_only=False, metavar="NAME@N", help="A version, such as ada@2.")
    undo: bool = option(default=False, kw_only=False, help="Make it count again.")


class SourceRequest(ForceOption):
    entry: str = argument(kw_only=False, metavar="NAME", help="A submitted bot, or a version.")
    out: File = option(kw_only=False, metavar="FOLDER", help="The folder to write.")


class NewUserRequest(Request):
    name: str = argument(kw_only=False, metavar="[NAME]", help="What they sign in with.")
    organiser: bool = option(default=False, help="Let them run the contest.")
    alias: str | None = option(
        default=None, metavar="NAME", help="What the public sees. [default: at random]"
    )
    author: str = option(default="", metavar="TEXT", help="Their real name.")
    team: str = option(default="", metavar="NAME", help="The team whose entry they share.")


class NewUsersRequest(Request):
    roster: File = option(
        kw_only=False, metavar="FILE.csv", help=RosterOption.fields["roster"].help
    )


class UserRequest(Request):
    name: str = argument(kw_only=False, metavar="NAME", help="An account's name.")


class AliasRequest(UserRequest):
    alias: str | None = argument(
        default=None, kw_only=False, metavar="[ALIAS]", help="The new one. [default: at random]"
    )
