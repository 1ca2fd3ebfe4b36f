"""Follows what a bot's code names, from the file that starts it, to all that it may need."""

import os
import posixpath
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from enum import IntEnum

from bots.loading import strays
from bots.loading.manifest import MANIFEST, OUR_PACKAGES, Files
from bots.loading.mentions import Mentions
from bots.loading.start import folder_and_above, folders_above
from bots.loading.strays import SOURCES, ending_of, stem_of
from bots.loading.tree import File

LONGEST_CHAIN = 10  # of modules that each import the next. Past that, all are kept
LARGEST_SETTINGS = 64 * 1024
LARGEST_UNNAMED_PICKLE = 1 << 20
MOST_SOUGHT = 100  # modules, in one pickle
LARGEST_SCRIPT = 1 << 20
PICKLES = b"\x80", b"\x93NUMPY"
COMPRESSED = b"PK", b"\x1f\x8b", b"\x78", b"BZh", b"\xfd7z", b"\x5d\x00", b"\x04\x22"
PROGRAMS = b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
DEFINITION = re.compile(rb"(?m)^(?:def |class )?(\w+)[ \t]*[(:=]")
NOT_THEIRS = OUR_PACKAGES | sys.stdlib_module_names


class Need(IntEnum):
    NONE = 0
    UNNAMED = 1
    """Data that nothing names. An option may, or the bot may work its name out."""
    FOLDER = 2
    """Data in a folder that the code names."""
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
        if self.mentions.names_file(posixpath.basename(name)):
            is_named_whole = posixpath.basename(name).casefold() in self.mentions.names
            if is_named_whole or not (is_stray or self.tree[name].is_link):
                return Need.NAMED
            if ending_of(name) in (*self.mentions.endings, ".zip"):
                return Need.FOLDER
        lists_folders = self.mentions.lists_folders
        if folders and self.mentions.names_folder(folders[-1]) and (lists_folders or not is_stray):
            return Need.FOLDER
        return Need.NONE if is_stray else Need.UNNAMED

    def is_set_aside(self, folders: list[str]) -> bool:
        return any(
            not self.mentions.names_folder(each) and strays.is_side_folder(each) for each in folders
        )


class PythonNeeds(Needs):
    """A module is needed if it is imported. Outside `home`, so is data only if it is named."""

    def __init__(self, tree: Mapping[str, File], files: Files, home: str) -> None:
        super().__init__(tree, files, home)
        self._searched: set[str] = set()

    def _weigh_all(self) -> None:
        super()._weigh_all()
        if self.mentions.unpickles:
            self._look_in_pickles()

    def _look_in_pickles(self) -> None:
        """A pickle imports the modules of its classes. A compressed one may import any."""
        unsure = [
            name
            for name in self.tree.keys() - self.found.keys()
            if ending_of(name) == ".py" and stem_of(name) not in NOT_THEIRS
            if inside(name, self.home) and not self.is_set_aside(self._folders_to(name))
        ]
        for name in sorted(self.found.keys() - self._searched) if unsure else ():
            self._searched.add(name)
            file = self.tree[name]
            is_likely = self.found[name] == Need.NAMED or file.size <= LARGEST_UNNAMED_PICKLE
            if ending_of(name) == ".py" or file.is_link or not is_likely:
                continue
            data = self.files[name]
            is_plain = data.startswith(PICKLES) or b"data.pkl" in data[:200]  # as PyTorch's is
            if is_plain and len(unsure) <= MOST_SOUGHT:
                wanted = [m for m in unsure if os.fsencode(posixpath.basename(m)[:-3]) in data]
                packages = [m for m in unsure if stem_of(m) == "__init__"] if wanted else []
                self.found |= dict.fromkeys(wanted + packages, Need.NAMED)
            elif is_plain or data.startswith(COMPRESSED):
                self.found |= dict.fromkeys(unsure, Need.NAMED)

    def _folders_to(self, name: str) -> list[str]:
        shared = next(each for each in folder_and_above(self.home) if inside(name, each))
        return from_folder(name, shared).split("/")[:-1]

    def need_of(self, name: str) -> Need:
        folders = self._folders_to(name)
        is_at_home = inside(name, self.home)
        if self.is_set_aside(folders) or posixpath.basename(name).casefold() == MANIFEST:
            return Need.NONE
        if not is_at_home:
            twin = posixpath.join(self.home, *folders, posixpath.basename(name))
            if twin in self.tree and not self.mentions.climbs:
                return Need.NONE
            if not all(map(self.mentions.names_folder, folders[:1])):
                return Need.NONE
        if ending_of(name) == ".py":
            return Need.NAMED if self._is_imported(name, folders, is_at_home) else Need.NONE
        if self.tree[name].is_link and stem_of(name) in self.mentions.words - NOT_THEIRS:
            return Need.NAMED
        is_stray = strays.is_stray(name) or ending_of(name) in SOURCES
        if (
            ending_of(name) in (".so", ".pyd")
            and stem_of(name).split(".")[0] in self.mentions.words
        ):
            return Need.NAMED
        need = self.need_of_data(name, folders, is_stray)
        if is_at_home or folders:
            return need
        is_named_whole = posixpath.basename(name).casefold() in self.mentions.names
        return (
            need
            if is_named_whole or self.mentions.works_out(posixpath.basename(name))
            else Need.NONE
        )

    def _is_imported(self, name: str, folders: list[str], is_at_home: bool) -> bool:
        mentions = self.mentions
        stem = stem_of(name)
        module = folders[0].casefold() if folders else stem
        if module in NOT_THEIRS and (not folders or (stem == "__init__" and not folders[1:])):
            return is_at_home and module in mentions.words and self._is_meant(name, module)
        if posixpath.basename(name).casefold() in mentions.names:
            return True
        if mentions.imports_by_name and (is_at_home or folders):
            return True
        is_a_package = stem == "__init__" and bool(folders)
        is_listed = stem in mentions.names and bool(folders)  # as in `__all__`
        is_named = is_a_package or is_listed or stem in mentions.words
        return is_named and all(map(mentions.names_folder, folders))

    def _is_meant(self, name: str, module: str) -> bool:
        """Whether the code wants its own `random.py`, and not Python's, where it has both."""
        if self.tree[name].is_link:
            return False
        if stem_of(name) == "__init__":
            modules = (posixpath.join(self.home, each) for each in self.mentions.imports)
            if any(
                f"{each}.py" in self.tree
                for each in modules
                if inside(each, posixpath.dirname(name))
            ):
                return True
        defined = {each.decode().casefold() for each in DEFINITION.findall(self.files[name])}
        return any((module, each) in self.mentions.members for each in {*defined, "*"})

    def working_folder(self) -> str | None:
        """Return the folder from which the code's paths lead to its files, if they show that."""
        needed = {name.casefold() for name in self.found}
        above = folder_and_above(self.home)
        holders = {folder for name in needed for folder in folders_above(name)}
        holders -= {each.casefold() for each in above}
        paths = {path.partition("*")[0] for path in self.mentions.paths} - {""}

        def reached(folder: str, names: set[str]) -> Iterator[str]:
            return (posixpath.normpath(posixpath.join(folder, n)).casefold() for n in names)

        modules = {f"{each}.py" for each in self.mentions.imports}
        modules |= {f"{each}/__init__.py" for each in self.mentions.imports}
        modules = {each for each in modules if needed.isdisjoint(reached(self.home, {each}))}
        folders = {posixpath.dirname(path) for path in paths} - {""}
        for names, targets in (
            (paths, needed),
            (folders, holders),
            (modules, needed),
            (paths, holders),
        ):
            for folder in reversed(above):
                if not targets.isdisjoint(reached(folder, names)):
                    return folder
        return None


class CommandNeeds(Needs):
    """All of `home` may be needed, since there is no telling how each language finds its parts."""

    def __init__(
        self, tree: Mapping[str, File], files: Files, home: str, command: list[str], builds: bool
    ) -> None:
        super().__init__({n: tree[n] for n in tree if inside(n, home)}, files, home)
        self.builds = builds
        self.program = posixpath.normpath(posixpath.join(home, command[0].replace("\\", "/")))
        self.mentions.read_words(" ".join(command).encode())
        self.mentions.names.update(command_word.casefold() for command_word in command)
        self.mentions.words.update(re.findall(r"\w+", " ".join(command).casefold()))
        self._runs_python = any(word.startswith(("python", "pypy")) for word in self.mentions.words)
        self._products = {
            posixpath.dirname(name)
            for name in self.tree
            if posixpath.basename(name) in ("CACHEDIR.TAG", "CMakeCache.txt")
        } - {home}
        self._products.add(posixpath.join(home, "target"))

    def read(self, name: str) -> None:
        if ending_of(name) in SOURCES:
            self.mentions.read_other(self.files[name])
        elif strays.BUILD_FILE.fullmatch(posixpath.basename(name).casefold()):
            self.mentions.read_words(self.files[name])
        elif not posixpath.basename(name).startswith("package"):  # which lists tools too
            super().read(name)

    def need_of(self, name: str) -> Need:
        folders = from_folder(name, self.home).split("/")[:-1]
        plain = posixpath.basename(name).casefold()
        if name == self.program and not self.builds:
            return Need.NAMED
        if self._is_a_product(name, folders):
            return Need.NONE
        if "node_modules" in folders:
            package, _, rest = name.rpartition("node_modules/")[2].partition("/")
            if not (self.mentions.names_folder(package) or self.mentions.imports_by_name):
                return Need.NONE
            folders = rest.split("/")[:-1]
        if self.is_set_aside(folders):
            return Need.NONE
        if ending_of(name) == ".py":
            is_imported = self._runs_python and stem_of(name) in (*self.mentions.words, "__init__")
            is_any = self._runs_python and self.mentions.imports_by_name
            return (
                Need.NAMED if plain in self.mentions.names or is_imported or is_any else Need.NONE
            )
        is_code = ending_of(name) in (*SOURCES, ".class", ".jar")
        if is_code or strays.BUILD_FILE.fullmatch(plain) or plain == "package.json":
            return Need.NAMED
        return self.need_of_data(name, folders, strays.is_stray(name))

    def _is_a_product(self, name: str, folders: list[str]) -> bool:
        """Whether a compiler made it, and it is either made again or not run."""
        is_compiled = ending_of(name) in (".o", ".obj", ".rlib", ".rmeta", ".d")
        if not self._products.isdisjoint(folders_above(name)):
            is_named = all(map(self.mentions.names_folder, folders[:2]))
            return self.builds or is_compiled or not is_named
        file = self.tree[name]
        if self.builds and name == self.program:
            return (
                file.is_link or file.size > LARGEST_SCRIPT or self.files[name].startswith(PROGRAMS)
            )
        return self.builds and ending_of(name) in (".o", ".obj", ".class", ".exe")
