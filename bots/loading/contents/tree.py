"""Lists the files of a folder or a zip, less what tools leave in it. None is read until asked."""

import io
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from bots.loading import zips
from bots.loading.manifest import LONGEST_PATH, MANIFEST, OUR_PACKAGES, leads_outside
from engine.errors import ArenaError, quote, shortage_behind

MOST_NAMES = 150_000  # counting folders and litter too
LARGEST_ZIP = 2 << 30
LONGEST_WALK = 3 * LONGEST_PATH  # which leaves room for wrapping folders
DEEPEST = 30  # folders
ENCRYPTED = 1
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "venv"}
PARTS_OF_A_VENV = {"pyvenv.cfg", "cachedir.tag", "bin", "etc", "include", "lib", "lib64", "man"}
PARTS_OF_A_VENV |= {"scripts", "share"}
SIGNS_OF_A_VENV = {"pyvenv.cfg", "conda-meta"}
# A kit's README has our own source put in the kit's folder.
SIGNS_OF_OUR_SOURCE = {*OUR_PACKAGES, "pyproject.toml"}
PARTS_OF_OUR_SOURCE = {
    *SIGNS_OF_OUR_SOURCE,
    *("benchmarks", "docs", "examples", "tests", "build", "dist", "academia_arena.egg-info"),
    *("CHANGELOG.md", "LICENSE", "MANIFEST.in", "Makefile", "PKG-INFO", "README.md"),
    *("setup.cfg", "setup.py", "tsconfig.json", "uv.lock"),
}
SIGNS_OF_TOOLS = {*SIGNS_OF_A_VENV, "tournaments"}
WAY_UP = re.compile(r"(\.\./|/|[A-Za-z]:/)*")


class File(NamedTuple):
    size: int
    read: Callable[[], bytes]
    """It gives no more than `size` bytes, and raises an `ArenaError` if it cannot be read."""
    is_link: bool = False


Tree = dict[str, File]


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.casefold() in LITTER or name.endswith(":Zone.Identifier")


def environment_among(names: Collection[str]) -> Collection[str]:
    """Return those of a folder's names that belong to a virtual environment or to our source."""
    if all(name in names for name in SIGNS_OF_OUR_SOURCE):
        return PARTS_OF_OUR_SOURCE | (PARTS_OF_A_VENV if "pyvenv.cfg" in names else set())
    if SIGNS_OF_A_VENV.isdisjoint(names):
        return ()
    has_own_code = any(name.casefold().endswith((".py", MANIFEST)) for name in names)
    if "pyvenv.cfg" in names and has_own_code:  # as after `python -m venv .`
        return {name for name in names if name.casefold() in PARTS_OF_A_VENV}
    return names


def tree_at(path: Path, open_files: ExitStack) -> Tree:
    """List a folder or a zip. A zip stays open until `open_files` is closed."""
    try:
        if path.is_dir():
            return dict(files_in_folder(path))
        if path.stat().st_size > LARGEST_ZIP:
            raise ArenaError(f"{quote(path.name)} is past the limit of {LARGEST_ZIP >> 30} GB.")
        return tree_in_zip(open_files.enter_context(path.open("rb")), path.name)
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: Path, error: OSError) -> ArenaError:
    problem = ArenaError(f"Cannot read {quote(path.name)}: {error.strerror or error}.")
    return shortage_behind(error) or problem


def too_many_names(name: str) -> ArenaError:
    return ArenaError(f"{quote(name)} is past the limit of {MOST_NAMES:,} files and folders.")


def files_in_folder(top: Path) -> Iterator[tuple[str, File]]:
    folders = [top]
    seen = 0
    while folders:
        folder = folders.pop()
        entries = {}
        try:
            with os.scandir(folder) as found:
                for entry in found:
                    entries[entry.name] = entry
                    if (seen := seen + 1) > MOST_NAMES:
                        raise too_many_names(top.name)
        except PermissionError:
            if folder == top:
                raise
            yield folder.relative_to(top).as_posix(), File(0, partial(read_file, folder, 0), True)
        environment = environment_among(entries)
        for name, entry in entries.items():
            if is_litter(name) or name in environment:
                continue
            path = Path(entry.path)
            inside = unicodedata.normalize("NFC", path.relative_to(top).as_posix())
            if not entry.is_dir(follow_symlinks=False):
                yield inside, file_at(path)
            elif len(inside) <= LONGEST_WALK and inside.count("/") < DEEPEST:
                folders.append(path)


def file_at(path: Path) -> File:
    status = path.lstat()
    if stat.S_ISREG(status.st_mode):
        return File(status.st_size, partial(read_file, path, status.st_size))
    return link(path.name)


def read_file(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise unreadable(path, error) from None


def link(name: str) -> File:
    def refuse() -> bytes:
        raise ArenaError(f"{quote(name)} is a link or a special file. Copy it in instead.")

    return File(0, refuse, is_link=True)


def tree_in_zip(file: BinaryIO, title: str) -> Tree:
    if sum(map(zips.most_members, iter(lambda: file.read(1 << 20), b""))) > MOST_NAMES:
        raise too_many_names(title)
    try:
        archive = zipfile.ZipFile(file)
    except zips.DAMAGE as error:
        raise damaged(title, error) from None
    members = {zips.name_of(each).replace("\\", "/"): each for each in archive.infolist()}
    # `zip -r ada.zip ../ada` puts the way up in front of every name.
    way_up = WAY_UP.match(os.path.commonprefix(list(members)))  # noqa: RUF071
    start = way_up.end() if way_up else 0
    return tree_of(
        (name[start:], file_in_zip(archive, member, title)) for name, member in members.items()
    )


def zip_in(file: File, name: str) -> Tree:
    """List a zip that is itself one of a tree's files, as though it were a folder there."""
    inner = tree_in_zip(io.BytesIO(file.read()), posixpath.basename(name))
    return {f"{name}/{each}": found for each, found in inner.items()}


def file_in_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, title: str) -> File:
    def read() -> bytes:
        if member.flag_bits & ENCRYPTED:
            raise ArenaError(f"{quote(title)} needs a password. Zip it without one.")
        try:
            return zips.read_member(archive, member, member.file_size + 1)
        except zips.DAMAGE as error:
            raise damaged(title, error) from None

    if stat.S_ISLNK(member.external_attr >> 16):
        return link(member.filename)
    return File(member.file_size, read)


def damaged(title: str, error: BaseException) -> ArenaError:
    problem = str(error)[:200] or "it ends too soon"
    return ArenaError(f"{quote(title)} is not a zip that can be read: {problem}.")


def tree_of(files: Iterable[tuple[str, File]]) -> Tree:
    """Make a tree of files that are listed by their paths. A folder's path ends with a slash."""
    listed = []
    children: dict[tuple[str, ...], set[str]] = {}
    for name, file in files:
        if leads_outside(name):
            raise ArenaError(f"The path {quote(name)} leads outside the entry.")
        parts = PurePosixPath(unicodedata.normalize("NFC", name)).parts
        if len(name) > LONGEST_WALK or name.count("/") > DEEPEST or any(map(is_litter, parts)):
            continue
        for depth, part in enumerate(parts):
            if part in SIGNS_OF_TOOLS:
                children[parts[:depth]] = set()
        if parts and not name.endswith("/"):
            listed.append((parts, file))
    for parts, _ in listed if children else ():
        for depth, part in enumerate(parts):
            children.get(parts[:depth], set()).add(part)
    environments = {
        (*folder, name) for folder, names in children.items() for name in environment_among(names)
    }
    depths = set(map(len, environments))
    return {
        "/".join(parts): file
        for parts, file in listed
        if not any(parts[:depth] in environments for depth in depths)
    }
