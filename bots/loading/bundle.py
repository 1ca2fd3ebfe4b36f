"""A bot of several files, read from a folder or a zip and frozen as one archive."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from bots.loading.manifest import MANIFEST, Files, checked, leads_outside, manifest_of
from engine.errors import ArenaError, quote

MOST_BYTES = 20 * 1024 * 1024
MOST_FILES = 1000
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "venv"}


def freeze(path: Path) -> bytes:
    """Pack a folder or a zip as an archive. The same files always give the same bytes."""
    files: Files = {}
    size, zips = 0, []
    try:
        for name, data in files_in_folder(path) if path.is_dir() else files_in_zip(path):
            files[unicodedata.normalize("NFC", name)] = data
            size += len(data)
            if name.casefold().endswith(".zip"):
                zips.append(name)
            if size > MOST_BYTES or len(files) > MOST_FILES:
                raise too_large(path)
    except OSError as error:
        raise ArenaError(f"Cannot read {quote(path.name)}: {error.strerror or error}.") from None
    while files and len({name.split("/")[0] for name in files}) == 1 and "/" in min(files):
        files = {name.split("/", 1)[1]: data for name, data in files.items()}  # a wrapping folder
    has_code = any(name.casefold().endswith((".py", MANIFEST)) for name in files)
    if len(zips) == 1 and path.is_dir() and not has_code:
        return freeze(path / zips[0])  # as a course's site hands it over, perhaps with a report
    folded = {name.casefold() for name in files}
    if len(folded) < len(files) or folded & {
        str(p) for n in folded for p in PurePosixPath(n).parents
    }:
        raise ArenaError(f"{quote(path.name)} has two files or folders of the same name.")
    manifest_of(files)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            packed.writestr(member, files[name])
    return archive.getvalue()


def too_large(path: Path) -> ArenaError:
    limits = f"{MOST_BYTES >> 20} MB and {MOST_FILES:,} files"
    return ArenaError(f"{quote(path.name)} is past the limit of {limits}.")


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.casefold() in LITTER or name.endswith(":Zone.Identifier")


def files_in_folder(top: Path) -> Iterator[tuple[str, bytes]]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not is_litter(name)]
        for name in [*folders, *names]:
            path = Path(folder, name)
            inside = path.relative_to(top).as_posix()
            if is_litter(name):
                continue
            if path.is_symlink() or not (path.is_dir() or path.is_file()):
                raise ArenaError(
                    f"{quote(inside)} is a link or a special file. Copy it in instead."
                )
            if path.is_file():
                with path.open("rb") as file:
                    yield checked(inside), file.read(MOST_BYTES + 1)


def files_in_zip(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.stat().st_size > 2 * MOST_BYTES:
        raise too_large(path)
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                name = str(PurePosixPath(spelt(member).replace("\\", "/")))
                if any(map(is_litter, name.split("/"))) and not leads_outside(name):
                    continue
                checked(name)
                if stat.S_ISLNK(member.external_attr >> 16):
                    raise ArenaError(f"{quote(name)} is a link. Put the file itself in the zip.")
                if not member.filename.endswith(("/", "\\")):
                    with archive.open(member) as file:
                        yield name, file.read(MOST_BYTES + 1)
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error, ValueError) as error:
        raise ArenaError(f"{quote(path.name)} is not a zip that can be read: {error}.") from None


def spelt(member: zipfile.ZipInfo) -> str:
    """Return a member's name, which macOS writes in UTF-8 without saying so."""
    with suppress(UnicodeError):
        return (
            member.filename
            if member.flag_bits & 0x800
            else member.filename.encode("cp437").decode()
        )
    return member.filename


def thaw(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as packed:
        return {checked(name): packed.read(name) for name in packed.namelist()}


def unpack(files: Files, folder: Path) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o700)  # any of them may be the command
