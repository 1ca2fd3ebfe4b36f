"""Canvas: `{name}_[LATE_]{user's id}_{upload's id}_{file}`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from bots.loading.manifest import MANIFEST
from tournaments.contest.downloads.label import IsKnown, Label

NAME = re.compile(
    r"(?P<person>\S*?)_(?P<late>(?i:late)_)?(?P<id>[0-9]+)_"
    r"(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
RESUBMITTED = re.compile(r"(?P<stem>.+)-[0-9]{1,3}(?P<ending>\.\w+)")


def read(names: Sequence[str], is_known: IsKnown) -> dict[str, Label]:
    return {
        name: Label(
            id=found["id"],
            ends_at=found.end("upload" if found["upload"] else "id"),
            person=found["person"],
            file=found["file"],
            is_late=bool(found["late"]),
            upload=int(found["upload"] or 0),
        )
        for name in names
        if (found := NAME.fullmatch(name))
    }


def first_name_of(file: str, code: Mapping[str, bytes]) -> str:
    """Take off the `-1` that Canvas adds to a name that it has had from the student before.

    A student may number files too. So the number stays if the entry's `code` asks for one.
    """
    found = RESUBMITTED.fullmatch(file)
    if found is None:
        return file
    plain, numbered = found["stem"] + found["ending"], f"{found['stem']}-".encode(errors="replace")
    # No module can be imported by a name with a hyphen, so only a manifest could mean one.
    askers = (".toml",) if found["ending"].casefold() == ".py" else (".toml", ".py")
    is_asked_for = any(
        numbered in text for name, text in code.items() if PurePosixPath(name).suffix in askers
    )
    return file if is_asked_for and plain.casefold() != MANIFEST else plain
