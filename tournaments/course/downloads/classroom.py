"""GitHub Classroom: a repository called `{assignment}-{username}`, as a folder or a zip."""

import re
from collections.abc import Sequence

from tournaments.course.downloads.label import Known, Label, ids_after_title

NAME = re.compile(r"(?P<head>[\w.-]+?)(?:(?:-main|-master)?\.zip)?")


def read(names: Sequence[str], known: Known) -> dict[str, Label]:
    heads = {name: found["head"] for name in names if (found := NAME.fullmatch(name))}
    usernames = ids_after_title(set(heads.values()), "-", known)
    return {
        name: Label(usernames.get(head, head), len(head), file=name) for name, head in heads.items()
    }
