"""Options that mean the same in every command, and how their text is read."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

if TYPE_CHECKING:
    from engine.game import Game
    from tournaments.tournament import Terms

DEFAULT_GAME = "mmoist"

Name = Annotated[str, typer.Argument(metavar="NAME", help="A stored tournament's name.")]
GameName = Annotated[str, Option("--game", metavar="GAME", help="See `arena games`.")]
Preset = Annotated[
    str | None, Option("--preset", metavar="NAME", help="A named set of the game's options.")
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
    Option("--workers", min=1, max=256, metavar="N", help="[default: one a core]"),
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
    from arena.cli.output import tell
    from engine.catalog import configure, game_class

    defaults = game_class(name).rated_options if is_rated else {}
    with warnings.catch_warnings(record=True) as caught:
        game = configure(name, preset, deck, {**defaults, **read_settings(settings)})
    for warning in caught:
        tell(f"Warning: {warning.message}")
    return game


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
