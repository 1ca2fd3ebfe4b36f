"""The files and folders at the top of a download, whether that is a folder or a zip."""

import os
import stat
import zipfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bots.loading import zips
from bots.loading.bundle import ENCRYPTED, MOST_BYTES, MOST_FILES, is_litter, too_large
from bots.loading.manifest import checked
from engine.errors import ArenaError, UsageError, quote

MOST_NAMES = 500_000  # in a zipped download, counting litter
LARGEST_FILE = 2 * MOST_BYTES  # as for a zipped entry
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

    def read(self) -> bytes:
        """Return a file's bytes."""
        if self.members is not None:
            return self._unzip(self.members[()], LARGEST_FILE)
        if not stat.S_ISREG(self.path.lstat().st_mode):
            raise ArenaError(f"{quote(self.name)} is a link or a special file. Copy it in instead.")
        if self.path.stat().st_size > LARGEST_FILE:
            raise too_large(self.path)
        return self.path.read_bytes()

    def on_disk(self, scratch: Path) -> Path:
        """Return where it lies, having unpacked it into a scratch folder if need be."""
        if self.members is None:
            return self.path
        if len(self.members) > MOST_FILES:
            raise too_large(self.path)
        top = scratch / checked(self.name)
        room = LARGEST_FILE
        for parts, member in self.members.items():
            path = top / checked("/".join(parts)) if parts else top
            path.parent.mkdir(parents=True, exist_ok=True)
            room -= write_new(path, self._unzip(member, room))
        return top

    def _unzip(self, member: zipfile.ZipInfo, room: int) -> bytes:
        assert self.archive is not None
        if stat.S_ISLNK(member.external_attr >> 16):
            raise ArenaError(f"{quote(member.filename)} is a link. Put the file itself in the zip.")
        try:
            data = zips.read_member(self.archive, member, room + 1)
        except zips.DAMAGE as error:
            problem = f"The download is damaged at {quote(member.filename)} ({error})"
            raise ArenaError(f"{problem}. Fetch it again.") from None
        if len(data) > room:
            raise too_large(self.path)
        return data


def write_new(path: Path, data: bytes) -> int:
    """Write a file, unless it exists: on macOS and Windows, perhaps under another case."""
    try:
        with path.open("xb") as file:
            return file.write(data)
    except FileExistsError:
        raise ArenaError(f"It has two files called {quote(path.name)}.") from None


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
        if parts and not (name.endswith("/") or is_skipped):  # `checked` refuses the `..` later
            members[parts] = member
    return Item(path, True, archive, members)
