"""A bot of several files, read from a folder or a zip and frozen as one archive."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from bots.loading.contents.selection import Selection, select
from bots.loading.contents.tree import tree_at
from bots.loading.manifest import Files, checked
from engine.errors import quote, warn

USUAL_BYTES = 20 * 1024 * 1024
"""The size of an entry, unless a contest's terms give another."""
MOST_BYTES = 200 * 1024 * 1024
"""The ceiling, which no contest's terms may pass."""


def freeze(path: Path, most_bytes: int = MOST_BYTES) -> bytes:
    """Pack the bot in a folder or a zip as an archive. The same bot always gives the same bytes."""
    selection = select_from(path, most_bytes)
    if remark := selection.warning():
        warn(f"{quote(path.absolute().name)}: {remark}")
    return packed(selection.files)


def select_from(path: Path, most_bytes: int) -> Selection:
    with ExitStack() as open_files:
        return select(tree_at(path, open_files), path.absolute().name, most_bytes)


def packed(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as written:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            written.writestr(member, files[name])
    return archive.getvalue()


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
