"""Checks an entry's requirements.txt against a contest's libraries. Nothing in it is installed."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from bots.loading.libraries import find_library, with_needs
from bots.loading.manifest import manifest_of
from bots.loading.missing import WELL_KNOWN
from engine.errors import quote
from engine.text_files import decode
from engine.words import listing, printable

if TYPE_CHECKING:
    from packaging.requirements import Requirement

REQUIREMENTS = "requirements.txt"
MOST_BYTES = 1 << 20  # with the files that it includes. A list with hashes is long.
MOST_LINES = 2000
LONGEST_LINE = 1000
MOST_NAMED = 5
OURS = "academia-arena"
COMMENT = re.compile(r"(?:^|\s)#.*")
INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(.+)")
EDITABLE = re.compile(r"(?:-e|--editable)[ =]*")
EGG = re.compile(r"#egg=([\w.-]+)")
WHEEL = re.compile(r"(?:.*[/\\])?([\w.]+)-[^/\\]+\.whl")


def versions_in(sandbox: Sandbox | None) -> dict[str, str] | None:
    """Return the version of each library that a bot may import here, or None if it may any."""
    if sandbox is None or sandbox.imports is None:
        return None
    return {each.name: each.version for each in with_needs(sandbox.packages)}


def remark_on_requirements(bot: Blueprint, offered: Mapping[str, str] | None) -> str | None:
    """Say where an entry's requirements differ from the versions on offer.

    With None, whatever is installed is on offer. No line is a fault: only an import can be.
    """
    if bot.kind != "bundle":
        return None
    files = bot.files
    beside = posixpath.join(posixpath.dirname(manifest_of(files).file), REQUIREMENTS).casefold()
    names = sorted((name for name in files if name.casefold() in (REQUIREMENTS, beside)), key=len)
    if not names:
        return None
    reader = Reader(files)
    wanted = list(reader.requirements_in(names[0]))
    absent, different = compare(wanted, installed_version if offered is None else offered.get)
    sentences = []
    if absent:
        lack = "not installed here" if offered is None else "not among the contest's libraries"
        sentences.append(f"These are {lack}, so the bot cannot import them: {some(absent)}.")
    if different:
        sentences.append(f"It gets other versions than it asks for: {some(different)}.")
    if reader.unread:
        sentences.append(f"These were passed over: {some(list(map(quote, reader.unread)))}.")
    if not sentences:
        return None
    opening = f"Its {REQUIREMENTS} is checked, and never installed."
    return " ".join([opening, *sentences])


def installed_version(name: str) -> str | None:
    library = find_library(name)
    return library and library.version


def compare(
    wanted: Sequence["Requirement"], version_of: Callable[[str], str | None]
) -> tuple[list[str], list[str]]:
    """Return the names that are not on offer, and a phrase for each that is in another version."""
    from packaging.utils import canonicalize_name
    from packaging.version import InvalidVersion

    absent = []
    different = []
    for each in wanted:
        name: str = canonicalize_name(each.name)
        name = WELL_KNOWN.get(name, name)  # people write sklearn
        if name == OURS:
            continue
        version = version_of(name)
        if version is None:
            absent.append(name)
            continue
        try:
            fits = each.specifier.contains(version, prereleases=True)
        except InvalidVersion:
            fits = False
        if not fits:
            different.append(f"{name} {version} (for {each.specifier})")
    # In the hundred lines of a `pip freeze`, these are the ones that a bot may really want.
    absent.sort(key=lambda name: name not in WELL_KNOWN.values())
    return absent, different


def some(items: Sequence[str]) -> str:
    names = [printable(each[:100]) for each in dict.fromkeys(items)]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    return listing(names)


class Reader:
    """Reads pip's format, following `-r` within the entry."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.unread: list[str] = []
        """The lines that name no package, and the files that are too long."""
        self._files = files
        self._opened: set[str] = set()
        self._bytes_left = MOST_BYTES
        self._lines_left = MOST_LINES

    def requirements_in(self, name: str) -> Iterator["Requirement"]:
        waiting = [name]
        for file in waiting:  # which grows meanwhile
            for line in self._lines_of(file):
                if included := INCLUDE.fullmatch(line):
                    path = included[1].strip("\"'").replace("\\", "/")
                    path = posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
                    if path in self._files:
                        waiting.append(path)
                    else:
                        self.unread.append(line)
                elif line.startswith("-") and not EDITABLE.match(line):
                    continue  # one of pip's own options, such as an index
                elif (requirement := parse(line)) is None:
                    self.unread.append(without_secrets(line))
                elif applies_here(requirement):
                    yield requirement

    def _lines_of(self, name: str) -> list[str]:
        if name in self._opened:
            return []
        self._opened.add(name)
        raw = self._files[name]
        self._bytes_left -= len(raw)
        lines = logical_lines(raw) if self._bytes_left >= 0 else []
        self._lines_left -= len(lines)
        if min(self._bytes_left, self._lines_left) < 0:
            self.unread.append(f"all of {name}, for its length")
            return []
        return lines


def logical_lines(raw: bytes) -> list[str]:
    try:
        text = decode(raw)
    except UnicodeDecodeError:  # a Windows code page, in a comment
        text = decode(raw.decode("latin-1").encode())
    # PowerShell's >> adds UTF-16 to a file that is not.
    text = text.replace("\0", "").replace("\xa0", " ")
    lines = [COMMENT.sub("", line) for line in text.split("\n")]
    joined = "\n".join(lines).replace("\\\n", " ").split("\n")
    return [line.strip()[:LONGEST_LINE] for line in joined if line.strip()]


def parse(line: str) -> "Requirement | None":
    from packaging.requirements import InvalidRequirement, Requirement

    text = EDITABLE.sub("", line, count=1) if line.startswith("-") else line
    text = text.partition(" --")[0].strip()  # its hashes
    if named := EGG.search(text) or WHEEL.fullmatch(text):
        text = named[1]
    try:
        return Requirement(text)
    except (InvalidRequirement, RecursionError):
        return None


def applies_here(requirement: "Requirement") -> bool:
    try:
        return requirement.marker is None or requirement.marker.evaluate({"extra": ""})
    except (ValueError, KeyError, RecursionError):  # a comparison that means nothing
        return True


def without_secrets(line: str) -> str:
    """An address may have a password or a token in it."""
    return re.sub(r"\?.*", "", re.sub(r"://[^/]*@", "://", line))
