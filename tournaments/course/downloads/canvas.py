"""Canvas: `{name}_[LATE_]{user's id}_{upload's id}_{file}`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from bots.loading.manifest import MANIFEST
from tournaments.course.downloads.label import Known, Label

NAME = re.compile(
    r"(?P<person>\S*?)_(?P<late>(?i:late)_)?(?P<id>[0-9]+)_"
    r"(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
RESUBMITTED = re.compile(r"(?P<stem>.+)-[0-9]{1,3}(?P<ending>\.\w+)")


def read(names: Sequence[str], known: Known) -> dict[str, Label]:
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


def first_name_of(file: str, files: Mapping[str, bytes]) -> str:
    """Take off the `-1` that Canvas adds to a name that it has had from the student before.

    A student may number files too. So the number stays if the entry's code asks for one, or if it
    is data that only the number tells from another of the entry's `files`.
    """
    found = RESUBMITTED.fullmatch(file)
    if found is None:
        return file
    plain = found["stem"] + found["ending"]
    is_code = found["ending"].casefold() == ".py"
    if plain.casefold() == MANIFEST:
        return plain
    # No module can be imported by a name with a hyphen, so only a manifest could mean one.
    askers = (".toml",) if is_code else (".toml", ".py")
    code = b"\n".join(text for name, text in files.items() if PurePosixPath(name).suffix in askers)
    stem = re.escape(found["stem"].encode(errors="replace"))
    if re.search(stem + rb"""-[\d{%*?'"]""", code):
        return file
    fellows = [name for name in files if RESUBMITTED.sub(r"\g<stem>\g<ending>", name) == plain]
    is_named = plain.encode(errors="replace") in code
    return plain if is_code or is_named or len(fellows) == 1 else file
