"""The Python libraries that are installed here: their versions, their modules and their needs."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from importlib import invalidate_caches, metadata
from typing import NamedTuple, TypeVar

from engine.errors import MachineError

T = TypeVar("T")
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


class Library(NamedTuple):
    name: str
    """As pip knows it, in lower case and with hyphens."""
    version: str
    modules: tuple[str, ...]
    """What is written after `import`."""
    needs: tuple[str, ...]
    """Its requirements, as its metadata has them."""
    is_from_index: bool
    """False if it came from a folder or a URL, so that PyPI's of that name may be a stranger's."""

    @property
    def release(self) -> str:
        """Its version as PyPI has it, without a build's label such as +cpu."""
        return self.version.partition("+")[0]


def until_an_install(look_up: Callable[[str], T]) -> Callable[[str], T]:
    """Keep a function's answers until a package is installed or removed, as a site runs on."""

    @lru_cache(maxsize=1024)
    def kept(name: str, changes: tuple[int, ...]) -> T:
        invalidate_caches()
        return look_up(name)

    @wraps(look_up)
    def fresh(name: str) -> T:
        folders = [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]  # noqa: PTH112
        return kept(name, tuple(os.stat(path).st_mtime_ns for path in folders))  # noqa: PTH116

    return fresh


@until_an_install
def is_installed(name: str) -> bool:
    return bool(name) and any(True for _ in metadata.distributions(name=name))


@until_an_install
def find_library(name: str) -> Library | None:
    from packaging.utils import canonicalize_name

    if not is_installed(name):
        return None
    found = metadata.distribution(name)
    facts = found.metadata
    return Library(
        name=canonicalize_name(facts["Name"] or name),
        version=facts["Version"] or "0",
        modules=modules_of(found),
        needs=tuple(found.requires or ()),
        is_from_index=found.read_text("direct_url.json") is None,
    )


def modules_of(distribution: metadata.Distribution) -> tuple[str, ...]:
    # `Distribution.files` takes many times as long over a large library.
    paths = [
        line.partition(",")[0] for line in (distribution.read_text("RECORD") or "").split("\n")
    ]
    tops = {path.partition("/")[0] for path in paths if path.endswith((".py", ".so", ".pyd"))}
    names = {top.partition(".")[0] for top in tops if not top.endswith((".libs", ".data"))}
    names = names or set((distribution.read_text("top_level.txt") or "").split())
    return tuple(sorted(name for name in names if name.isidentifier()))


def libraries_with(module: str) -> list[Library]:
    """Return those that have a module of this name."""
    names = [each.name for each in metadata.distributions() if module in modules_of(each)]
    return [found for name in sorted(set(filter(None, names))) if (found := find_library(name))]


def with_needs(names: Iterable[str]) -> list[Library]:
    """Return those of these libraries that are installed, and then all that they depend on."""
    from packaging.requirements import InvalidRequirement, Requirement

    libraries: dict[str, Library] = {}
    wanted = [(name, "") for name in names]
    seen = set()
    for name, extra in wanted:  # which grows meanwhile
        library = find_library(name)
        if library is None or (library.name, extra) in seen:
            continue
        seen.add((library.name, extra))
        libraries[library.name] = library
        for text in library.needs:
            if not extra and "extra ==" in text:
                continue
            try:
                need = Requirement(text)
            except InvalidRequirement:
                continue
            if need.marker is None or need.marker.evaluate({"extra": extra}):
                wanted += [(need.name, each) for each in ("", *sorted(need.extras))]
    return list(libraries.values())


def check_installed(names: Iterable[str]) -> None:
    """Raise if this machine lacks one of a contest's libraries, which is no fault of an entry's."""
    for name in names:
        if not is_installed(name):
            raise MachineError(
                f"The contest's library {name} is not installed on the machine that plays, and "
                "no entry is blamed for that. The organiser must install it there."
            )
