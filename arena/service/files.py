"""Files that are written. One that cannot or must not be is refused before any work is done."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

from arena.service.workspace import Workspace
from engine.errors import AlreadyExists, ArenaError, UsageError

Input = Path | str | None


def check_free(out: Path, force: bool) -> None:
    if os.path.lexists(out) and not force:
        raise AlreadyExists(out)


def is_same_file(one: Path, other: Input) -> bool:
    return bool(other and one.exists() and os.path.exists(other) and one.samefile(other))  # noqa: PTH110


def check_file(out: Path, force: bool, *inputs: Input, keyword: str = "out") -> None:
    """Not even `force` replaces one of the work's own inputs."""
    if out.is_dir():
        raise UsageError(f"{out} is a folder. Name a file for `{keyword}`.")
    if not out.parent.is_dir():
        raise ArenaError(f"There is no folder {out.parent} for `{keyword}`. Make it first.")
    if any(is_same_file(out, each) for each in inputs):
        raise UsageError(f"{out} is an input. Choose another file for `{keyword}`.")
    check_free(out, force)


def check_out(
    workspace: Workspace, out: Path, force: bool, *inputs: Input, keyword: str = "out"
) -> None:
    """As `check_file`, for work that has a database."""
    if is_same_file(out, workspace.store.database.backend.path):
        raise UsageError(f"{out} is the database itself. Choose another file for `{keyword}`.")
    check_file(out, force, *inputs, keyword=keyword)


def check_page(workspace: Workspace, out: Path, force: bool, *inputs: Input) -> None:
    check_out(workspace, out, True, *inputs)
    if out.suffix.casefold() not in (".html", ".htm", ""):
        raise UsageError(f"This writes a web page, not a {out.suffix} file. End `out` with .html.")
    check_free(out, force)


def check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. Name a folder for `out`.")


def write_files(files: Mapping[str, bytes], out: Path) -> None:
    """Write files with plain names as a zip or as a folder, by the ending of `out`."""
    if out.suffix.casefold() == ".zip":
        out.write_bytes(zipped(files))
    else:
        write_folder(files, out)


def write_folder(files: Mapping[str, bytes], out: Path) -> None:
    check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (out / name).unlink(missing_ok=True)  # a link would lead out of the folder
        (out / name).write_bytes(data)


def zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
