"""A request, and the three ways of declaring one of its fields."""

import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import MISSING, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    Protocol,
    Self,
    TypeVar,
    Union,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
    runtime_checkable,
)

from engine.errors import UsageError, quote, suggest
from engine.stand_in import StandIn

if TYPE_CHECKING:
    from pydantic import BaseModel

    from bots.base import Bot
    from tournaments.record import Record

Given = TypeVar("Given")
Held = TypeVar("Held")


class Converted(Generic[Given, Held]):
    """The type of a field that takes more kinds of value than it holds.

    Write it as `Annotated[Converted[Given, Held], function]`.
    """

    if TYPE_CHECKING:

        def __get__(self, request: object, owner: type) -> Held: ...

        def __set__(self, request: object, value: Given) -> None: ...


def as_text(value: object) -> object:
    """Let a path stand for a spec, and a number for a seed or an id."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, numbers.Real) else value


def as_texts(value: object) -> object:
    """Let one item stand for a list of one."""
    if value is None:
        return []
    if isinstance(value, str | os.PathLike):
        return [as_text(value)]
    return list(map(as_text, value)) if isinstance(value, list | tuple) else value


def is_a_bot(value: object) -> bool:
    from bots.base import Bot

    return issubclass(value if isinstance(value, type) else type(value), Bot)


def as_bot(value: Any, label: str | None = None) -> object:
    """Let a `Bot` class or an instance stand for a spec, or for the name of an entrant."""
    if isinstance(value, str | os.PathLike | numbers.Real | None) or not is_a_bot(value):
        spec = as_text(value)
        return f"{label}={spec}" if label is not None and isinstance(spec, str) else spec
    from bots.loading.spec import BotObject

    cls = value if isinstance(value, type) else type(value)
    return BotObject(value, cls.__name__ if label is None else label)


def as_bots(value: object) -> object:
    """Let one bot stand for a list of one, and a dictionary give each its label."""
    if isinstance(value, Mapping):
        return [as_bot(bot, str(label)) for label, bot in value.items()]
    if isinstance(value, list | tuple):
        return list(map(as_bot, value))
    return [as_bot(value)] if is_a_bot(value) else as_texts(value)


def refusing_bots(advice: str) -> Callable[[object], object]:
    """Return a converter of texts, for where a class or an instance cannot serve."""

    def convert(value: object) -> object:
        items = list(value.values()) if isinstance(value, Mapping) else value
        if any(map(is_a_bot, items if isinstance(items, list | tuple) else [items])):
            raise Refusal(f"A class or an instance exists only in this process. {advice}")
        return as_texts(value)

    return convert


class Refusal(Exception):
    """A converter's own sentence, which pydantic lets through."""


@runtime_checkable
class GameResult(Protocol):
    """One game's document, as `match`, `replay`, `export` and `tournament_games` give it."""

    @property
    def scores(self) -> list[float]: ...

    def to_dict(self) -> dict[str, Any]: ...


def as_played_game(value: object) -> object:
    """Let a `Record`, or a game's document, stand for a game's id."""
    if isinstance(value, str | os.PathLike | numbers.Real):
        return as_text(value)
    from tournaments.record import Record

    if isinstance(value, GameResult) and "moves" not in (fields := value.to_dict()):
        return str(fields["id"])  # a line of a listing
    return StandIn(value, "game") if isinstance(value, Record | GameResult) else value


PathLike = str | os.PathLike[str]
Text = Annotated[Converted[PathLike | int, str], as_text]
MaybeText = Annotated[Converted[PathLike | float | None, str | None], as_text]
Texts = Annotated[Converted[Sequence[PathLike] | PathLike | None, list[str]], as_texts]
File = Annotated[Converted[PathLike, Path], as_text]
MaybeFile = Annotated[Converted[PathLike | None, Path | None], as_text]

AnyBot = Union[PathLike, "Bot", type["Bot"]]
OneBot = Annotated[Converted[AnyBot, str], as_bot]
MaybeBot = Annotated[Converted[AnyBot | None, str | None], as_bot]
Bots = Annotated[
    Converted[Sequence[AnyBot] | Mapping[str, AnyBot] | AnyBot | None, list[str]], as_bots
]
StoredBots = Annotated[
    Converted[Sequence[PathLike] | PathLike | None, list[str]],
    refusing_bots("A house bot is stored. Save its class in a .py file, and give that."),
]
PlayedGame = Annotated[
    Converted[Union[PathLike, int, "Record", GameResult], str],
    as_played_game,
]


@dataclass(frozen=True, kw_only=True)
class Field:
    role: Literal["argument", "option", "keyword"]
    """What it is at the command line, where a keyword is not offered."""
    default: Any = MISSING
    kw_only: bool = True
    help: str = ""
    metavar: str | None = None
    command_name: str | None = None
    """What its flag spells, if that is not the field's name."""
    opposite: str | None = None
    """What the flag that turns a switch off spells. By default, `no_` and the field's name."""
    section: str | None = None
    """Its heading in the help. Everyday options have none, and come first."""
    completes: str | None = None
    """The function of `arena.cli.completion` that suggests its values."""
    least: float | None = None
    most: float | None = None
    above: float | None = None
    given_type: Any = None
    held_type: Any = None
    convert: Callable[[Any], object] | None = None

    def annotated(self, annotation: Any) -> Self:
        if get_origin(annotation) is not Annotated:
            return replace(self, given_type=annotation, held_type=annotation)
        converted, convert = get_args(annotation)
        given, held = get_args(converted)
        return replace(self, given_type=given, held_type=held, convert=convert)


def argument(
    *,
    default: Any = MISSING,
    kw_only: bool,
    metavar: str,
    help: str,
    completes: str | None = None,
) -> Any:
    """Declare a field that a command takes by its position."""
    return Field(
        role="argument",
        default=default,
        kw_only=kw_only,
        metavar=metavar,
        help=help,
        completes=completes,
    )


def option(*, default: Any = MISSING, kw_only: bool = True, help: str, **details: Any) -> Any:
    """Declare a field that a command takes after a flag. The details are those of `Field`."""
    return Field(role="option", default=default, kw_only=kw_only, help=help, **details)


def keyword(*, default: Any = MISSING, kw_only: bool = True, **details: Any) -> Any:
    """Declare a field that only Python can give. A plain default does the same."""
    return Field(role="keyword", default=default, kw_only=kw_only, **details)


class UnknownKeyword(UsageError, TypeError):
    """A call named an option that it does not take."""


@dataclass_transform(kw_only_default=True, field_specifiers=(argument, option, keyword))
class Request:
    """Checked options. Making one raises a `UsageError` that names the first fault."""

    fields: ClassVar[Mapping[str, Field]] = {}
    """Its own first, and then those of each of its bases."""
    positional: ClassVar[Sequence[str]] = ()

    def __init_subclass__(cls) -> None:
        fields = {}
        for name, annotation in cls.__annotations__.items():
            declared = vars(cls).get(name, MISSING)
            if not isinstance(declared, Field):
                declared = keyword(default=declared)
            fields[name] = declared.annotated(annotation)
        inherited: list[str] = []
        for base in cast(Sequence[type[Request]], cls.__bases__):
            inherited += base.positional
            for name, field in base.fields.items():
                fields.setdefault(name, field)
        cls.fields = fields
        names = dict.fromkeys([*inherited, *fields])
        cls.positional = [name for name in names if not fields[name].kw_only]

    def __init__(self, /, *arguments: object, **options: object) -> None:
        if len(arguments) > len(self.positional):
            raise TypeError(f"Too many arguments. Name all but the first {len(self.positional)}.")
        for name, value in zip(self.positional, arguments, strict=False):
            if name in options:
                raise TypeError(f"`{name}` was given twice.")
            options[name] = value
        self.given = frozenset(options)
        """The fields that the caller named."""
        vars(self).update(checked(type(self), options))

    def changed(self, **changes: object) -> Self:
        """Return a copy with other values, which are taken as they are."""
        request = copy(self)
        vars(request).update(changes)
        return request

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.fields}


def checked(kind: type[Request], options: Mapping[str, object]) -> dict[str, Any]:
    """Return the value of each field."""
    from pydantic import ValidationError

    for name in options:
        if name not in kind.fields:
            raise UnknownKeyword(f"Unknown option {quote(name)}. {suggest(name, kind.fields)}")
    try:
        return dict(validator(cast(Any, kind))(**options))
    except Refusal as refusal:
        raise UsageError(str(refusal)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        if name not in options:
            raise UsageError(f"`{name}` is needed.") from None
        raise UsageError(f"`{name}` cannot be {quote(options[name])}. {fault['msg']}.") from None


def converted(convert: Callable[[Any], object], given: Any, check: Callable[[Any], Any]) -> object:
    value = convert(given)
    plain = check(value)  # which would make ordinary text of a stand-in
    items = value if isinstance(value, list | tuple) else [value]
    return value if any(isinstance(each, StandIn) for each in items) else plain


@cache
def validator(kind: type[Request]) -> type["BaseModel"]:
    import pydantic

    from engine.game import Game

    fields: dict[str, Any] = {}
    for name, field in kind.fields.items():
        checks: list[object] = [
            pydantic.Field(
                ... if field.default is MISSING else field.default,
                ge=field.least,
                le=field.most,
                gt=field.above,
                allow_inf_nan=None if field.above is None else False,
            )
        ]
        if field.convert:
            checks.append(pydantic.WrapValidator(partial(converted, field.convert)))
        fields[name] = Annotated[field.held_type, *checks]
    config = pydantic.ConfigDict(
        arbitrary_types_allowed=True, defer_build=True, extra="forbid", validate_default=True
    )
    model = pydantic.create_model(kind.__name__, __config__=config, **fields)
    model.model_rebuild(_types_namespace={"Game": Game})
    return model
