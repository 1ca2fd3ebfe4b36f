"""Blackboard: `{assignment}_{username}_attempt_{time}_{file}`, and a `.txt` receipt for each."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from tournaments.course.downloads.label import Known, Label, ids_after_title

NAME = re.compile(
    r"(?P<head>.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL
)


def read(names: Sequence[str], known: Known) -> dict[str, Label]:
    """The times are those on the university's clocks, with no zone."""
    matches = {name: found for name in names if (found := NAME.fullmatch(name))}
    usernames = ids_after_title({found["head"] for found in matches.values()}, "_", known)
    labels = {}
    for name, found in matches.items():
        with suppress(ValueError):  # no such date
            labels[name] = Label(
                id=usernames.get(found["head"], found["head"]),
                ends_at=found.end("head"),
                file=found["file"],
                attempt=datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S"),
            )
    return labels
