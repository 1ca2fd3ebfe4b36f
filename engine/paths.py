"""Paths as people type them."""

from os import PathLike
from pathlib import Path


def expand_home(path: str | PathLike[str]) -> Path:
    """Replace a leading `~` with the home folder. As in a shell, an unknown `~name` stays."""
    try:
        return Path(path).expanduser()
    except (RuntimeError, ValueError):
        return Path(path)
