"""Requests to run tournaments, and to rate, amend and export their results."""

from collections.abc import Sequence
from typing import Annotated, Literal

from arena.requests.base import (
    AnyBot,
    Bots,
    Converted,
    File,
    MaybeBot,
    MaybeFile,
    OneBot,
    Request,
    Texts,
    argument,
    as_bot,
    option,
)
from arena.requests.options import (
    RULES,
    ClockChanges,
    ForceOption,
    GoalOptions,
    LuckOption,
    OpeningsOption,
    RosterOption,
    RulesOptions,
    RunOptions,
    SeedOption,
    TermsOptions,
)
from tournaments.defaults import DEALS, PRIOR
from tournaments.schedule.sprt import Sprt

LONGEST_REASON = 1000


def as_words(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not 0 < len(value.strip()) <= LONGEST_REASON:
        raise ValueError(f"it should have 1 to {LONGEST_REASON:,} characters")
    return value.strip()


def as_anchor(value: object) -> object:
    if isinstance(value, list | tuple) and len(value) == 2:
        return as_bot(value[0]), value[1]
    return value


Anchor = Annotated[
    Converted[str | tuple[AnyBot, float] | None, str | tuple[str, float] | None], as_anchor
]


class AnchorOption(Request):
    anchor: Anchor = option(
        default=None, metavar="NAME=ELO", help="Hold one bot's rating. [default: a mean of 1500]"
    )


class PartnerOption(Request):
    partner: Bots = option(
        default=(), metavar="BOT", section=RULES, help="Fills the other seats. [default: heuristic]"
    )


class SeatingOptions(PartnerOption):
    seating: str | None = option(
        default=None,
        metavar="team|partner|mixed",
        section=RULES,
        help="In a co-operative game: each bot fills the table, sits beside --partner, or sits "
        "with every other. [default: team]",
    )


class NewTournamentOptions(SeedOption, OpeningsOption, TermsOptions):
    name: str | None = option(
        default=None, metavar="NAME", help="To store it under. [default: the game's, numbered]"
    )


class StoredTournamentRequest(Request):
    name: str = argument(
        kw_only=False, metavar="NAME", completes="tournaments", help="A stored tournament's name."
    )


class TournamentRequest(
    GoalOptions, NewTournamentOptions, SeatingOptions, AnchorOption, RunOptions
):
    bots: Bots = argument(
        default=(),
        kw_only=False,
        metavar="[BOT]...",
        completes="bots",
        help="Each as [LABEL=]SOURCE[:KEY=VALUE,...]. [default: the built-in bots]",
    )
    deals: int | None = option(
        default=None,
        metavar="N",
        help=f"Deals for each pairing; each is played from every seat. [default: {DEALS}]",
    )
    submitted: bool = option(default=False, help="Enter every submitted bot's latest version too.")
    format: str = option(
        default="round-robin", metavar="FORMAT", help="round-robin, gauntlet, swiss or knockout."
    )
    rounds: int | None = option(
        default=None, metavar="N", help="Of a Swiss. [default: as a knockout's]"
    )


class ResumeRequest(StoredTournamentRequest, AnchorOption, RunOptions):
    timeout: float | None = option(
        default=None, metavar="SECONDS", help="How long its language models get for each call."
    )


class ExtendRequest(GoalOptions, ResumeRequest):
    deals: int | None = option(
        default=None, kw_only=False, metavar="N", help="How many more for each pairing."
    )


class AddRequest(ResumeRequest):
    bots: Bots = argument(kw_only=False, metavar="BOT...", help="The newcomers.")


class ShowRequest(StoredTournamentRequest, AnchorOption, LuckOption):
    pass


class CompareRequest(Request):
    first: str = argument(
        kw_only=False, metavar="FIRST", completes="tournaments", help="A stored tournament's name."
    )
    second: str = argument(
        kw_only=False, metavar="SECOND", completes="tournaments", help="One with the same seed."
    )


class GameListRequest(ShowRequest):
    bot: MaybeBot = option(default=None, metavar="NAME", help="List only this bot's games.")
    result: Literal["win", "draw", "loss", "forfeit"] | None = option(
        default=None, help="List only the games that ended so."
    )


class AmendRequest(StoredTournamentRequest, LuckOption):
    bot: OneBot = argument(kw_only=False, metavar="BOT", help="One of its entrants.")
    reason: Annotated[Converted[str, str], as_words] = option(
        kw_only=False, metavar="TEXT", help="Why, for the record."
    )
    by: Annotated[Converted[str | None, str | None], as_words] = option(
        default=None, metavar="TEXT", help="Who decided. [default: your login]"
    )


class ExcludeRequest(AmendRequest):
    undo: bool = option(default=False, help="Make its games count again.")


class ReplayForfeitsRequest(AmendRequest, RunOptions):
    pass


class SprtRequest(NewTournamentOptions, RunOptions):
    new: MaybeBot = argument(default=None, kw_only=False, metavar="NEW", help="The changed bot.")
    old: MaybeBot = argument(
        default=None,
        kw_only=False,
        metavar="OLD",
        help="The bot to beat. [default: NEW@previous]",
    )
    elo0: float = option(default=Sprt.elo0, metavar="ELO", help="The gain under H0.")
    elo1: float = option(default=Sprt.elo1, metavar="ELO", help="The gain under H1.")
    alpha: float = option(default=Sprt.alpha, metavar="RATE", help="Of a false H1.")
    beta: float = option(default=Sprt.beta, metavar="RATE", help="Of a false H0.")
    model: Literal["logistic", "normalized"] = option(default=Sprt.model, help="The scale of Elo.")
    counts: str | Sequence[int] | None = option(
        default=None, metavar="A,B,C,D,E", help="Judge pairs played elsewhere, from 0 points to 2."
    )
    deals: int = option(default=20_000, metavar="N", help="The most to play.")


class LeaderboardRequest(
    RulesOptions, SeatingOptions, OpeningsOption, AnchorOption, ClockChanges, LuckOption
):
    move_time: float | None = option(
        default=None, metavar="SECONDS", section=RULES, help="The pool's clock."
    )
    reserve: float | None = option(
        default=None, least=0, metavar="SECONDS", section=RULES, help="The pool's reserve."
    )
    adjust_luck: bool | None = option(
        default=None,
        help="Rate by each score less its luck, which needs fewer games. "
        "[default: yes, if all the pool's tournaments are rated so]",
    )


class RateRequest(AnchorOption):
    file: File = argument(
        kw_only=False, metavar="FILE", help="A CSV file with a row for each game."
    )
    columns: Texts = option(
        default=(),
        metavar="ROLE=HEADING,...",
        help="Which column is which, as winner=Victor,loser=Beaten. The other roles are first, "
        "second, result, first_score, second_score, draw and deal. [default: by their headings]",
    )
    no_first_move: bool = option(default=False, help="It means nothing who is listed first.")
    prior: float = option(
        default=PRIOR, metavar="DEALS", help="Pseudo-deals for each player; 0 for none."
    )


class ExportRequest(StoredTournamentRequest, ForceOption, RosterOption, LuckOption):
    out: MaybeFile = option(
        default=None, metavar="FILE", help="The file to write. [default: standard output]"
    )
    format: Literal["csv", "jsonl", "json", "npz"] | None = option(
        default=None, help="Of the file. [default: csv, or as --out ends]"
    )
    standings: bool = option(default=False, help="The sheet of results: a row for each contestant.")
    bot: MaybeBot = option(default=None, metavar="NAME", help="One bot's own games and errors.")
    aliases: bool = option(
        default=False, help="Show entries by their aliases, as --bot does unasked."
    )
    real_names: bool = option(default=False, help="With --bot, name the other entries.")
    calls: bool = option(default=False, help="Language models' prompts and replies, as JSON Lines.")


class ReportRequest(ForceOption, ShowRequest):
    out: File = option(kw_only=False, metavar="FILE.html", help="The page to write.")
    real_names: bool = option(
        default=False, help="Show entries' names and errors, and not aliases."
    )
    since: str | None = option(
        default=None,
        metavar="NAME",
        help="Show movement since this one, or none. [default: the last]",
    )
