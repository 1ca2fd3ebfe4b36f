"""What requests share. Each field is spelt as the option of the command that takes it."""

import math
import numbers
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bots.isolation.sandbox import Sandbox
from engine.catalog import configure, game_class
from engine.errors import UsageError, quote, suggest, unknown
from engine.game import Game
from tournaments.schedule.terms import MIXED, MOVE_TIME, Terms

DEFAULT_GAME = "mmoist"


def as_text(value: object) -> object:
    """Let a path stand for a spec, and a number for a seed or an id."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, numbers.Real) else value


def as_list(value: object) -> object:
    """Let one item stand for a list of one."""
    if value is None:
        return []
    return [value] if isinstance(value, str | os.PathLike) else value


Text = Annotated[str, BeforeValidator(as_text)]
Texts = Annotated[list[Text], BeforeValidator(as_list), Field(default_factory=list)]
Count = Annotated[int, Field(ge=1)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Workers = Annotated[int, Field(ge=1, le=256)]
Calls = Annotated[int, Field(ge=0)]
Anchor = str | tuple[str, float] | None
"""A bot and the Elo to hold it at: "random=0", or ("random", 0)."""


class UnknownKeyword(UsageError, TypeError):
    """A call named an option that it does not take."""


class Request(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )

    @classmethod
    def of(cls, /, **options: Any) -> Self:
        """Return a checked request, or raise a `UsageError` that names the first fault."""
        for keyword in options:
            if keyword not in cls.model_fields:
                advice = suggest(keyword, cls.model_fields)
                raise UnknownKeyword(f"Unknown option {quote(keyword)}. {advice}")
        try:
            return cls(**options)
        except ValidationError as error:
            fault = error.errors()[0]
            keyword = str(fault["loc"][0])
            if keyword not in options:
                raise UsageError(f"`{keyword}` is needed.") from None
            value = quote(options[keyword])
            raise UsageError(f"`{keyword}` cannot be {value}. {fault['msg']}.") from None


class LuckOption(Request):
    adjust_luck: bool | None = None
    """Whether to rate by each score less its luck. Unasked, only a contest's tournaments are."""


class UnconfinedOption(Request):
    allow_unconfined: bool = False
    """Whether submitted entries may run on a machine that cannot confine them."""

    def permitting(self, sandbox: Sandbox | None) -> Sandbox | None:
        """Return a stored sandbox, as this request may use it."""
        return sandbox and replace(sandbox, allows_unconfined=self.allow_unconfined)


class WorkerOptions(Request):
    """Who plays. Neither is stored, or changes a game."""

    workers: Workers | None = None
    cluster: str | None = None


class RulesOptions(Request):
    game: str | Game | None = None
    preset: str | None = None
    set: dict[str, Any] | Annotated[list[str], BeforeValidator(as_list)] = Field(
        default_factory=list
    )
    """The game's options: {"hand_limit": 7}, or ["hand_limit=7"]."""
    deck: Path | None = None

    @property
    def game_name(self) -> str:
        if isinstance(self.game, Game):
            return self.game.name
        return DEFAULT_GAME if self.game is None else self.game

    @property
    def changes_rules(self) -> bool:
        return bool(self.preset or self.set or self.deck)

    @property
    def gives_rules(self) -> bool:
        """Whether it says more of the rules than a game's name."""
        return self.changes_rules or isinstance(self.game, Game)

    def settings(self) -> dict[str, Any]:
        if isinstance(self.set, dict):
            return self.set
        pairs = [setting.partition("=") for setting in self.set]
        for key, equals, _ in pairs:
            if not equals:
                raise UsageError(f"Write `set` as KEY=VALUE, not {quote(key)}.")
        return {key: value for key, _, value in pairs}

    def rules(self, name: str | None = None, defaults: Mapping[str, Any] | None = None) -> Game:
        """Return the game that was asked for, or the one named. A `Game` is taken as it is."""
        if isinstance(self.game, Game):
            if self.changes_rules:
                raise UsageError("A Game has its rules already. Give `game` as a name instead.")
            return self.game
        options = {**(defaults or {}), **self.settings()}
        return configure(name or self.game_name, self.preset, self.deck, options)

    def rated_rules(self, name: str | None = None) -> Game:
        """Return the game with the defaults that it has when bots are rated at it."""
        if isinstance(self.game, Game):
            return self.rules()
        return self.rules(name, game_class(name or self.game_name).rated_options)


class BotOptions(UnconfinedOption):
    """The clock, and the confinement of bots that bring their own files."""

    move_time: float = MOVE_TIME
    isolation: Literal["process", "none"] = "process"
    memory: Text | None = None
    start_time: float = Sandbox.start_time
    allow_network: bool = False
    no_builtins: bool = False
    own_models: bool = False

    def sandbox(self) -> Sandbox | None:
        if self.isolation == "none":
            if self.memory or self.no_builtins:
                raise UsageError(
                    "`memory` and `no_builtins` need isolation. Leave one or other out."
                )
            return None
        megabytes = read_megabytes(self.memory) if self.memory else Sandbox.memory
        return Sandbox(
            memory=megabytes,
            start_time=self.start_time,
            allows_network=self.allow_network,
            allows_built_ins=not self.no_builtins,
            allows_own_models=self.own_models,
            allows_unconfined=self.allow_unconfined,
        )


def read_megabytes(text: str) -> int:
    size = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) *(?:([mg])i?b?)?", text.casefold())
    if size is None:
        raise UsageError(f"Write `memory` in MB, or as 512M or 2G, not {quote(text)}.")
    return int(float(size[1]) * (1024 if size[2] == "g" else 1))


def read_anchor(anchor: Anchor, terms: Terms, labels: Sequence[str]) -> tuple[str, float] | None:
    """Return the label and the Elo of an anchor, which must be one of these bots."""
    if anchor is None:
        return None
    if terms.seating == MIXED:
        raise UsageError("The mixed seating has no Elo to anchor. Leave `anchor` out.")
    name, number = anchor.rpartition("=")[::2] if isinstance(anchor, str) else anchor
    try:
        elo = float(number)
    except ValueError:
        elo = math.nan
    if not name or not abs(elo) <= 1e6:
        raise UsageError(f"Write `anchor` as NAME=ELO, such as random=0, not {quote(anchor)}.")
    if name not in labels:
        raise unknown("anchor", name, labels)
    return name, elo
