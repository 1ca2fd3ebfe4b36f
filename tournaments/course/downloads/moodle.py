"""Moodle: `{name}_{participant's id}_assignsubmission_{kind}_`, as a folder or before a file."""

import re
from collections.abc import Sequence

from tournaments.course.downloads.label import Known, Label

NAME = re.compile(
    r"(?P<person>.*?)_(?P<id>[0-9]+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)",
    re.DOTALL,
)


def read(names: Sequence[str], known: Known) -> dict[str, Label]:
    return {
        name: Label(
            id=found["id"],
            ends_at=found.end("id"),
            person=found["person"],
            file=found["file"] if found["kind"] == "file" else None,
        )
        for name in names
        if (found := NAME.fullmatch(name))
    }
