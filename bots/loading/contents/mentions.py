"""What a bot's code names: the modules that it imports, and the paths in its strings.

The code is only searched, since parsing a stranger's file could take gigabytes. Where the search
is unsure, it finds too much.
"""

import posixpath
import re
import unicodedata
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from bots.loading.manifest import OUR_PACKAGES

MOST_PATTERNS = 100
LONGEST_STRING = 300
LONGEST_SCAN = 1 << 20  # bytes of one file
MOST_SCANNED = 4 << 20
STRING = r"""(?<!\\)(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
PYTHON_TEXT = re.compile(
    rf"""(?P<prose>'{{3}}.*?(?:'{{3}}|\Z)|"{{3}}.*?(?:"{{3}}|\Z)|#[^\n]*)|{STRING}""", re.DOTALL
)
OTHER_TEXT = re.compile(rf"(?P<prose>(?<!\S)//[^\n]*)|{STRING}|`[^`\n]{{0,1000}}+`")
PYTHON_IMPORT = re.compile(
    r"(?:\bfrom[ \t]+(?P<package>[\w.]{1,200}+)[ \t]*)?\bimport\b"
    r"(?P<names>[ \t]*\([^()]{0,5000}|[^\n;]{0,5000})"
)
OTHER_IMPORT = re.compile(r"\b(?:import|include|use|require|package)\b.{0,200}|\bmod \w+;")
REQUIRED = re.compile(r"""\b(?:require|import|from)[ (]{0,3}["'`]([^"'`\n]{1,200}+)""")
# What stands between the pieces of `join("data", "x")`, `Path("data") / "x"` or `"data/" + "x"`
JOINT = re.compile(r"\s*(,|\)?\s*/|\+)\s*[rfb]{0,2}")
ANCHOR = re.compile(r"([/,+]|with_name\(|joinpath\()\s*[rfb]{0,2}\Z")
WILDCARD = re.compile(r"\$?\{[^{}]*\}|%[\d.]*[a-z]|[*?]")
IMPORTS_BY_NAME = re.compile(r"import_module|__import__|pkgutil|runpy|spec_from_file_location")
UNPICKLES = re.compile(r"pickle|\b(joblib|dill|shelve|torch)\b")
LISTS_FOLDERS = re.compile(r"\b([ri]?glob|listdir|scandir|iterdir|walk|read_?dir\w*|listFiles)\b")
READS_FILES = re.compile(r"(?i)\b(f?open|load|read|ifstream|exists|isfile|is_file)")
CLIMBS = re.compile(r"\.parent\.parent\b|\.parents\[|dirname\([\w.]*dirname\(|\bpardir\b")


@dataclass
class Mentions:
    """All but `vocabulary` is in lower case."""

    imports: set[str] = field(default_factory=set)
    """Each module, as a path with no ending: `src/utils`."""
    words: set[str] = field(default_factory=set)
    """The parts of those."""
    names: set[str] = field(default_factory=set)
    """The parts of each string, between its slashes."""
    endings: set[str] = field(default_factory=set)
    """Those that it puts on names that it works out, as in `f"{name}.png"`."""
    patterns: set[str] = field(default_factory=set)
    """Such names that say more, as `f"book-{n}.json"` does, or that are in a folder."""
    paths: set[str] = field(default_factory=set)
    """The strings that may be paths from the working folder."""
    members: set[tuple[str, str]] = field(default_factory=set)
    """Each module's name with each name that is taken from it."""
    vocabulary: set[str] = field(default_factory=set)
    """Every word and file's name, as it is spelt, even in a comment."""
    imports_by_name: bool = False
    """Whether it may import any module at all."""
    unpickles: bool = False
    lists_folders: bool = False
    reads_files: bool = False
    climbs: bool = False
    """Whether it looks in the folders above its own."""
    _scanned: int = 0

    def read_python(self, source: bytes) -> None:
        text = self._text_of(source)
        code = self._without_strings(text, PYTHON_TEXT, "__file__" in text)
        for found in PYTHON_IMPORT.finditer(code.replace("\\\n", " ")):
            package = (found["package"] or "").strip(".").casefold()
            for name in set(re.findall(r"[\w.]+|\*", found["names"].casefold())):
                self.imports |= {package.replace(".", "/"), f"{package}.{name}".replace(".", "/")}
                # `from arena import Bot` does not import a bot.py.
                is_ours = package.partition(".")[0] in OUR_PACKAGES
                self.words.update(package.split("."), [] if is_ours else name.split("."))
                self.members.add((package.partition(".")[0], name))
        self.imports = {each.strip("/") for each in self.imports} - {""}
        self.members.update(re.findall(r"\b([^\W\d]\w*+)\.(\w+)", code.casefold()))

    def read_other(self, source: bytes) -> None:
        """Read code in another language, or a file of settings."""
        text = self._text_of(source)
        code = self._without_strings(text, OTHER_TEXT)
        for package in set(REQUIRED.findall(text)):  # a quote in a regex may hide a string
            self.names.update(package.casefold().split("/"))
        for line in OTHER_IMPORT.findall(code):
            self.words.update(re.findall(r"\w+", line.casefold()))

    def read_words(self, source: bytes) -> None:
        """Read a command, or a file such as a Makefile, in which paths need no quotes."""
        for word in set(re.findall(r"""[^\s"'=:;,()<>\[\]]+""", self._text_of(source))):
            self._add_string(word)

    def _text_of(self, source: bytes) -> str:
        self._scanned += min(len(source), LONGEST_SCAN)
        if self._scanned > MOST_SCANNED:
            self.imports_by_name = True
            return ""
        if len(source) > LONGEST_SCAN:  # a table, with the code around it
            self.imports_by_name = True
            source = source[: LONGEST_SCAN // 2] + b"\n" + source[-LONGEST_SCAN // 2 :]
        text = source.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        text = unicodedata.normalize("NFC", text)
        self.vocabulary.update(re.findall(r"\w+", text), re.findall(r"[\w.-]+", text))
        return text

    def _without_strings(self, text: str, kinds: re.Pattern[str], anchors: bool = False) -> str:
        """Note a text's strings, and return the rest of it less its comments.

        With `anchors`, a string that is joined on to something else may lead from the code's file.
        """
        code = []
        end = 0
        path = ""
        is_anchored = False
        for found in kinds.finditer(text):
            between = text[end : found.start()]
            code.append(between)
            end = found.end()
            if found["prose"] or len(found[0]) > LONGEST_STRING:
                continue
            string = self._add_string(found[0][1:-1])
            if path and len(path) + len(between) < LONGEST_STRING and JOINT.fullmatch(between):
                path = f"{path}/{string}"
            else:
                path = string
                is_anchored = anchors and bool(ANCHOR.search(between[-40:]))
            if not is_anchored:
                self.paths.add(path)
                self.paths.add(path if anchors else string)
        rest = " ".join([*code, text[end:]])
        self.imports_by_name |= bool(IMPORTS_BY_NAME.search(rest))
        self.unpickles |= bool(UNPICKLES.search(rest))
        self.lists_folders |= bool(LISTS_FOLDERS.search(rest))
        self.reads_files |= bool(READS_FILES.search(rest))
        self.climbs |= bool(CLIMBS.search(rest))
        return rest

    def _add_string(self, string: str) -> str:
        string = WILDCARD.sub("*", string.casefold().replace("\\", "/"))
        *folders, last = string.split("/")
        self.names.update(folders, [last])
        ending = posixpath.splitext(f"x{last}")[1]
        is_a_pattern = last.count("*") in (1, 2) and ending and (folders or last[0] != "*")
        if is_a_pattern and len(self.patterns) < MOST_PATTERNS:
            self.patterns.add(last)
        elif ("*" in last or last.startswith(".")) and ending[1:].isalnum():
            self.endings.add(ending)
        self.climbs |= ".." in (*folders, last)
        return string

    def names_file(self, name: str) -> bool:
        """Whether the code has this file's name, with no folder, or one that it fits."""
        return name.casefold() in self.names or self.works_out(name)

    def has_ending_of(self, name: str) -> bool:
        return posixpath.splitext(name)[1].casefold() in self.endings

    def works_out(self, name: str) -> bool:
        return any(fnmatchcase(name.casefold(), each) for each in self.patterns)

    def names_folder(self, name: str) -> bool:
        return name.casefold() in self.names or name.casefold() in self.words
