"""A long list of moves as a few groups, by the words of their labels."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.move import Move

Labelled = tuple[str, Move]


class MoveGroup(NamedTuple):
    label: str
    members: Sequence[Labelled]


def grouped(moves: Sequence[Labelled], most: int) -> list[MoveGroup]:
    """Split two or more moves into at least 2 groups and at most `most`.

    They part at the first word in which they differ, or at its first letter, or else into runs.
    """
    same = len(shared_words([label for label, _ in moves]).split())
    by_word = split(moves, lambda words: " ".join(words[: same + 1]))
    if 1 < len(by_word) <= most:
        return by_word
    by_letter = split(moves, lambda words: " ".join([*words[:same], "".join(words[same:])[:1]]))
    are_squares = all(each.label[-1:].isalpha() for each in by_letter)
    if len(by_letter) > 1 and are_squares and len(by_word) > 2 * len(by_letter):
        groups = by_letter
    else:
        groups = by_word if len(by_word) > 1 else [MoveGroup(each[0], [each]) for each in moves]
    groups.sort(key=lambda group: natural_order(group.label))
    if len(groups) <= most:
        return groups
    size = max(math.ceil(len(groups) / most), min(most, math.ceil(math.sqrt(len(groups)))))
    if size > 10:
        size = math.ceil(size / 10) * 10
    runs = [groups[at : at + size] for at in range(0, len(groups), size)]
    return [
        MoveGroup(span(run, same), [member for each in run for member in each.members])
        for run in runs
    ]


def split(moves: Sequence[Labelled], key: Callable[[list[str]], str]) -> list[MoveGroup]:
    groups: dict[str, list[Labelled]] = {}
    for each in moves:
        groups.setdefault(key(each[0].split()), []).append(each)
    return [MoveGroup(label, members) for label, members in groups.items()]


def natural_order(label: str) -> list[tuple[str, int]]:
    """Return a key that puts "bid 9" before "bid 10"."""
    parts = re.findall(r"(\D*)(\d{0,9})", label.casefold())
    return [(letters, int(digits or 0)) for letters, digits in parts]


def span(run: Sequence[MoveGroup], same: int) -> str:
    """Return "bid 1 to 10"."""
    last = " ".join(run[-1].label.split()[same:])
    return f"{run[0].label} to {last}" if len(run) > 1 and last else run[0].label


def shared_words(labels: Sequence[str]) -> str:
    shared = []
    for words in zip(*(label.split() for label in labels), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return " ".join(shared)
