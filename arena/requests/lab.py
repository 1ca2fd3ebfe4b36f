"""Requests for the tools of a bot's author and a deck's designer."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from arena.requests.base import (
    Bots,
    Converted,
    File,
    MaybeBot,
    MaybeFile,
    MaybeText,
    OneBot,
    PathLike,
    PlayedGame,
    Request,
    argument,
    as_text,
    as_texts,
    keyword,
    option,
)
from arena.requests.options import (
    ClockChanges,
    ClusterOptions,
    ForceOption,
    GameOrName,
    LuckOption,
    NoticeOption,
    OpeningsOption,
    ProgressOptions,
    RulesOptions,
    RunOptions,
    SeedOption,
    SiteOption,
    SpendingOptions,
    TermsOptions,
    TrialOptions,
    UnconfinedOption,
    WorkersOption,
)
from arena.requests.play import LAST
from tournaments.defaults import DEFAULT_GAME, MOST_POSITIONS

Ranges = Annotated[
    Converted[
        Mapping[str, tuple[float, float]] | Sequence[str] | str | None,
        list[str] | dict[str, tuple[int | float, int | float]],
    ],
    as_texts,
]


class NewBotRequest(ForceOption):
    path: File = argument(kw_only=False, metavar="PATH", help="The file to write, or a folder.")
    game: str = option(
        default=DEFAULT_GAME,
        kw_only=False,
        metavar="GAME",
        completes="games",
        help="See `arena games`.",
    )
    language: str | None = option(
        default=None,
        metavar="NAME",
        help="python, javascript, c++, rust or java. [default: python]",
    )


class BotRequest(Request):
    bot: OneBot = argument(kw_only=False, metavar="BOT", help="A path, or any other bot spec.")


class CheckRequest(BotRequest, OpeningsOption, TrialOptions):
    deals: int = option(default=10, least=1, metavar="N", help="With each built-in bot.")
    check_time: float = option(
        default=300.0, above=0, metavar="SECONDS", help="End a bot's trial games after this long."
    )


class DebugRequest(ClockChanges, BotRequest, SiteOption, UnconfinedOption, NoticeOption):
    case: PlayedGame = argument(
        default=LAST,
        kw_only=False,
        metavar="[CASE]",
        help="A file from `arena bot check`, a game's id, or exported games. "
        "With --to, last is your last forfeit.",
    )
    within: MaybeText = argument(
        default=None, kw_only=True, metavar="[ID]", help="Which exported game. [default: a forfeit]"
    )
    pdb: bool = option(default=False, kw_only=False, help="Stop as the decision begins.")
    move: int | None = option(
        default=None, least=1, metavar="N", help="Meet this move, and not the forfeit."
    )
    move_time: float | None = option(
        default=None, above=0, metavar="SECONDS", help="For a move. [default: the game's]"
    )
    reserve: float | None = option(
        default=None, least=0, metavar="SECONDS", help="For the game. [default: the game's]"
    )


class EvaluationRequest(SeedOption, OpeningsOption, TermsOptions, RunOptions):
    bot: OneBot = keyword(kw_only=False)
    against: MaybeBot = keyword(default=None, kw_only=False)
    deals: int = 100


class ExamRequest(
    ForceOption, SeedOption, TermsOptions, WorkersOption, SpendingOptions, ProgressOptions
):
    bot: MaybeBot = argument(default=None, kw_only=False, metavar="BOT", help="The bot to examine.")
    against: MaybeBot = option(
        default=None, metavar="BOT", help="A second bot, to compare it with."
    )
    size: int | None = option(
        default=None,
        least=1,
        most=MOST_POSITIONS,
        metavar="N",
        help="How many positions. [default: 100; 40 if none ship; all of a file]",
    )
    positions: MaybeFile = option(default=None, metavar="FILE", help="Use positions that you made.")
    make: MaybeFile = option(
        default=None, metavar="FILE", help="Write fresh positions, and use those."
    )
    calls: MaybeFile = option(
        default=None, metavar="FILE", help="Write language models' calls, as JSON Lines."
    )


class TuningRequest(SeedOption, OpeningsOption, TermsOptions, ClusterOptions, ProgressOptions):
    bot: OneBot = argument(kw_only=False, metavar="BOT", help="The bot, with any fixed options.")
    param: Ranges = option(
        default=(), metavar="NAME=LOW:HIGH", help="An option to search, and its range."
    )
    against: Bots = option(
        default=(), metavar="BOT", help="An opponent, or a partner. [default: heuristic]"
    )
    games: int = option(
        default=6000, least=1, most=10_000_000, metavar="N", help="The most to play, in all."
    )


class TrainingRequest(SeedOption, RulesOptions, WorkersOption, ProgressOptions):
    out: File = option(
        kw_only=False, metavar="FILE", help="The model. If it exists, training goes on from it."
    )
    minutes: float | None = option(
        default=None, metavar="N", help="How long to train. [default: 5]"
    )
    games: int | None = option(
        default=None, least=1, metavar="N", help="Stop after so many, which is repeatable."
    )
    from_: MaybeText = option(
        default=None, metavar="FILE", help="Start from a model for similar rules."
    )


class BalanceRequest(
    ForceOption, SeedOption, OpeningsOption, TermsOptions, WorkersOption, LuckOption
):
    bot: Bots = option(
        default=(),
        metavar="BOT",
        completes="bots",
        help="Repeat it to see if skill pays. [default: heuristic]",
    )
    against: Annotated[Converted[PathLike | GameOrName, GameOrName], as_text] = option(
        default=None,
        metavar="PRESET_OR_DECK",
        completes="presets",
        help="Compare with a preset as it ships, or with another deck under the same options.",
    )
    sweep: str | None = option(
        default=None, metavar="KEY=A,B,...", help="Compare values of one option."
    )
    deals: int = option(default=4000, metavar="N", help="For each version and bot.")
    out: MaybeFile = option(default=None, metavar="FILE.html", help="Also write it as a web page.")
