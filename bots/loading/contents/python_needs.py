"""What a Python bot needs of the files around it, and the folder that it runs in."""

import os
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping

from bots.loading.contents import strays
from bots.loading.contents.needs import Need, Needs
from bots.loading.contents.paths import folder_and_above, folders_above, from_folder, inside
from bots.loading.contents.strays import SOURCES, ending_of, stem_of
from bots.loading.contents.tree import File
from bots.loading.manifest import MANIFEST, OUR_PACKAGES, Files

LARGEST_UNNAMED_PICKLE = 1 << 20
MOST_SOUGHT = 100  # modules, in one pickle
PICKLES = b"\x80", b"\x93NUMPY"
COMPRESSED = b"PK", b"\x1f\x8b", b"\x78", b"BZh", b"\xfd7z", b"\x5d\x00", b"\x04\x22"
DEFINITION = re.compile(rb"(?m)^(?:def |class )?(\w+)[ \t]*[(:=]")
NOT_THEIRS = OUR_PACKAGES | sys.stdlib_module_names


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
            if inside(name, self.home) and not self.is_set_aside(name, self._folders_to(name))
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
        if self.is_set_aside(name, folders) or posixpath.basename(name).casefold() == MANIFEST:
            return Need.NONE
        if not is_at_home:
            twin = posixpath.join(self.home, *folders, posixpath.basename(name))
            if twin in self.tree and not self.mentions.climbs:
                return Need.NONE
            if not all(map(self.mentions.names_folder, folders[:1])):
                return Need.NONE
        if ending_of(name) == ".py":
            return Need.NAMED if self._is_imported(name, folders, is_at_home) else Need.NONE
        plain = posixpath.basename(name)
        module = plain.partition(".")[0].casefold()
        may_be_code = self.tree[name].is_link or ending_of(name) in (".so", ".pyd")
        if may_be_code and module in self.mentions.words and module not in NOT_THEIRS:
            return Need.NAMED
        if not (is_at_home or folders or self.mentions.names_file(plain)):
            return Need.NONE
        return self.need_of_data(name, folders, strays.is_stray(name) or ending_of(name) in SOURCES)

    def _is_imported(self, name: str, folders: list[str], is_at_home: bool) -> bool:
        mentions = self.mentions
        stem = stem_of(name)
        module = folders[0].casefold() if folders else stem
        if module in NOT_THEIRS and (not folders or (stem == "__init__" and not folders[1:])):
            is_named = is_at_home and module in mentions.words and not self._takes_hints
            return is_named and self._is_meant(name, module)
        if posixpath.basename(name).casefold() in mentions.names:
            return True
        if mentions.imports_by_name and (is_at_home or folders):
            return True
        if is_at_home and self.hints_at_module(name):
            return True
        is_a_package = stem == "__init__" and bool(folders)
        is_listed = stem in mentions.names and bool(folders)  # as in `__all__`
        is_named = is_a_package or is_listed or stem in mentions.words
        return is_named and all(map(mentions.names_folder, folders))

    def _is_meant(self, name: str, module: str) -> bool:
        """Whether the code wants its own `random.py`, and not Python's, where it has both."""
        if self.tree[name].is_link:
            return False
        own = [each for each in self.mentions.imports if inside(each, module)]
        if any(posixpath.join(self.home, f"{each}.py") in self.tree for each in own):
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
