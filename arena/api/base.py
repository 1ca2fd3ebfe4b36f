"""What all of `Arena`'s methods share: a workspace, and keywords that come from a request."""

import os
from collections.abc import Callable
from dataclasses import MISSING
from functools import wraps
from inspect import Parameter, Signature
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from arena.requests.base import PathLike, Request
from arena.service.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R", bound=Request)
T = TypeVar("T")


class Methods:
    def __init__(self, db: PathLike | None = None) -> None:
        """`db` is a file or a URL. By default it is `ARENA_DB`, or else the user's own file."""
        self._workspace = Workspace(db)
        if self._workspace.db and not os.path.isabs(self._workspace.db):  # noqa: PTH117
            # Resolve a relative path now, in case the working folder changes later.
            self._workspace.store  # noqa: B018

    def close(self) -> None:
        """Close the open tables, whose games stay saved, and let go of the database."""
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def takes(
    kind: Callable[P, R],
) -> Callable[[Callable[[Any, R], T]], Callable[Concatenate[Any, P], T]]:
    """Give a method the fields of a request as its parameters, for editors and for mypy too."""

    def decorate(method: Callable[[Any, R], T]) -> Callable[Concatenate[Any, P], T]:
        @wraps(method)
        def call(self: Any, /, *arguments: P.args, **options: P.kwargs) -> T:
            return method(self, kind(*arguments, **options))

        own = Parameter("self", Parameter.POSITIONAL_ONLY)
        vars(call).update(request=kind, __signature__=signature_of(cast(type[R], kind), own))
        return call

    return decorate


def request_of(method: Callable[..., object]) -> type[Request]:
    """Return the request that a method takes. One with no parameters takes an empty request."""
    return getattr(method, "request", Request)


def signature_of(kind: type[Request], *first: Parameter) -> Signature:
    """Return what `help` and notebooks show."""
    parameters = list(first)
    for name in dict.fromkeys([*kind.positional, *kind.fields]):
        field = kind.fields[name]
        parameters.append(
            Parameter(
                name,
                Parameter.KEYWORD_ONLY if field.kw_only else Parameter.POSITIONAL_OR_KEYWORD,
                default=Parameter.empty if field.default is MISSING else field.default,
                annotation=field.given_type,
            )
        )
    return Signature(parameters)
