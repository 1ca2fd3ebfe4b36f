"""Finds the bot among all that was handed in: a `bot.toml`, or a Python file."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bots.loading.manifest import MANIFEST, Files, has_bot, no_one_bot
from bots.loading.mentions import Mentions
from bots.loading.strays import distance_from_the_work, ending_of, is_in_a_library, stem_of

USUAL_NAMES = MANIFEST, "bot.py"


class Start(NamedTuple):
    file: str
    rivals: Collection[str] = ()
    """The other files that might have been meant."""


def folders_above(name: str) -> Iterator[str]:
    """Yield the folders that a path is in, from its own to the top, which is ""."""
    while name:
        name = name.rpartition("/")[0]
        yield name


def folder_and_above(folder: str) -> list[str]:
    return [folder, *folders_above(folder)]


def rank_of(name: str) -> int:
    plain = posixpath.basename(name).casefold()
    return USUAL_NAMES.index(plain) if plain in USUAL_NAMES else len(USUAL_NAMES)


def has_usual_name(name: str) -> bool:
    return rank_of(name) < len(USUAL_NAMES)


def is_in_src(name: str) -> bool:
    return name.split("/")[-2:-1] == ["src"]


def outermost(names: Collection[str]) -> list[str]:
    """Return those that have none of the others in a folder above their own."""
    folders = set(map(posixpath.dirname, names))
    return [name for name in names if folders.isdisjoint(folders_above(posixpath.dirname(name)))]


def nearest_the_work(names: Collection[str]) -> list[str]:
    distances = {name: distance_from_the_work(name) for name in names}
    least = min(distances.values(), default=0)
    return [name for name in names if distances[name] == least]


def starts_in(files: Files) -> list[str]:
    """Return the files that a bot could start from, less any that a usual name plainly beats."""
    own = [name for name in sorted(files) if not is_in_a_library(name)]
    usual = [name for name in own if has_usual_name(name)]
    claimed = set(map(posixpath.dirname, nearest_the_work(usual)))
    modules = [
        name for name in own if ending_of(name) == ".py" and claimed.isdisjoint(folders_above(name))
    ]
    return usual + [name for name in modules if not has_usual_name(name) and has_bot(files[name])]


def find_start(files: Files, starts: list[str]) -> Start:
    modules = [name for name in files if ending_of(name) == ".py" and not is_in_a_library(name)]
    lone = outermost(nearest_the_work(modules))
    if len(lone) == 1 and lone[0] not in starts and leads_to(files, lone[0], starts):
        starts = [*starts, *lone]
    found = outermost(less_those_beside_src(files, nearest_the_work(starts)))
    if len({posixpath.dirname(posixpath.dirname(name)) for name in found}) == 1:  # side by side
        found = [name for name in found if is_in_src(name)] or found
    if len(set(map(posixpath.dirname, found))) == 1:
        best = min(map(rank_of, found))
        found = [name for name in found if rank_of(name) == best]
    if len(found) != 1:
        raise no_one_bot(files, found)
    (start,) = found
    home = posixpath.dirname(start)
    return Start(start, [n for n in nearest_the_work(starts) if posixpath.dirname(n) != home])


def less_those_beside_src(files: Files, starts: list[str]) -> list[str]:
    """A project's `src/bot.py` beats a bot beside `src`, unless that one builds on it."""
    mains = [name for name in starts if is_in_src(name) and has_usual_name(name)]
    projects = {posixpath.dirname(posixpath.dirname(name)): name for name in mains}
    kept = []
    for name in starts:
        main = projects.get(posixpath.dirname(name))
        if main is None or has_usual_name(name) or leads_to(files, name, [main]):
            kept.append(name)
    return kept


def leads_to(files: Files, module: str, starts: list[str]) -> bool:
    """Whether a module that lies above all others builds on their bot, or hands it on."""
    if not starts:
        return True
    source = files[module]
    mentions = Mentions()
    mentions.read_python(source)
    words = mentions.words - {""}
    is_imported = any({stem_of(n), stem_of(posixpath.dirname(n))} & words for n in starts)
    has_a_subclass = re.search(rb"(?m)^class \w+\(", source)
    return bool(is_imported and (has_a_subclass or not any(map(has_usual_name, starts))))
