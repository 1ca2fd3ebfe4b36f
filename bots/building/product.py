"""What a build has made: an archive of the files that are new or changed in its folder."""

import io
import json
import os
import platform
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from bots.building.complaints import BuildFailed
from bots.building.limits import Limits
from bots.isolation.scratch import is_folder
from bots.loading.contents.paths import folders_above
from bots.loading.manifest import LONGEST_PATH, Files
from engine.errors import quote, shortage_behind
from engine.words import count

# What compilers leave on the way, and no program needs.
LEFT_OVER = (".o", ".d", ".gch", ".pch", ".pdb", ".rlib", ".rmeta")
CARGO_FOLDER = re.compile(r"(.*/)?target/[^/]+/(deps|build|incremental|\.fingerprint)")


def collect(folder: Path, sources: Files, limits: Limits) -> bytes:
    """Return the product of a build that has ended."""
    archive = io.BytesIO()
    room = limits.product << 20
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.comment = json.dumps(this_system()).encode()
        for name, data in made_in(folder, sources, room):
            room -= len(data)
            if room < 0:
                raise BuildFailed(f"The build made more than {limits.product} MB to keep.")
            if len(packed.filelist) == limits.product_files:
                most = count(limits.product_files, "file")
                raise BuildFailed(f"The build made more than {most} to keep.")
            packed.writestr(name, data)
    return archive.getvalue()


def made_in(top: Path, sources: Files, most_bytes: int) -> Iterator[tuple[str, bytes]]:
    """No link is followed, and a file is read only far enough to show that it is too large."""
    waiting = [top]
    while waiting:
        path = waiting.pop()
        name = path.relative_to(top).as_posix()
        try:
            facts = path.lstat()
            if is_folder(facts):
                waiting += [] if CARGO_FOLDER.fullmatch(name) else sorted(path.iterdir())
                continue
            if not stat.S_ISREG(facts.st_mode):
                raise BuildFailed(
                    f"The build made {quote(name)}, which is a link or a special file. "
                    "Have it make a copy instead."
                )
            if name.endswith(LEFT_OVER):
                continue
            source = sources.get(name)
            if source is None and not is_plain(name):
                raise BuildFailed(f"The build made {quote(name)}, whose name is too long or odd.")
            handle = os.open(path, os.O_RDONLY | flags("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
            with os.fdopen(handle, "rb") as file:
                data = file.read(min(facts.st_size, max(most_bytes, len(source or b"")) + 1))
        except OSError as error:
            problem = f"The build made {quote(name)}, which cannot be read ({error.strerror})."
            raise shortage_behind(error) or BuildFailed(problem) from None
        if data != source:
            yield name, data


def is_plain(name: str) -> bool:
    return name.isprintable() and len(name) <= LONGEST_PATH and not {":", "\\"} & set(name)


def flags(*names: str) -> int:
    return sum(getattr(os, name, 0) for name in names)


def with_product(sources: Files, product: bytes) -> dict[str, bytes]:
    """Return the files that a built bot plays with."""
    with zipfile.ZipFile(io.BytesIO(product)) as packed:
        made = {name: packed.read(name) for name in packed.namelist()}
    folders = {folder for name in made for folder in folders_above(name)}
    # The build may have put a folder in a file's place, or a file in a folder's.
    kept = {
        name: data
        for name, data in sources.items()
        if name not in folders and made.keys().isdisjoint(folders_above(name))
    }
    if sys.platform == "win32":  # where rustc's `-o bot` makes a program without the ending
        programs = [name for name, data in made.items() if data.startswith(b"MZ")]
        made = {f"{name}.exe": made[name] for name in programs if "." not in name} | made
    return kept | made


def names_in(product: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(product)) as packed:
        return packed.namelist()


@cache
def this_system() -> tuple[str, list[int]]:
    """Return the kind of machine, and the version of its C library."""
    library = ""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            library = os.confstr("CS_GNU_LIBC_VERSION") or ""
    kind = f"{sys.platform} {platform.machine()} {library.partition(' ')[0]}"
    return kind, [int(number) for number in re.findall(r"\d+", library)]


def runs_here(product: bytes) -> bool:
    """Return False for what was built on another kind of machine, or against a newer C library."""
    with zipfile.ZipFile(io.BytesIO(product)) as packed:
        kind, library = json.loads(packed.comment)
    our_kind, our_library = this_system()
    return bool(kind == our_kind and library <= our_library)
