"""Classes that installed packages offer through entry points."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from engine.errors import ArenaError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

T = TypeVar("T")


def installed(group: str) -> Mapping[str, "EntryPoint"]:
    return scan_packages(group, tuple(sys.path))


@lru_cache(maxsize=8)
def scan_packages(group: str, path: tuple[str, ...]) -> Mapping[str, "EntryPoint"]:
    """`path` is only the cache's key: a scan reads every package on `sys.path`."""
    from importlib.metadata import entry_points  # slow, and built-ins never need it

    return {point.name: point for point in sorted(entry_points(group=group), key=str)}


def load_plugin(group: str, name: str, base: type[T]) -> type[T]:
    point = installed(group).get(name)
    if point is None:
        raise ArenaError(f"The plugin {name!r} is no longer installed. Install it again.")
    try:
        found = point.load()
    except Exception as error:
        raise ArenaError(
            f"The plugin {name!r} ({point.value}) failed to load: {type(error).__name__}: {error}"
        ) from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise ArenaError(f"The plugin {name!r} ({point.value}) is not a {base.__name__} class.")
    return found
