"""Refuses a file that cannot or must not be written, before any work is done for it."""

import os
from pathlib import Path

from arena.service.workspace import Workspace
from engine.errors import ArenaError, UsageError


def check_place(out: Path, keyword: str = "out") -> None:
    if out.is_dir():
        raise UsageError(f"{out} is a folder. Name a file for `{keyword}`.")
    if not out.parent.is_dir():
        raise ArenaError(f"There is no folder {out.parent} for `{keyword}`. Make it first.")


def check_out(workspace: Workspace, out: Path, *inputs: Path | str | None) -> None:
    check_place(out)
    database = workspace.store.database.backend.path
    for path, what in [(database, "the database itself"), *((p, "an input") for p in inputs)]:
        if path and out.exists() and os.path.exists(path) and out.samefile(path):  # noqa: PTH110
            raise UsageError(f"{out} is {what}. Choose another file for `out`.")


def check_page(workspace: Workspace, out: Path, *inputs: Path | str | None) -> None:
    check_out(workspace, out, *inputs)
    if out.suffix.casefold() not in (".html", ".htm", ""):
        raise UsageError(f"This writes a web page, not a {out.suffix} file. End `out` with .html.")


def check_new(out: Path) -> None:
    if out.exists():
        raise UsageError(f"{out} already exists. Choose another name, or delete it.")
