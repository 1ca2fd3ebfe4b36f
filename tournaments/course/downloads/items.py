"""The files and folders at the top of a download, whether that is a folder or a zip."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bots.loading import zips
from bots.loading.contents.tree import (
    ENCRYPTED,
    File,
    Tree,
    file_at,
    file_in_zip,
    is_litter,
    tree_at,
    tree_of,
)
from engine.errors import ArenaError, UsageError, quote

MOST_NAMES = 500_000  # in a zipped download, counting litter
Members = dict[tuple[str, ...], zipfile.ZipInfo]


@dataclass(frozen=True)
class Item:
    path: Path
    """In a zip, as though the zip were a folder."""
    is_folder: bool
    archive: zipfile.ZipFile | None = None
    members: Members | None = None
    """In a zip: its files, by their paths from it."""

    @classmethod
    def at(cls, path: Path) -> "Item":
        return cls(path, os.path.isdir(path))  # noqa: PTH112  (never raises)

    @property
    def name(self) -> str:
        return self.path.name

    def inside(self) -> list["Item"]:
        """Return what a folder holds, less litter."""
        if self.members is None:
            return [
                Item.at(each) for each in sorted(self.path.iterdir()) if not is_litter(each.name)
            ]
        children: defaultdict[str, Members] = defaultdict(dict)
        for parts, member in self.members.items():
            children[parts[0]][parts[1:]] = member
        return [
            Item(self.path / name, () not in members, self.archive, members)
            for name, members in sorted(children.items())
        ]

    def file(self) -> File:
        """Return what is not a folder, ready to be read."""
        if self.members is None:
            return file_at(self.path)
        return self._in_zip(self.members[()])

    def tree(self, open_files: ExitStack) -> Tree:
        """List a folder."""
        if self.members is None:
            return tree_at(self.path, open_files)
        return tree_of(("/".join(parts), self._in_zip(m)) for parts, m in self.members.items())

    def _in_zip(self, member: zipfile.ZipInfo) -> File:
        assert self.archive is not None
        return file_in_zip(self.archive, member, Path(self.archive.filename or "").name)


def items_in(
    download: Path, is_a_wrapper: Callable[[Item], bool], open_files: ExitStack
) -> list[Item]:
    """Return what a download holds. A zip stays open until `open_files` is closed."""
    if download.is_dir():
        items = Item(download, is_folder=True).inside()
    elif download.suffix.casefold() == ".zip" and download.is_file():
        items = opened_zip(download, open_files).inside()
    else:
        raise UsageError(
            f"{download} is not a folder or a zip. With `each`, give a download of entries."
        )
    while len(items) == 1 and items[0].is_folder and is_a_wrapper(items[0]):
        items = items[0].inside()
    return items


def opened_zip(path: Path, open_files: ExitStack) -> Item:
    try:
        with path.open("rb") as file:
            chunks = iter(lambda: file.read(1 << 20), b"")
            if sum(map(zips.most_members, chunks)) > MOST_NAMES:
                raise ArenaError(f"{path.name} is past the limit of {MOST_NAMES:,} files.")
        archive = open_files.enter_context(zipfile.ZipFile(path))
    except zips.DAMAGE as error:
        raise ArenaError(f"{path.name} is not a zip that can be read: {error}.") from None
    members: Members = {}
    for member in archive.infolist():
        name = zips.name_of(member)
        if member.create_system == 0:  # some of Windows's tools part folders with backslashes
            name = name.replace("\\", "/")
        parts = PurePosixPath(name).parts
        if member.flag_bits & ENCRYPTED:
            raise ArenaError(f"{path.name} needs a password. Unpack it first.")
        if name.startswith(("/", "../")):
            raise ArenaError(f"The path {quote(name)} leads outside {path.name}.")
        is_skipped = any(is_litter(part) for part in parts if part != "..")
        if parts and not (name.endswith("/") or is_skipped):  # `tree_of` refuses the `..` later
            members[parts] = member
    return Item(path, True, archive, members)
