"""Options that mean the same in every command, and how their text is read."""

import math
import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from arena.cli import completion

if TYPE_CHECKING:
    from bots.loading.blueprint import Blueprint
    from bots.isolation.sandbox import Sandbox
    from bots.loading.loader import Loader
    from engine.game import Game
    from tournaments.schedule.terms import Terms

# As in the layers below, which are too slow to import for `--help`; a test compares them.
DEFAULT_GAME = "mmoist"
MOVE_TIME = 1.0
START_TIME = 10.0
CONCURRENCY = 4


class Isolating(StrEnum):
    PROCESS = "process"
    NONE = "none"


Name = Annotated[
    str,
    typer.Argument(
        metavar="NAME", help="A stored tournament's name.", autocompletion=completion.tournaments
    ),
]
GAME = Option("--game", metavar="GAME", help="See `arena games`.", autocompletion=completion.games)
GameName = Annotated[str, GAME]
AnyGame = Annotated[str | None, GAME]
Preset = Annotated[
    str | None,
    Option(
        "--preset",
        metavar="NAME",
        help="A named set of the game's options.",
        autocompletion=completion.presets,
    ),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one of the game's options.")
]
DeckPath = Annotated[
    Path | None,
    Option("--deck", metavar="PATH", help="A deck of your own: see `arena rules --export-deck`."),
]
Seed = Annotated[
    str | None,
    Option("--seed", metavar="SEED", help="The same seed gives the same games. [default: secret]"),
]
Workers = Annotated[
    int | None,
    Option(
        "--workers", min=1, max=256, metavar="N", help="Processes that play. [default: one a core]"
    ),
]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="tcp://HOST:PORT", help="Play on a Dask scheduler's workers."),
]
NewName = Annotated[
    str | None,
    Option("--name", metavar="NAME", help="To store it under. [default: the game's, numbered]"),
]
MoveTime = Annotated[
    float,
    Option("--move-time", metavar="SECONDS", help="CPU time for a move; built-ins have no clock."),
]
Seating = Annotated[
    str | None,
    Option(
        "--seating",
        metavar="team|partner|mixed",
        help="In a co-operative game: each bot fills the table, sits beside --partner, or sits "
        "with every other. [default: team]",
    ),
]
Partners = Annotated[
    list[str] | None,
    Option("--partner", metavar="BOT", help="Fills the other seats. [default: heuristic]"),
]
Isolation = Annotated[
    Isolating,
    Option("--isolation", help="Where a bot's file runs: none is for debugging your own."),
]
Memory = Annotated[
    str | None, Option("--memory", metavar="MB", help="For each isolated bot. [default: 1024]")
]
StartTime = Annotated[
    float,
    Option("--start-time", metavar="SECONDS", help="For an isolated bot to import and start."),
]
AllowNetwork = Annotated[bool, Option("--allow-network", help="Let isolated bots use the network.")]
NoBuiltins = Annotated[
    bool, Option("--no-builtins", help="Bar isolated bots from importing the built-in ones.")
]
Concurrency = Annotated[
    int,
    Option(
        "--concurrency", min=1, max=256, metavar="N", help="Games at once with language models."
    ),
]
MaxCalls = Annotated[
    int | None, Option("--max-calls", min=0, metavar="N", help="Stop after so many paid calls.")
]
MaxCost = Annotated[
    float | None, Option("--max-cost", min=0, metavar="AMOUNT", help="Stop once this is spent.")
]
Roster = Annotated[
    Path | None,
    Option("--roster", metavar="FILE.csv", help="A class list, with columns name and author."),
]
Db = Annotated[
    str | None,
    Option(
        "--db",
        envvar="ARENA_DB",
        metavar="PATH_OR_URL",
        help="Where results are kept. [default: a file in your data folder]",
    ),
]
Anchor = Annotated[
    str | None,
    Option("--anchor", metavar="NAME=ELO", help="Hold one bot's rating. [default: a mean of 1500]"),
]
Plain = Annotated[
    bool, Option("--plain", help="Line by line, as for a screen reader or off a terminal.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]


def read_settings(settings: list[str] | None) -> dict[str, str]:
    from engine.errors import UsageError, quote

    pairs = [setting.partition("=") for setting in settings or []]
    for key, equals, _ in pairs:
        if not equals:
            raise UsageError(f"Write --set as KEY=VALUE, not {quote(key)}.")
    return {key: value for key, _, value in pairs}


def read_game(
    name: str,
    preset: str | None,
    settings: list[str] | None,
    deck: Path | None,
    is_rated: bool = False,
) -> "Game":
    from engine.catalog import configure, game_class

    defaults = game_class(name).rated_options if is_rated else {}
    return configure(name, preset, deck, {**defaults, **read_settings(settings)})


def read_sandbox(
    isolation: Isolating,
    memory: str | None,
    start_time: float,
    network: bool,
    no_builtins: bool = False,
) -> "Sandbox | None":
    from bots.isolation.sandbox import Sandbox
    from engine.errors import UsageError, quote

    if isolation == Isolating.NONE:
        if memory or no_builtins:
            raise UsageError("--memory and --no-builtins need isolation. Leave one or other out.")
        return None
    size = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) *(?:([mg])i?b?)?", (memory or "1g").casefold())
    if size is None:
        raise UsageError(f"Write --memory in MB, or as 512M or 2G, not {quote(memory)}.")
    megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1))
    return Sandbox(megabytes, start_time, network, not no_builtins)


def check_out(out: Path | None, db: str | None, *inputs: Path | str | None) -> None:
    """Before any work is done, refuse a file that cannot or must not be written."""
    import os

    from engine.errors import ArenaError, UsageError

    if out is None:
        return
    from tournaments.store.backends import backend_for

    if out.is_dir():
        raise UsageError(f"{out} is a folder. Name a file for --out.")
    if not out.parent.is_dir():
        raise ArenaError(f"There is no folder {out.parent} for --out. Make it first.")
    kept = [(backend_for(db).path, "the database itself"), *((p, "an input") for p in inputs)]
    for path, what in kept:
        if path and out.exists() and os.path.exists(path) and out.samefile(path):  # noqa: PTH110
            raise UsageError(f"{out} is {what}. Choose another file for --out.")


def check_page(out: Path | None, db: str | None, *inputs: Path | str | None) -> None:
    from engine.errors import UsageError

    check_out(out, db, *inputs)
    if out and out.suffix.casefold() not in (".html", ".htm", ""):
        raise UsageError(f"This writes a web page, not a {out.suffix} file. End --out with .html.")


class StoredBots:
    """Opens the database only if a spec turns out to need it."""

    def __init__(self, db: str | None) -> None:
        self.db = db

    def submitted(self, name: str) -> "Blueprint | None":
        from tournaments.store import open_store

        with open_store(self.db) as store:
            return store.contest.submitted(name)

    def submitted_names(self) -> list[str]:
        from tournaments.store import open_store

        with open_store(self.db) as store:
            return store.contest.submitted_names()


def loader_for(sandbox: "Sandbox | None", db: str | None) -> "Loader":
    from bots.loading.loader import Loader

    return Loader(sandbox, StoredBots(db))


def read_anchor(
    text: str | None, terms: "Terms", labels: Sequence[str]
) -> tuple[str, float] | None:
    from engine.errors import UsageError, quote, unknown

    if text is None:
        return None
    if terms.seating == "mixed":
        raise UsageError("The mixed seating has no Elo to anchor. Leave --anchor out.")
    name, _, number = text.rpartition("=")
    try:
        elo = float(number)
    except ValueError:
        elo = math.nan
    if not name or not abs(elo) <= 1e6:
        raise UsageError(f"Write --anchor as NAME=ELO, such as random=0, not {quote(text)}.")
    if name not in labels:
        raise unknown("anchor", name, labels)
    return name, elo
