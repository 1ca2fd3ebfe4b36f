"""Decides what an entry is: finds its bot, takes what that needs, and leaves the rest."""

import json
import math
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from bots.loading.contents import strays
from bots.loading.contents.command_needs import CommandNeeds
from bots.loading.contents.needs import Need, Needs
from bots.loading.contents.paths import (
    folder_and_above,
    folder_holding,
    folders_above,
    from_folder,
    inside,
)
from bots.loading.contents.python_needs import PythonNeeds
from bots.loading.contents.start import Start, candidates_in, find_start
from bots.loading.contents.strays import ending_of
from bots.loading.contents.tree import Tree, zip_in
from bots.loading.manifest import (
    LAYOUT,
    MANIFEST,
    Layout,
    checked,
    main_file,
    manifest_of,
    read_manifest,
    words,
)
from engine.errors import ArenaError, MachineError, quote, suggest
from engine.words import listing

MOST_FILES = 1000
LARGE_DATA = 1 << 20
DEEPEST_ZIP = 3
MOST_ZIPS = 10
MOST_REQUIREMENTS = 5
ROOM_FOR_STRAYS = 32 << 20  # bytes that may be read in search of the bot
ROOM_FOR_ZIPS = 200 << 20  # which may hold a virtual environment
MOST_LISTED = 3
REQUIREMENTS = re.compile(r"requirements[^/]*\.txt", re.IGNORECASE)
BARRED_BY_WINDOWS = re.compile(r'[*?"<>|\\]')

NOT_IMPORTED = "since the bot does not import {it}"
OUTSIDE = "since the bot does not name {it}"
SET_ASIDE = "since the bot does not name {it} or {its} folder"
TOO_LARGE = "to keep within the limit of size"
UNUSABLE = "since a link or such a name cannot be stored"


@dataclass(frozen=True)
class Selection:
    files: dict[str, bytes]
    left_out: list[str]
    """By their paths in what was handed in."""
    reasons: dict[str, list[str]] = field(default_factory=dict)
    """Those of them that their author might miss, by why they were left out."""
    start: str | None = None
    """The file that it starts from, if its author might expect another."""
    is_a_guess: bool = False
    """Whether another might have been meant."""

    @property
    def has_shed_data(self) -> bool:
        return bool(self.reasons.get(TOO_LARGE))

    @property
    def has_set_data_aside(self) -> bool:
        return bool(self.reasons.get(SET_ASIDE))

    def remark(self) -> str:
        return " ".join(filter(None, [self.warning(), self.aside()]))

    def warning(self) -> str:
        """What is worth saying whenever the bot is used."""
        start = [f"It starts from {quote(self.start)}."] if self.start else []
        return " ".join([*start, *self._left_out(TOO_LARGE, UNUSABLE, OUTSIDE)])

    def aside(self) -> str:
        """What is worth saying only in a verdict, or when the bot fails."""
        return " ".join(self._left_out(SET_ASIDE, NOT_IMPORTED))

    def _left_out(self, *reasons: str) -> Iterator[str]:
        for reason in reasons:
            if names := self.reasons.get(reason):
                more = [f"{len(names) - MOST_LISTED:,} more"] if names[MOST_LISTED:] else []
                some = listing([*map(quote, names[:MOST_LISTED]), *more])
                it, its = ("them", "their") if names[1:] else ("it", "its")
                yield f"Left out {some}, {reason.format(it=it, its=its)}."


class Reader(Mapping[str, bytes]):
    """A tree's bytes, up to a limit on all that is read."""

    def __init__(self, tree: Tree, title: str, most_bytes: int) -> None:
        self.tree = tree
        self.title = title
        self.most_bytes = most_bytes
        self._room = 3 * most_bytes + ROOM_FOR_STRAYS

    def __getitem__(self, name: str) -> bytes:
        self._room -= self.tree[name].size
        if self.tree[name].size > self.most_bytes or self._room < 0:
            raise self.too_large([name])
        return self.tree[name].read()

    def __contains__(self, name: object) -> bool:
        return name in self.tree

    def __iter__(self) -> Iterator[str]:
        return iter(self.tree)

    def __len__(self) -> int:
        return len(self.tree)

    def fits(self, names: Collection[str]) -> bool:
        size = sum(self.tree[name].size for name in names)
        return size <= self.most_bytes and len(names) <= MOST_FILES

    def too_large(self, names: Collection[str]) -> ArenaError:
        largest = max(names, key=lambda name: self.tree[name].size)
        size = self.tree[largest].size
        message = f"{quote(self.title)} is past the limit of {self.most_bytes >> 20} MB and "
        message += f"{MOST_FILES:,} files."
        if size >= LARGE_DATA:
            message += f" {quote(posixpath.basename(largest))} has {size / (1 << 20):,.1f} MB."
        return ArenaError(message)


class Searchable(Reader):
    """As far as they can be searched for a bot. A link or a huge file seems empty."""

    def __getitem__(self, name: str) -> bytes:
        file = self.tree[name]
        return b"" if file.is_link or file.size > self.most_bytes else super().__getitem__(name)


class Found(NamedTuple):
    """A bot, and all that it may need."""

    start: Start
    needs: Mapping[str, Need]
    lists_folders: bool = False
    reads_files: bool = False
    layout: Layout | None = None
    """For a Python bot, by paths in the tree."""


def select(tree: Tree, title: str, most_bytes: int) -> Selection:
    """`title` is what messages call the whole. Selecting from a selection changes nothing."""
    tree, start = with_its_start(tree, title, most_bytes)
    reader = Reader(tree, title, most_bytes)
    found = follow(start, reader)
    layout = found.layout
    home = posixpath.dirname(found.start.file)
    requirements = requirements_of(tree, home) if layout else []
    needs = {name: found.needs[name] for name in sorted(found.needs) if name not in requirements}
    root = folder_holding([*needs, f"{layout.folder}/"] if layout else needs)
    unusable = unusable_among(needs, root, tree)
    usable = {name: need for name, need in needs.items() if name not in unusable}
    shed = shed_from(usable, reader, found.lists_folders)
    files = {checked(from_folder(name, root)): reader[name] for name in usable if name not in shed}
    for name in requirements:
        is_in_place = posixpath.dirname(name) == home
        files[from_folder(name, root) if is_in_place else posixpath.basename(name)] = reader[name]
    if layout:
        add_layout(files, Layout(*(from_folder(f"{path}/", root).strip("/") for path in layout)))
    manifest_of(files)
    unneeded = tree.keys() - needs.keys() - set(requirements)
    own_work = [name for name in unneeded if is_own_work(name, root, is_python=bool(layout))]
    reasons = {
        TOO_LARGE: shed,
        UNUSABLE: unusable,
        OUTSIDE: [name for name in own_work if ending_of(name) != ".py"],
        SET_ASIDE: [name for name in unneeded if found.reads_files and is_side_data(name, home)],
        NOT_IMPORTED: [name for name in own_work if ending_of(name) == ".py"],
    }
    used = {name for name, need in needs.items() if need > Need.SPARE}
    starts = start, found.start
    is_a_guess = any(each.is_a_guess or not used.issuperset(each.rivals) for each in starts)
    is_told = is_a_guess or any(each.beat_a_starter for each in starts)
    return Selection(
        files,
        left_out=[*shed, *unusable, *unneeded],
        reasons={why: sorted(as_shown(n, root) for n in names) for why, names in reasons.items()},
        start=found.start.file if is_told else None,
        is_a_guess=is_a_guess,
    )


def follow(start: Start, reader: Reader) -> Found:
    """Find what a bot needs, whether it is a command, a prompt or in Python."""
    tree = reader.tree
    home = posixpath.dirname(start.file)
    manifest = start.file if posixpath.basename(start.file).casefold() == MANIFEST else ""
    fields = read_manifest(reader[manifest]) if manifest else {}
    if command := words(fields, "command"):
        build = words(fields, "build")
        program = CommandNeeds(tree, reader, home, [*command, *build], bool(build))
        return with_spares(start, program.follow(manifest), program, reader)
    if "prompt" in fields or "model" in fields:
        own = {from_folder(name, home): tree[name] for name in tree if inside(name, home)}
        prompt = manifest_of(Reader(own, reader.title, reader.most_bytes)).prompt
        names = [posixpath.join(home, prompt.name)] if prompt and prompt.name != MANIFEST else []
        return Found(start, dict.fromkeys([manifest, *names], Need.NAMED))
    if manifest:
        start = start_named(fields, reader, home)
    python = PythonNeeds(tree, reader, posixpath.dirname(start.file))
    needs = python.follow(start.file) | ({manifest: Need.NAMED} if manifest else {})
    working = python.working_folder()
    layout = Layout(start.file, folder_holding(needs) if working is None else working, manifest)
    return with_spares(start, needs, python, reader)._replace(layout=layout)


def with_spares(start: Start, needs: dict[str, Need], search: Needs, reader: Reader) -> Found:
    lists_folders, reads_files = search.mentions.lists_folders, search.mentions.reads_files
    spares = search.spares(Searchable(reader.tree, reader.title, reader.most_bytes))
    return Found(start, spares | needs, lists_folders, reads_files)


def with_its_start(tree: Tree, title: str, most_bytes: int) -> tuple[Tree, Start]:
    """Find the bot. A zip in the tree is opened only if it may hold a likelier one."""
    files = Searchable(dict(tree), title, most_bytes)
    starts = candidates_in(files)
    trouble = None
    room = most_bytes + ROOM_FOR_ZIPS
    for _ in range(DEEPEST_ZIP):
        nearest = min(map(strays.distance_from_the_work, starts.own), default=math.inf)
        zips = [name for name in files if ending_of(name) == ".zip"]
        distances = {name: strays.distance_from_the_work(f"{name}/bot.py") for name in zips}
        inner = sorted(
            (distance, name) for name, distance in distances.items() if distance < nearest
        )
        if not inner:
            break
        for _, name in inner[:MOST_ZIPS]:
            try:
                if files.tree[name].size > room:
                    raise files.too_large([name])
                room -= files.tree[name].size
                opened = zip_in(files.tree[name], name)
            except MachineError:
                raise
            except ArenaError as error:
                trouble = trouble or error
                continue
            if any(n.casefold().endswith((".py", ".ipynb", ".zip", MANIFEST)) for n in opened):
                del files.tree[name]
                files.tree.update(opened)
        starts = candidates_in(files)
    if trouble and not (starts.own or starts.starters):
        raise trouble
    return files.tree, find_start(files, starts)


def start_named(fields: Mapping[str, object], files: Reader, home: str) -> Start:
    """Find the main file of a Python bot that has a `bot.toml`."""
    own = {name: file for name, file in files.tree.items() if inside(name, home)}
    if not fields.get("file"):
        own = {name: own[name] for name in own if posixpath.basename(name).casefold() != MANIFEST}
        files = Searchable(own, files.title, files.most_bytes)
        return find_start(files, candidates_in(files))
    wanted = str(fields["file"])
    name = posixpath.join(home, checked(wanted.replace("\\", "/")))
    if name not in own:
        hint = suggest(wanted, [from_folder(each, home) for each in list(own)[:MOST_FILES]])
        raise ArenaError(f"{MANIFEST} names {quote(wanted)}, which is missing. {hint}")
    return Start(name)


def requirements_of(tree: Tree, home: str) -> list[str]:
    """Return the lists of libraries in the nearest folder that has any, from `home` up."""
    lists = [name for name in tree if REQUIREMENTS.fullmatch(posixpath.basename(name))]
    lists = [name for name in lists if tree[name].size <= LARGE_DATA and not tree[name].is_link]
    for folder in folder_and_above(home):
        if found := [name for name in lists if posixpath.dirname(name) == folder]:
            usable = [name for name in sorted(found) if is_usable(posixpath.basename(name))]
            return sorted(usable, key=len)[:MOST_REQUIREMENTS]
    return []


def is_usable(name: str) -> bool:
    try:
        checked(name)
    except ArenaError:
        return False
    return True


def unusable_among(found: Mapping[str, Need], root: str, tree: Tree) -> set[str]:
    """Return the files that some system could not hold. Raise if the bot cannot do without one."""
    spellings = Counter(name.casefold() for name in found)
    folders = {folder for name in spellings for folder in folders_above(name)}
    unusable = set()
    named = set()
    for name, need in found.items():
        own = from_folder(name, root)
        is_a_clash = spellings[name.casefold()] > 1 or name.casefold() in folders
        if need < Need.NAMED:
            is_barred = BARRED_BY_WINDOWS.search(own) or not is_usable(own)
            if is_a_clash or is_barred or tree[name].is_link:
                unusable.add(name)
        elif name.casefold() in named:
            raise ArenaError(f"It has two files of the same name, {quote(own)}, but for capitals.")
        else:
            named.add(name.casefold())
    kept = {folder for name in found.keys() - unusable for folder in folders_above(name.casefold())}
    if clashes := named & kept:
        raise ArenaError(f"It has a file and a folder of the same name, {quote(min(clashes))}.")
    return unusable


def shed_from(found: Mapping[str, Need], reader: Reader, lists_folders: bool) -> set[str]:
    """Return the data to leave out so that the rest fits: the largest, or else all of it."""
    sizes = {name: reader.tree[name].size for name in found}
    left = set(found)
    kinds = [Need.SPARE, Need.UNNAMED] if lists_folders else [Need.SPARE, Need.UNNAMED, Need.LIKELY]
    for need in kinds:
        spare = sorted((name for name in found if found[name] == need), key=sizes.__getitem__)
        excess = sum(sizes[name] for name in left) - reader.most_bytes
        while excess > 0 and spare and sizes[spare[-1]] >= LARGE_DATA:
            excess -= sizes[spare[-1]]
            left.remove(spare.pop())
        if not reader.fits(left):
            left -= set(spare)
    if not reader.fits(left):
        raise reader.too_large(left)
    for need in reversed(kinds):  # a large file of a later kind may have been the trouble
        kind = {name for name in found if found[name] == need}
        for again in kind, {name for name in kind if sizes[name] < LARGE_DATA}:
            if reader.fits(left | again):
                left |= again
    return found.keys() - left


def add_layout(files: dict[str, bytes], layout: Layout) -> None:
    """Record where the bot lies, unless the files alone would say the same."""
    if not layout.folder and "/" not in layout.manifest:
        fields = read_manifest(files[layout.manifest]) if layout.manifest else {}
        with suppress(ArenaError):
            if (fields.get("file") or main_file(files)) == layout.file:
                return
    files[LAYOUT] = json.dumps(layout._asdict()).encode()


def is_own_work(name: str, root: str, is_python: bool) -> bool:
    """Whether a file that is left out could be mistaken for part of the bot."""
    folders = [each for each in as_shown(name, root).split("/")[:-1] if each != ".."]
    if any(map(strays.is_side_folder, folders)) or strays.is_stray(name):
        return False
    if REQUIREMENTS.fullmatch(posixpath.basename(name)):
        return False
    return is_python or not inside(name, root)


def is_side_data(name: str, home: str) -> bool:
    """Whether it is data in a folder of the bot's such as `logs`."""
    is_code = ending_of(name) in (".py", *strays.SOURCES) or name.endswith(MANIFEST)
    if is_code or strays.is_stray(name) or strays.is_in_a_library(name):
        return False
    return inside(name, home) and strays.side_folders_in(from_folder(name, home)) > 0


def as_shown(name: str, root: str) -> str:
    shared = folder_holding([name, f"{root}/"])
    levels = len(folder_and_above(root)) - len(folder_and_above(shared))
    return "../" * levels + from_folder(name, shared)
