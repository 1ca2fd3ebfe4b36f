"""A bot of several files, read from a folder or a zip and frozen as one archive."""

import io
import os
import stat
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from bots.loading import zips
from bots.loading.manifest import LONGEST_PATH, MANIFEST, Files, checked, leads_outside, manifest_of
from engine.errors import ArenaError, quote, shortage_behind

USUAL_BYTES = 20 * 1024 * 1024
"""The size of an entry, unless a contest's terms give another."""
MOST_BYTES = 200 * 1024 * 1024
"""The ceiling, which no contest's terms may pass."""
MOST_FILES = 1000
MOST_NAMES = 50_000  # counting folders and litter too
ENCRYPTED = 1
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "venv"}


def freeze(path: Path, most_bytes: int = MOST_BYTES) -> bytes:
    """Pack a folder or a zip as an archive. The same files always give the same bytes."""
    files: dict[str, bytes] = {}
    size = 0
    inner_zips = []
    try:
        for name, data in files_in_folder(path) if path.is_dir() else files_in_zip(path):
            files[unicodedata.normalize("NFC", name)] = data
            size += len(data)
            if name.casefold().endswith(".zip"):
                inner_zips.append(name)
            if size > most_bytes or len(files) > MOST_FILES:
                raise too_large(path, most_bytes)
    except OSError as error:
        unreadable = ArenaError(f"Cannot read {quote(path.name)}: {error.strerror or error}.")
        raise shortage_behind(error) or unreadable from None
    while files and len({name.split("/")[0] for name in files}) == 1 and "/" in min(files):
        files = {name.split("/", 1)[1]: data for name, data in files.items()}  # a wrapping folder
    has_code = any(name.casefold().endswith((".py", MANIFEST)) for name in files)
    if len(inner_zips) == 1 and path.is_dir() and not has_code:
        # As a course's site hands it over, perhaps with a report
        return freeze(path / inner_zips[0], most_bytes)
    folded = {name.casefold() for name in files}
    folders = {str(parent) for name in folded for parent in PurePosixPath(name).parents}
    if len(folded) < len(files) or folded & folders:
        raise ArenaError(f"{quote(path.name)} has two files or folders of the same name.")
    manifest_of(files)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            packed.writestr(member, files[name])
    return archive.getvalue()


def too_large(path: Path, most_bytes: int = MOST_BYTES) -> ArenaError:
    limits = f"{most_bytes >> 20} MB and {MOST_FILES:,} files"
    return ArenaError(f"{quote(path.name)} is past the limit of {limits}.")


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.casefold() in LITTER or name.endswith(":Zone.Identifier")


def files_in_folder(top: Path) -> Iterator[tuple[str, bytes]]:
    folders = [top]
    seen = 0
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if (seen := seen + 1) > MOST_NAMES:
                    raise too_large(top)
                if is_litter(entry.name):
                    continue
                path = Path(entry.path)
                inside = path.relative_to(top).as_posix()
                if entry.is_file(follow_symlinks=False):
                    with path.open("rb") as file:
                        yield checked(inside), file.read(MOST_BYTES + 1)
                elif not entry.is_dir(follow_symlinks=False):
                    raise ArenaError(
                        f"{quote(inside)} is a link or a special file. Copy it in instead."
                    )
                elif len(inside) > LONGEST_PATH:
                    checked(inside)
                else:
                    folders.append(path)


def files_in_zip(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.stat().st_size > 2 * MOST_BYTES:
        raise too_large(path)
    raw = path.read_bytes()
    if zips.most_members(raw) > MOST_NAMES:
        raise too_large(path)
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            for member in archive.infolist():
                name = str(PurePosixPath(zips.name_of(member).replace("\\", "/")))
                if any(map(is_litter, name.split("/"))) and not leads_outside(name):
                    continue
                checked(name)
                if stat.S_ISLNK(member.external_attr >> 16):
                    raise ArenaError(f"{quote(name)} is a link. Put the file itself in the zip.")
                if member.flag_bits & ENCRYPTED:
                    raise ArenaError(f"{quote(path.name)} needs a password. Zip it without one.")
                if not member.filename.endswith(("/", "\\")):
                    yield name, zips.read_member(archive, member, MOST_BYTES + 1)
    except zips.DAMAGE as error:
        problem = str(error)[:200] or "it ends too soon"
        raise ArenaError(f"{quote(path.name)} is not a zip that can be read: {problem}.") from None


class FrozenFiles(Mapping[str, bytes]):
    """The files of an archive from `freeze`. Each is read only when it is asked for."""

    def __init__(self, archive: bytes) -> None:
        self._packed = zipfile.ZipFile(io.BytesIO(archive))
        self._names = {checked(name): name for name in self._packed.namelist()}

    def __getitem__(self, name: str) -> bytes:
        return self._packed.read(self._names[name])

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def thaw(archive: bytes) -> Files:
    return FrozenFiles(archive)


def unpack(files: Files, folder: Path) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o700)  # any of them may be the command
