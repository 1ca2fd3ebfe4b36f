"""Follows what a bot's code names, from the file that starts it, to all that it may need."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum

from bots.loading.contents import strays
from bots.loading.contents.mentions import Mentions
from bots.loading.contents.paths import inside
from bots.loading.contents.strays import ending_of, stem_of
from bots.loading.contents.tree import File
from bots.loading.manifest import Files
from engine.errors import ArenaError

LONGEST_CHAIN = 10  # of modules that each import the next. Past that, all are kept
LARGEST_SETTINGS = 64 * 1024


class Need(IntEnum):
    NONE = 0
    SPARE = 1
    """A file that the code only hints at."""
    UNNAMED = 2
    """Data that nothing names. An option may, or the bot may work its name out."""
    LIKELY = 3
    """Data whose folder the code names, or the start of its name."""
    NAMED = 4


class Needs(ABC):
    """The needs of a bot that starts in the folder `home`."""

    def __init__(self, tree: Mapping[str, File], files: Files, home: str) -> None:
        self.tree = tree
        self.files = files
        self.home = home
        self.mentions = Mentions()
        self.found: dict[str, Need] = {}
        self._read: set[str] = set()
        self._takes_hints = False

    def follow(self, *first: str) -> dict[str, Need]:
        """Return each file that may be needed, given those that surely are."""
        self.found = dict.fromkeys(first, Need.NAMED)
        self._follow_names()
        return dict(self.found)

    def spares(self, files: Files) -> dict[str, Need]:
        """After `follow`, return the further files in `home` that the code so much as hints at.

        No search of code finds all that it uses, and a needless file does little harm. These are
        read from `files`, so that they can never be the reason for a refusal.
        """
        needed = set(self.found)
        self.files = files
        self._takes_hints = True
        with suppress(ArenaError):
            self._weigh_all()
            self._follow_names()
        return {name: Need.SPARE for name in self.found.keys() - needed if inside(name, self.home)}

    def _follow_names(self) -> None:
        for step in range(LONGEST_CHAIN + 2):
            self.mentions.imports_by_name |= step == LONGEST_CHAIN
            named = {name for name, need in self.found.items() if need == Need.NAMED}
            if not (unread := named - self._read):
                break
            self._read |= unread
            for name in sorted(unread):
                if not self.tree[name].is_link:
                    self.read(name)
            self._weigh_all()

    def _weigh_all(self) -> None:
        for name in self.tree:
            if self.found.get(name) != Need.NAMED and (need := self.need_of(name)):
                self.found[name] = need

    def read(self, name: str) -> None:
        """Note what a file that the bot needs goes on to name."""
        if ending_of(name) == ".py":
            self.mentions.read_python(self.files[name])
        elif ending_of(name) in strays.SETTINGS and self.tree[name].size <= LARGEST_SETTINGS:
            self.mentions.read_words(self.files[name])
            self.mentions.read_other(self.files[name])

    @abstractmethod
    def need_of(self, name: str) -> Need:
        """Weigh a file by what has been read so far."""

    def need_of_data(self, name: str, folders: list[str], is_stray: bool) -> Need:
        """`folders` are those between the bot and the file."""
        plain = posixpath.basename(name)
        is_sound = not (is_stray or self.tree[name].is_link)
        if plain.casefold() in self.mentions.names or self.hints_at(plain):
            return Need.NAMED
        if self.mentions.works_out(plain) or self.mentions.has_ending_of(plain):
            return Need.NAMED if is_sound else Need.LIKELY
        # A library may add an ending, as for `model.zip` or `model.onnx.data`.
        if stem_of(name) in self.mentions.names and (is_sound or ending_of(name) == ".zip"):
            return Need.LIKELY
        lists_folders = self.mentions.lists_folders
        if folders and self.mentions.names_folder(folders[-1]) and (lists_folders or not is_stray):
            return Need.LIKELY
        return Need.NONE if is_stray else Need.UNNAMED

    def hints_at(self, word: str) -> bool:
        return self._takes_hints and word in self.mentions.vocabulary

    def hints_at_module(self, name: str) -> bool:
        path = posixpath.dirname(name) if stem_of(name) == "__init__" else name
        plain = posixpath.basename(path)
        return self.hints_at(plain) or self.hints_at(posixpath.splitext(plain)[0])

    def is_set_aside(self, name: str, folders: list[str]) -> bool:
        """Whether a file is in a folder such as `tests`, and the code shows no way to it."""
        aside = [strays.is_side_folder(f) and not self.mentions.names_folder(f) for f in folders]
        if not any(aside):
            return False
        if not (self._takes_hints and inside(name, self.home)) or strays.is_in_a_library(name):
            return True
        way_in = folders[: aside.index(True) + 1]
        if self.mentions.lists_folders or any(map(self.hints_at, way_in)):
            return False
        plain = posixpath.basename(name)
        own = [folder for folder, is_aside in zip(folders, aside, strict=True) if not is_aside]
        is_a_copy = posixpath.join(self.home, *own, plain) in self.tree
        return is_a_copy or not (
            self.mentions.names_file(plain) or self.mentions.has_ending_of(plain)
        )
