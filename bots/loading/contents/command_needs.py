"""What a bot that is started by a command needs of the files in its folder."""

import posixpath
import re
from collections.abc import Mapping

from bots.loading.contents import strays
from bots.loading.contents.compiled import is_stale
from bots.loading.contents.needs import Need, Needs
from bots.loading.contents.paths import folders_above, from_folder, inside
from bots.loading.contents.strays import SOURCES, ending_of, stem_of
from bots.loading.contents.tree import File
from bots.loading.manifest import Files

LARGEST_SCRIPT = 1 << 20
CARGO_TARGET = re.compile(rb"\[\[\s*(example|test)\s*\]\]")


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
            text = self.files[name]
            self.mentions.read_words(text)
            # Cargo builds nothing if a target that is declared has no file.
            self.mentions.names.update(f"{kind.decode()}s" for kind in CARGO_TARGET.findall(text))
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
        if self.is_set_aside(name, folders):
            return Need.NONE
        if ending_of(name) == ".py":
            is_imported = plain == "__init__.py" or stem_of(name) in self.mentions.words
            is_run = self._runs_python and (is_imported or self.mentions.imports_by_name)
            is_named = plain in self.mentions.names or self.hints_at_module(name)
            return Need.NAMED if is_run or is_named else Need.NONE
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
        may_be_a_script = name == self.program and not file.is_link and file.size <= LARGEST_SCRIPT
        return self.builds and is_stale(
            name, self.files[name] if may_be_a_script else b"", self.program
        )
