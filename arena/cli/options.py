"""Options that mean the same in every command, and how they become a request."""

from enum import StrEnum
from keyword import iskeyword
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from typer import Option

from arena.cli import completion

if TYPE_CHECKING:
    from arena.service.options import Request

R = TypeVar("R", bound="Request")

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
AllowUnconfined = Annotated[
    bool, Option("--allow-unconfined", help="Run entries even where they cannot be confined.")
]
NoBuiltins = Annotated[
    bool, Option("--no-builtins", help="Bar isolated bots from the built-in bots and models.")
]
OwnModels = Annotated[
    bool, Option("--own-models", help="With --no-builtins, let `ml` play a bot's own model.")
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
ReuseReplies = Annotated[
    bool, Option("--reuse-replies", help="Let other runs' stored replies answer for a model.")
]
ForfeitCutOffs = Annotated[
    bool,
    Option("--forfeit-cut-offs", help="A model that runs out of its default tokens loses."),
]
Roster = Annotated[
    Path | None,
    Option("--roster", metavar="FILE.csv", help="A class list, or a course's gradebook."),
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
AdjustLuck = Annotated[
    bool | None,
    Option(
        "--adjust-luck/--no-adjust-luck",
        help="Rate by each score less its luck, which needs fewer games. "
        "[default: only in a tournament of submitted bots]",
        show_default=False,
    ),
]
Force = Annotated[bool, Option("--force", help="Replace an output file that exists.")]
Plain = Annotated[
    bool, Option("--plain", help="Line by line, as for a screen reader or off a terminal.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]


def request(context: typer.Context, kind: type[R], **changes: object) -> R:
    """Return a request made of the command's options, each under the keyword that its flag spells.

    Options that the request has no field for, such as `--json`, are the command's own.
    """
    given = {}
    for each in context.command.params:
        keyword, value = keyword_of(each.opts[0]), context.params[str(each.name)]
        field = kind.model_fields.get(keyword)
        # A default is left for the request to fill in, so that a contest's terms can come first.
        if field and (is_given(context, each.name) or value != field.default):
            given[keyword] = value
    return kind.of(
        **{key: value for key, value in (given | changes).items() if value not in (None, ())}
    )


def is_given(context: typer.Context, name: str | None) -> bool:
    source = context.get_parameter_source(str(name))
    return source is not None and source.name != "DEFAULT"


def keyword_of(flag: str) -> str:
    """Return "move_time" for `--move-time`, and "as_" for `--as`."""
    word = flag.lstrip("-").replace("-", "_")
    return f"{word}_" if iskeyword(word) else word


# A marking scheme
Against = Annotated[
    str | None, Option(metavar="BOT|class", help="The level to mark against. [default: heuristic]")
]
Bands = Annotated[
    str | None,
    Option(metavar="ELO=%,...,%", help="Marks by Elo above that level: 0=100,-100=75,50."),
]
Points = Annotated[
    float | None, Option(metavar="N", help="Full marks. [default: the gradebook's, or 100]")
]
LatePenalty = Annotated[
    float | None, Option(metavar="%", help="Of full marks, taken from late work. [default: 10]")
]
Rejected = Annotated[str | None, Option(metavar="%|blank", help="For rejected work. [default: 0]")]
Missing = Annotated[str | None, Option(metavar="%|blank", help="For missing work. [default: 0]")]
