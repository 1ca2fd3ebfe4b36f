"""What a system writes into a file's name, ahead of whatever the student typed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from tournaments.files.csv_reader import words_of

FEW = 5


@dataclass(frozen=True)
class Label:
    id: str
    """The system's own for the student."""
    ends_at: int
    """How far into the name the system's ids reach."""
    person: str = ""
    """The student's name, as the system spells it."""
    file: str | None = ""
    """The student's own name for it. None for a page or a receipt that the system added."""
    is_late: bool | None = None
    attempt: datetime | None = None
    """When it was handed in, where a download holds several attempts."""
    upload: int | None = None
    """Rises with each upload, where a system renames a file that it has had before."""


class Known(NamedTuple):
    """What the roster says."""

    has_id: Callable[[str], bool]
    titles: Collection[str] = ()
    """Of its assignments, as words."""


def ids_after_title(heads: Collection[str], joint: str, known: Known) -> dict[str, str]:
    """Split each `{title}{joint}{id}`, where both the title and the id may hold the joint.

    Most of the heads share one title. It is the one that leaves the most ids of the roster, or else
    the longest. A head is left out if it has another title, or could be either of two students'.
    """
    hits: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    for head in heads:
        for title, rest in splits(head, joint):
            hits[title] += known.has_id(rest)
            covered[title] += 1
    titles = [title for title in covered if 2 * covered[title] > len(heads)]
    if len(heads) < FEW:  # too few to show where the title ends
        titles = [title for title in titles if words_of(title) in known.titles] or titles
    best = max(((hits[title], covered[title]) for title in titles), default=None)
    titles = sorted((title for title in titles if (hits[title], covered[title]) == best), key=len)
    if titles and not hits[titles[0]]:
        titles = titles[-1:]
    found = {}
    for head in heads:
        ids = [rest for title, rest in splits(head, joint) if title in titles]
        if len(ids) == 1:
            found[head] = ids[0]
    return found


def splits(head: str, joint: str) -> Iterator[tuple[str, str]]:
    for start in range(len(head)):
        if start == 0 or head[start - 1] == joint:
            yield head[:start], head[start:]
