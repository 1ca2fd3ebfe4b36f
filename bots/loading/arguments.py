"""Converts a spec's options to a constructor's arguments, by its annotations."""

import inspect
import math
import sys
import types
import typing
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any, Literal

from bots.attachment import Attachment
from engine.errors import UsageError, quote, suggest
from engine.options import SWITCH_WORDS

WANTED = {int: "a whole number", float: "a number", bool: "on or off"}


def parameters_of(cls: type) -> Mapping[str, inspect.Parameter]:
    if sys.version_info >= (3, 14):  # where annotations are evaluated only now, and may fail
        from annotationlib import Format

        return inspect.signature(cls, annotation_format=Format.FORWARDREF).parameters
    return inspect.signature(cls).parameters


def defaults_of(cls: type) -> dict[str, Any]:
    return {k: p.default for k, p in parameters_of(cls).items() if p.default is not p.empty}


def arguments_for(cls: type, options: Mapping[str, str], bot: str) -> dict[str, Any]:
    """The options as arguments, if the constructor takes them and needs no others."""
    parameters = parameters_of(cls)
    named = {
        name: parameter
        for name, parameter in parameters.items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    arguments: dict[str, Any] = {}
    for name, text in options.items():
        if name not in named and not takes_any:
            raise UsageError(f"{bot} has no option {quote(name)}. {suggest(name, named)}")
        kind = type_of(cls, named[name]) if name in named else Any
        try:
            arguments[name] = convert(text, kind)
        except UsageError:
            raise
        except ValueError:
            raise UsageError(
                f"The option {name} of {bot} must be {describe(kind)}, not {quote(text)}."
            ) from None
    for name, parameter in named.items():
        if name not in arguments and parameter.default is parameter.empty:
            raise UsageError(f"{bot} needs the option {name}. Add :{name}=VALUE to its spec.")
    return arguments


def type_of(cls: type, parameter: inspect.Parameter) -> Any:
    kind = parameter.annotation
    if isinstance(kind, str):
        try:
            kind = eval(kind, vars(inspect.getmodule(inspect.getattr_static(cls, "__init__"))))
        except Exception:  # a name imported only for type checkers, say
            kind = parameter.empty
    if kind is not parameter.empty:
        return kind
    return type(parameter.default) if isinstance(parameter.default, int | float | str) else Any


def alternatives(kind: Any) -> tuple[Any, ...]:
    if kind is Any:
        return int, float, str
    if typing.get_origin(kind) not in (typing.Union, types.UnionType):
        return (kind,)
    # Text fits anything, so it is tried last.
    return tuple(sorted(typing.get_args(kind), key=lambda each: each in (str, Path, Attachment)))


def choices_of(kind: Any) -> dict[str, Any] | None:
    if kind is bool:
        return SWITCH_WORDS
    if kind is type(None):
        return {"none": None}
    if typing.get_origin(kind) is Literal:
        return {str(value).casefold(): value for value in typing.get_args(kind)}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {member.name.casefold(): member for member in kind}
    return None


def convert(text: str, kind: Any) -> Any:
    for each in alternatives(kind):
        words = choices_of(each)
        if words is not None:
            if text.casefold() in words:
                return words[text.casefold()]
        elif each is Attachment:
            return Attachment.read(text)
        elif each in (int, float, str, Path):
            try:
                value = each(text)
            except ValueError:
                continue
            if each is not float or math.isfinite(value):
                return value
    raise ValueError(text)


def describe(kind: Any) -> str:
    unsupported = "annotated as int, float, bool, str, Path, a Literal or an Enum"
    return " or ".join(
        WANTED.get(each) or " or ".join(choices_of(each) or [unsupported])
        for each in alternatives(kind)
    )
