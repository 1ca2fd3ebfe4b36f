"""Follows what a bot's code names, from the file that starts it, to all that it may need."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import IntEnum

from bots.loading import strays
from bots.loading.manifest import Files
from bots.loading.mentions import Mentions
from bots.loading.strays import ending_of, stem_of
from bots.loading.tree import File

LONGEST_CHAIN = 10  # of modules that each import the next. Past that, all are kept
LARGEST_SETTINGS = 64 * 1024


class Need(IntEnum):
    NONE = 0
    UNNAMED = 1
    """Data that nothing names. An option may, or the bot may work its name out."""
    LIKELY = 2
    """Data whose folder the code names, or the start of its name."""
    NAMED = 3


def inside(name: str, folder: str) -> bool:
    return not folder or name.startswith(f"{folder}/")


def from_folder(name: str, folder: str) -> str:
    return name.removeprefix(f"{folder}/") if folder else name


class Needs(ABC):
    """The needs of a bot that starts in the folder `home`."""

    def __init__(self, tree: Mapping[str, File], files: Files, home: str) -> None:
        self.tree = tree
        self.files = files
        self.home = home
        self.mentions = Mentions()
        self.found: dict[str, Need] = {}
        self._read: set[str] = set()

    def follow(self, *first: str) -> dict[str, Need]:
        """Return each file that may be needed, given those that surely are."""
        self.found = dict.fromkeys(first, Need.NAMED)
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
        return self.found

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
        if plain.casefold() in self.mentions.names:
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

    def is_set_aside(self, folders: list[str]) -> bool:
        return any(
            not self.mentions.names_folder(each) and strays.is_side_folder(each) for each in folders
        )
