"""Canvas: `{name}_[LATE_]{user's id}_{upload's id}_{file}`."""

import re
from collections import Counter
from collections.abc import Sequence

from bots.loading.contents.strays import SOURCES, ending_of
from bots.loading.contents.tree import Tree
from bots.loading.manifest import MANIFEST
from tournaments.course.downloads.label import Known, Label

MOST_CODE = 1 << 20  # bytes that are searched for the names of files
NAME = re.compile(
    r"(?P<person>\S*?)_(?P<late>(?i:late)_)?(?P<id>[0-9]+)_"
    r"(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
# The number goes before all of a name's endings, and from the eighth time it is a UUID.
RESUBMITTED = re.compile(
    r"(?P<stem>.+?)-(?:[0-9]{1,3}|(?P<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))"
    r"(?P<ending>(?:\.[A-Za-z][A-Za-z0-9]*)*\.\w+|)"
)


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


def with_first_names(files: Tree) -> Tree:
    """Take off the `-1` that Canvas adds to a name that it has had from the student before.

    Of two uploads under one name, the later stays.
    """
    texts = {}
    room = MOST_CODE
    for name, file in files.items():
        if ending_of(name) in (".toml", ".py", *SOURCES) and file.size <= room and not file.is_link:
            texts[name] = file.read()
            room -= file.size
    manifests = b"\n".join(text for name, text in texts.items() if ending_of(name) == ".toml")
    code = b"\n".join(texts.values())
    fellows = Counter(map(without_number, files))
    return {
        # No module can be imported by a name with a hyphen, so only a manifest could mean one.
        first_name_of(name, manifests if ending_of(name) == ".py" else code, fellows): file
        for name, file in files.items()
    }


def first_name_of(file: str, code: bytes, fellows: Counter[str]) -> str:
    """A student may number files too.

    So the number stays if the entry's code asks for one, or if it is data that only the number
    tells from its `fellows`.
    """
    plain = without_number(file)
    found = RESUBMITTED.fullmatch(file)
    if found is None or plain.casefold() == MANIFEST:
        return plain
    if file.encode(errors="replace") in code:
        return file
    stem = re.escape(found["stem"].encode(errors="replace"))
    if not found["uuid"] and re.search(stem + rb"""-[\d{%*?'"]""", code):
        return file
    is_code = ending_of(file) in (".py", *SOURCES)
    is_named = plain.encode(errors="replace") in code
    return plain if found["uuid"] or is_code or is_named or fellows[plain] == 1 else file


def without_number(file: str) -> str:
    found = RESUBMITTED.fullmatch(file)
    return found["stem"] + found["ending"] if found else file
