"""The earlier versions of a bot's file or folder: `my_bot.py@previous` and `my_bot.py@2`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bots.loading.spec import PREVIOUS
from engine.errors import NotFound, quote_path
from engine.paths import expand_home


@dataclass(frozen=True)
class FileVersion:
    place: str
    number: int
    kind: str
    digest: str
    """The hash of its code."""
    played: datetime
    """When it last played."""
    played_in: str
    """Such as "a match"."""
    is_passed_over: bool
    """Whether to beat it would prove little: it mostly forfeits, or lost a test to another."""

    @property
    def last_played(self) -> str:
        time = self.played.astimezone()
        return f"last played in {self.played_in} on {time.day} {time:%B %Y at %H:%M}"


def place_of(path: str) -> str:
    """Return what a path's versions are kept under, however it is spelt and from any folder."""
    return os.path.normcase(os.path.realpath(expand_home(path)))


def choose_version(
    versions: Sequence[FileVersion], path: str, wanted: str, digest_now: str | None
) -> FileVersion:
    """Return a version by its number, or else the last to play that differs from the file now."""
    name = quote_path(path)
    if not versions:
        raise NotFound(
            f"No version of {name} has played in this database, so there is no earlier one. "
            "Run `arena bot check` or `arena match` on it before you edit it, or name another bot."
        )
    if wanted == PREVIOUS:
        others = [each for each in versions if each.digest != digest_now]
        if not others:
            raise NotFound(
                f"{name} has not changed since it {versions[0].last_played}, and no other version "
                "of it has played in this database. Save your edit, or name another bot."
            )
        return max(others, key=lambda each: (not each.is_passed_over, each.played, each.number))
    for each in versions:
        if each.number == int(wanted):
            return each
    kept = ", ".join(str(each.number) for each in versions)
    raise NotFound(f"{name} has no version {wanted} in this database. Those kept are: {kept}.")
