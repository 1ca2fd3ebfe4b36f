"""Finds the bot among all that was handed in: a `bot.toml`, or a Python file."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from bots.loading.contents import strays
from bots.loading.contents.mentions import Mentions
from bots.loading.contents.paths import folders_above
from bots.loading.contents.starters import is_a_starter, python_starters_among
from bots.loading.contents.strays import distance_from_the_work, ending_of, side_folders_in, stem_of
from bots.loading.manifest import MANIFEST, Files, has_bot, no_one_bot
from engine.errors import ArenaError

USUAL_NAMES = MANIFEST, "bot.py"
LONGEST_LINE_OF_HEIRS = 4
CLASS = re.compile(rb"(?m)^class (\w+)(?:\(([^():]{0,300}))?")
OF_A_BASE = re.compile(rb"(?i)base(?!line)|abstract|common")


class Start(NamedTuple):
    file: str
    rivals: Collection[str] = ()
    """The other files that might have been meant, unless the bot uses them."""
    is_a_guess: bool = False
    """Whether one might have been meant even so."""
    beat_a_starter: bool = False


class Candidates(NamedTuple):
    """The files that a bot could start from."""

    own: list[str]
    starters: list[str]
    """Ours, unchanged. They lose to any other."""


def rank_of(name: str) -> int:
    plain = posixpath.basename(name).casefold()
    return USUAL_NAMES.index(plain) if plain in USUAL_NAMES else len(USUAL_NAMES)


def has_usual_name(name: str) -> bool:
    return rank_of(name) < len(USUAL_NAMES)


def is_in_src(name: str) -> bool:
    return name.split("/")[-2:-1] == ["src"]


def is_above(name: str, other: str) -> bool:
    return posixpath.dirname(name) in folders_above(posixpath.dirname(other))


def is_beside(name: str, other: str) -> bool:
    return posixpath.dirname(name) == posixpath.dirname(other)


def outermost(names: Collection[str]) -> list[str]:
    """Return those that have none of the others in a folder above their own."""
    folders = set(map(posixpath.dirname, names))
    return [name for name in names if folders.isdisjoint(folders_above(posixpath.dirname(name)))]


def nearest_the_work(names: Collection[str], by_folder_alone: bool = False) -> list[str]:
    measure = side_folders_in if by_folder_alone else distance_from_the_work
    distances = {name: measure(name) for name in names}
    least = min(distances.values(), default=0)
    return [name for name in names if distances[name] == least]


def modules_in(files: Files) -> list[str]:
    return [n for n in sorted(files) if ending_of(n) == ".py" and not strays.is_in_a_library(n)]


def candidates_in(files: Files) -> Candidates:
    """Those that a usual name plainly beats are left out."""
    usual = [n for n in sorted(files) if has_usual_name(n) and not strays.is_in_a_library(n)]
    starters = {n for n in usual if ending_of(n) != ".py" and is_a_starter(n, files)}
    starters |= python_starters_among([n for n in usual if ending_of(n) == ".py"], files)
    usual = [name for name in usual if name not in starters]
    claimed = set(map(posixpath.dirname, nearest_the_work(usual)))
    others = [
        name
        for name in modules_in(files)
        if not has_usual_name(name) and claimed.isdisjoint(folders_above(name))
        if has_bot(files[name])
    ]
    starters |= python_starters_among(others, files)
    return Candidates(usual + [name for name in others if name not in starters], sorted(starters))


def find_start(files: Files, candidates: Candidates) -> Start:
    own, starters = candidates
    modules = [name for name in modules_in(files) if name not in starters]
    # Every kit has the starter in Python. One in another language was asked for.
    starts = own or [name for name in starters if ending_of(name) != ".py"]
    if starters and not starts:
        starts = [heir for name in starters[:1] for heir in heirs_of(name, files, modules)]
        starts = starts or starters
    lone = set() if starters else {*lone_among(modules, False), *lone_among(modules, True)}
    starts = [*starts, *(n for n in sorted(lone) if n not in starts and leads_to(files, n, starts))]
    try:
        first = likeliest(files, starts)
    except ArenaError as error:
        if not (own and starters):
            raise
        raise ArenaError(f"{error} The starter, which is unchanged, does not count.") from None
    start, heirs = with_its_heirs(first, files, modules)
    rivals = [
        name
        for name in nearest_the_work(starts, by_folder_alone=True)
        if name != start and not (has_usual_name(start) and is_beside(name, start))
    ]
    return Start(
        start,
        rivals=[*rivals, *heirs],
        is_a_guess=start != first or any(is_above(name, start) for name in rivals),
        beat_a_starter=any(name != start and not is_above(start, name) for name in starters),
    )


def lone_among(modules: list[str], by_folder_alone: bool) -> list[str]:
    """Return the one module that lies above all others, if there is one."""
    found = outermost(nearest_the_work(modules, by_folder_alone))
    return found if len(found) == 1 else []


def likeliest(files: Files, starts: list[str]) -> str:
    found = outermost(less_those_beside_src(files, nearest_the_work(starts)))
    # A name such as `eval_bot.py` loses only to a usual name, or to a bot in the same folder.
    tops = lone_among(starts, by_folder_alone=True)
    if tops and not strays.is_plainly_a_tool(tops[0]) and not any(map(has_usual_name, found)):
        found = tops
    if len({posixpath.dirname(posixpath.dirname(name)) for name in found}) == 1:  # side by side
        found = [name for name in found if is_in_src(name)] or found
    if len(set(map(posixpath.dirname, found))) == 1:
        best = min(map(rank_of, found))
        found = [name for name in found if rank_of(name) == best]
    if len(found) != 1:
        raise no_one_bot(files, found)
    return found[0]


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


def with_its_heirs(start: str, files: Files, modules: list[str]) -> tuple[str, list[str]]:
    """Go from a base class to the bot that is built on it. Return too any others that are."""
    heirs: list[str] = []
    for _ in range(LONGEST_LINE_OF_HEIRS if ending_of(start) == ".py" else 0):
        near = [name for name in modules if side_folders_in(name) <= side_folders_in(start)]
        if has_usual_name(start):
            near = [name for name in near if is_above(name, start)]
        heirs = heirs_of(start, files, near)
        heir, *others = nearest_the_work(heirs) or [""]
        if not heir or others or not gives_way(start, heir, files):
            break
        start = heir
    return start, [name for name in heirs if name != start]


def gives_way(parent: str, heir: str, files: Files) -> bool:
    """Whether a bot is only its heir's base, and the heir no mere variant of it."""
    source = files[parent]
    names = [stem_of(parent).encode(errors="replace"), *(name for name, _ in CLASS.findall(source))]
    if strays.is_plainly_a_tool(heir):
        return False
    if any(map(OF_A_BASE.search, names[:2])) or b"abstractmethod" in source:
        return True
    is_as_near = distance_from_the_work(heir) <= distance_from_the_work(parent)
    return is_as_near and is_above(heir, parent) and not has_usual_name(parent)


def heirs_of(parent: str, files: Files, modules: list[str]) -> list[str]:
    """Return the modules that import this one, and subclass one of its classes."""
    classes = {name for name, _ in CLASS.findall(files[parent])} if modules else set()
    heirs = []
    for module in modules:
        source = files[module] if module != parent else b""
        bases = set(re.findall(rb"\w+", b" ".join(bases for _, bases in CLASS.findall(source))))
        bases |= {
            name for name, alias in re.findall(rb"\b(\w++) as (\w+)", source) if alias in bases
        }
        if bases & (classes - {b"Bot"}) and leads_to(files, module, [parent]):
            heirs.append(module)
    return heirs


def leads_to(files: Files, module: str, starts: list[str]) -> bool:
    """Whether a module builds on the bot of one of these, or hands it on."""
    if not starts:
        return True
    source = files[module]
    mentions = Mentions()
    mentions.read_python(source)
    words = mentions.words - {""}
    is_imported = any({stem_of(n), stem_of(posixpath.dirname(n))} & words for n in starts)
    has_a_subclass = any(bases for _, bases in CLASS.findall(source))
    return is_imported and (has_a_subclass or not any(map(has_usual_name, starts)))
