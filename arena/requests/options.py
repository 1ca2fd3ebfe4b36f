"""The groups of options that many requests share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Union

from arena.requests.base import Converted, MaybeFile, MaybeText, Request, as_texts, option
from bots.isolation.sandbox import Sandbox
from bots.time_control import TimeControl
from engine.errors import UsageError, quote
from tournaments.defaults import CONCURRENCY, DEFAULT_GAME, MOST_OPENINGS, MOVE_TIME

if TYPE_CHECKING:
    from engine.game import Game
    from tournaments.runner.spending import SpendingLimits
    from tournaments.schedule.goal import Goal

RULES = "Rules"
LIMITS = "Limits on bots"
WORKERS = "Workers"
MODELS = "Language models"

GameOrName = Union[str, "Game", None]
Settings = Annotated[
    Converted[Mapping[str, Any] | Sequence[str] | str | None, list[str] | dict[str, Any]], as_texts
]


class NoticeOption(Request):
    on_notice: Callable[[str], object] | None = None
    """Gets each sentence that the command would print on standard error."""

    def tell(self, sentence: str) -> None:
        if self.on_notice:
            self.on_notice(sentence)


class ProgressOptions(NoticeOption):
    """How a program follows long work, and stops it."""

    on_progress: Callable[[Any], object] | None = None
    stop: Event | None = None


class SeedOption(Request):
    seed: MaybeText = option(
        default=None, metavar="SEED", help="The same seed gives the same games. [default: secret]"
    )


class ForceOption(Request):
    force: bool = option(default=False, help="Replace an output file that exists.")


class SiteOption(Request):
    to: str | None = option(
        default=None, metavar="URL", help="Ask a contest's site, with the token in ARENA_TOKEN."
    )


class RosterOption(Request):
    roster: MaybeFile = option(
        default=None, metavar="FILE.csv", help="A class list, or a course's gradebook."
    )


class LuckOption(ProgressOptions):
    adjust_luck: bool | None = option(
        default=None,
        help="Rate by each score less its luck, which needs fewer games. "
        "[default: yes in a new tournament, and as it was set up in a stored one]",
    )


class UnconfinedOption(Request):
    allow_unconfined: bool = option(
        default=False, section=LIMITS, help="Run entries even where they cannot be confined."
    )

    def permitting(self, sandbox: Sandbox | None) -> Sandbox | None:
        """Return a stored sandbox, as this request may use it."""
        return sandbox and replace(sandbox, allows_unconfined=self.allow_unconfined)


class WorkersOption(Request):
    workers: int | None = option(
        default=None,
        least=1,
        most=256,
        metavar="N",
        section=WORKERS,
        help="Processes that play. [default: one a core]",
    )


class ClusterOptions(WorkersOption):
    """Who plays. Neither is stored, or changes a game."""

    cluster: str | None = option(
        default=None,
        metavar="tcp://HOST:PORT",
        section=WORKERS,
        help="Play on a Dask scheduler's workers.",
    )


class CallsOption(Request):
    max_calls: int | None = option(
        default=None, least=0, metavar="N", section=MODELS, help="Stop after so many paid calls."
    )


class ReplyOptions(CallsOption):
    reuse_replies: bool = option(
        default=False, section=MODELS, help="Let other runs' stored replies answer for a model."
    )
    forfeit_cut_offs: bool = option(
        default=False, section=MODELS, help="A model that runs out of its default tokens loses."
    )


class SpendingOptions(ReplyOptions):
    """What one run may ask of language models."""

    concurrency: int = option(
        default=CONCURRENCY,
        least=1,
        most=256,
        metavar="N",
        section=MODELS,
        help="Games at once with language models.",
    )
    max_cost: float | None = option(
        default=None, least=0, metavar="AMOUNT", section=MODELS, help="Stop once this is spent."
    )

    def limits(self) -> "SpendingLimits":
        from tournaments.runner.spending import SpendingLimits

        return SpendingLimits(
            concurrency=self.concurrency,
            calls=self.max_calls,
            cost=self.max_cost,
            reuses_replies=self.reuse_replies,
            forfeits_cut_offs=self.forfeit_cut_offs,
        )


class RunOptions(LuckOption, ClusterOptions, SpendingOptions, UnconfinedOption):
    """What one run may use. None of it changes a game."""


def as_duration(value: object) -> object:
    """Let a number of seconds, or a `timedelta`, stand for a text such as 90s."""
    if isinstance(value, timedelta):
        value = value.total_seconds()
    return f"{value:f}s" if isinstance(value, int | float) else value


class GoalOptions(Request):
    """How long to play. A subclass describes its `deals`."""

    deals: int | None = None
    margin: float | None = option(
        default=None,
        least=0.01,
        most=1000,
        metavar="ELO",
        help="Play until the bots are rated this closely.",
    )
    within: Annotated[Converted[str | float | timedelta | None, str | None], as_duration] = option(
        default=None, metavar="DURATION", help="End by then, fairly: 90s, 20m or 8h."
    )

    def goal(self) -> "Goal | None":
        from tournaments.schedule.goal import goal_for

        return goal_for(self.deals, self.margin, self.within)


class RulesOptions(Request):
    game: GameOrName = option(
        default=None,
        metavar="GAME",
        completes="games",
        help=f"See `arena games`. [default: {DEFAULT_GAME}]",
    )
    preset: str | None = option(
        default=None,
        metavar="NAME",
        section=RULES,
        completes="presets",
        help="A named set of the game's options.",
    )
    set: Settings = option(
        default=(), metavar="KEY=VALUE", section=RULES, help="Change one of the game's options."
    )
    deck: MaybeFile = option(
        default=None,
        metavar="PATH",
        section=RULES,
        help="A deck of your own: see `arena rules --export-deck`.",
    )

    @property
    def loaded_game(self) -> "Game | None":
        """The game, if it was given as an object and not by name."""
        return None if isinstance(self.game, str) else self.game

    @property
    def game_name(self) -> str:
        if self.game is None:
            return DEFAULT_GAME
        return self.game if isinstance(self.game, str) else self.game.name

    @property
    def changes_rules(self) -> bool:
        return bool(self.preset or self.set or self.deck)

    @property
    def gives_rules(self) -> bool:
        """Whether it says more of the rules than a game's name."""
        return self.changes_rules or self.loaded_game is not None

    def settings(self) -> dict[str, Any]:
        if isinstance(self.set, dict):
            return self.set
        pairs = [setting.partition("=") for setting in self.set]
        for key, equals, _ in pairs:
            if not equals:
                raise UsageError(f"Write `set` as KEY=VALUE, not {quote(key)}.")
        return {key: value for key, _, value in pairs}

    def rules(self, name: str | None = None, defaults: Mapping[str, Any] | None = None) -> "Game":
        """Return the game that was asked for, or the one named. A `Game` is taken as it is."""
        from engine.catalog import configure

        if self.loaded_game:
            if self.changes_rules:
                raise UsageError("A Game has its rules already. Give `game` as a name instead.")
            return self.loaded_game
        options = {**(defaults or {}), **self.settings()}
        return configure(name or self.game_name, self.preset, self.deck, options)

    def rated_rules(self, name: str | None = None) -> "Game":
        """Return the game with the defaults that it has when bots are rated at it."""
        from engine.catalog import game_class

        if self.loaded_game:
            return self.rules()
        return self.rules(name, game_class(name or self.game_name).rated_options)


class OpeningsOption(Request):
    openings: int | None = option(
        default=None,
        least=0,
        most=MOST_OPENINGS,
        metavar="N",
        section=RULES,
        help="Begin each deal with N random moves. [default: a few, in a game with no chance]",
    )


class MemoryOption(Request):
    memory: MaybeText = option(
        default=None,
        metavar="MB",
        section=LIMITS,
        help=f"For each isolated bot. [default: {Sandbox.memory}]",
    )

    def megabytes(self, usual: int = Sandbox.memory) -> int:
        if not self.memory:
            return usual
        pattern = r"([0-9]{1,9}(?:\.[0-9]+)?) *(?:([mg])i?b?)?"
        size = re.fullmatch(pattern, self.memory.casefold())
        if size is None:
            raise UsageError(f"Write `memory` in MB, or as 512M or 2G, not {quote(self.memory)}.")
        return int(float(size[1]) * (1024 if size[2] == "g" else 1))


class ClockChanges(Request):
    """A clock of which either part may be left as it is. A subclass describes them."""

    move_time: float | None = None
    reserve: float | None = None

    def clock_from(self, usual: TimeControl) -> TimeControl:
        return TimeControl(
            usual.move_time if self.move_time is None else self.move_time,
            usual.reserve if self.reserve is None else self.reserve,
        )


class EntryTerms(NamedTuple):
    """Those of a contest's terms that only its database or its kit can give."""

    entry_size: int | None = None
    """In MB."""
    packages: Sequence[str] = ()
    imports: Sequence[str] | None = None
    """Both as in a `Sandbox`."""
    versions: Mapping[str, str] | None = None
    """From a kit: of the site's libraries, by their names."""
    python: str | None = None
    """From a kit: the site's version of it."""


class BotOptions(MemoryOption, UnconfinedOption):
    """The clock, and the confinement of bots that bring their own files."""

    entry_terms = EntryTerms()  # with no annotation it is no field, and no caller can give it

    move_time: float = option(
        default=MOVE_TIME,
        metavar="SECONDS",
        section=LIMITS,
        help="CPU time for a move; built-ins have no clock.",
    )
    reserve: float = option(
        default=0.0,
        least=0,
        metavar="SECONDS",
        section=LIMITS,
        help="CPU time for a whole game, which pays for moves that overrun.",
    )
    isolation: Literal["process", "none"] = option(
        default="process",
        section=LIMITS,
        help="Where a bot's file runs: none is for debugging your own.",
    )
    start_time: float = option(
        default=Sandbox.start_time,
        metavar="SECONDS",
        section=LIMITS,
        help="For an isolated bot to import and start.",
    )
    allow_network: bool = option(
        default=False, section=LIMITS, help="Let isolated bots use the network."
    )
    no_builtins: bool = option(
        default=False, section=LIMITS, help="Bar isolated bots from the built-in bots and models."
    )
    own_models: bool = option(
        default=False, section=LIMITS, help="With --no-builtins, let `ml` play a bot's own model."
    )

    def clock(self) -> TimeControl:
        return TimeControl(self.move_time, self.reserve)

    def sandbox(self) -> Sandbox | None:
        if self.isolation == "none":
            if self.memory or self.no_builtins:
                raise UsageError(
                    "`memory` and `no_builtins` need isolation. Leave one or other out."
                )
            return None
        return Sandbox(
            memory=self.megabytes(),
            start_time=self.start_time,
            allows_network=self.allow_network,
            allows_built_ins=not self.no_builtins,
            allows_own_models=self.own_models,
            allows_unconfined=self.allow_unconfined,
            packages=self.entry_terms.packages,
            imports=self.entry_terms.imports,
        )


class TermsOptions(RulesOptions, BotOptions):
    """What a contest's terms can give."""


class TrialOptions(SeedOption, TermsOptions, NoticeOption):
    """How a bot of one's own is tried out."""

    game: GameOrName = option(
        default=None,
        metavar="GAME",
        completes="games",
        help="See `arena games`. [default: the bot's first]",
    )
