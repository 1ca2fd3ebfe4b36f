"""Chooses between the compiled modules and their source.

Python prefers a compiled module to the source beside it, so a stale one would silently ignore an
edited rule. A good build leaves a stamp of its sources' checksums; unless they all still match,
the source is what runs. `ARENA_PURE=1` asks for the source too, for a debugger or for coverage.
"""

import os
import sys
import zlib
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path

ROOT = Path(__file__).absolute().parent.parent
STAMP = "engine/build.stamp"
PACKAGES = ("engine", "bots", "tournaments")


def stamp_of(sources: list[str]) -> str:
    lines = [f"{zlib.crc32((ROOT / source).read_bytes()):08x} {source}" for source in sources]
    # A checkout shared by two Pythons has modules for each, but only the last build is fresh.
    return "\n".join([EXTENSION_SUFFIXES[0], *lines])


def source_was_asked_for() -> bool:
    return os.environ.get("ARENA_PURE", "0") not in ("", "0")


def why_uncompiled() -> str | None:
    """The reason that the source must run, or None if the compiled modules may."""
    if source_was_asked_for():
        return "ARENA_PURE is set"
    try:
        stamp = (ROOT / STAMP).read_text(encoding="utf-8")
    except OSError:
        return "it was installed without a C compiler"
    try:
        if stamp == stamp_of([line.partition(" ")[2] for line in stamp.splitlines()[1:]]):
            return None
    except OSError:
        pass
    return "its source has changed since it was compiled"


def choose_code() -> bool:
    """Hide the compiled modules if they may not run, and return whether they may."""
    if why_uncompiled() is None:
        return True
    for package in PACKAGES:
        for folder, _, _ in os.walk(ROOT / package):
            finder = FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))
            sys.path_importer_cache[folder] = finder
    return False
