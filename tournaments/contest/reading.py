"""Reads a hand-in for its trial, and tells a failure of that from a failure of its bot.

Only a bot that was tried as its author meant it can be marked as rejected. Any other rejection
says so in its first words, which are stored with it.
"""

import posixpath
import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from bots.loading import python_file
from bots.loading.bundle import packed
from bots.loading.contents.selection import Selection, select
from bots.loading.contents.strays import ending_of
from bots.loading.contents.tree import Tree, tree_at
from bots.loading.loader import read_code
from engine.errors import ArenaError, MachineError, explaining_shortages
from engine.paths import expand_home
from tournaments.schedule.entrants import Finding

UNREAD = "It could not be read."
UNCHECKED = "It could not be checked"
UNCLEAR = "A file came in whose name did not make clear that it was this student's."
MOST_MISSED = 3
LACKS_A_PROGRAM = re.compile(r"needs '[^']+'\. Install it\.")
LACKS_A_BOT = re.compile(r"has no bot\.|needs a method act")
LACKS_A_MODULE = re.compile(r"No module named '(?:\w+\.)*(\w+)'")
LACKS_A_FILE = re.compile(
    r"(?:No such file or directory:|There is no file|Cannot find module"
    r"|couldn't read) ['`\"]?(?P<after>[^'`\"\n]{1,300})"
    r"|(?P<before>[^\s:]{1,300})(?:(?P<vaguely> not found)|: No such file)"
)
IS_NOT_PYTHON = re.compile(r"failed to load: (Syntax|Indentation|Tab)Error")


def unforeseen(error: Exception) -> str:
    return f"{UNCHECKED} ({python_file.explain(error)}). Please report this, with the entry."


def joined(*sentences: str | None) -> str | None:
    return " ".join(filter(None, sentences)) or None


def is_unread(rejection: str | None) -> bool:
    """Whether a rejection leaves open that the bot is sound, so that a person must mark it."""
    return bool(rejection and rejection.startswith((UNREAD, UNCHECKED, UNCLEAR)))


@dataclass(frozen=True)
class Entry:
    path: Path
    """A Python file, or a zip with no strays."""
    selection: Selection

    @property
    def files(self) -> Mapping[str, bytes]:
        return self.selection.files


def entry_at(path: Path, scratch: Path, most_bytes: int) -> Entry:
    """Read a file, a folder or a zip."""
    path = expand_home(path)
    if not (path.is_dir() or (ending_of(path.name) == ".zip" and path.is_file())):
        _, code = read_code(path, most_bytes)
        return Entry(path, Selection({path.name: code}, []))
    with ExitStack() as open_files:
        return entry_in(tree_at(path, open_files), path.absolute().name, scratch, most_bytes)


def entry_in(
    tree: Tree, title: str, scratch: Path, most_bytes: int, is_loose: bool = False
) -> Entry:
    """Of files that came loose, with no folder or zip around them, a lone module stands alone."""
    selection = select(tree, title, most_bytes)
    (name, data), *others = selection.files.items()
    stands_alone = is_loose and name in tree and not others and ending_of(name) == ".py"
    if stands_alone and len(data) <= python_file.MOST_BYTES:
        path = scratch / name
    else:
        path = scratch / (
            re.sub(r"[^\w -]", "_", title.removesuffix(".zip") or "entry")[:50] + ".zip"
        )
        data = packed(selection.files)
    path.write_bytes(data)
    return Entry(path, selection)


def read_and_judge(read: Callable[[Path], Entry], judge: Callable[[Path], Finding]) -> Finding:
    """`read` is given an empty scratch folder. Only a `MachineError` is raised."""
    with explaining_shortages(), tempfile.TemporaryDirectory(prefix="arena-entry-") as scratch:
        try:
            with explaining_shortages():
                entry = read(Path(scratch))
        except MachineError:
            raise
        except MemoryError:
            raise MachineError.short_of("memory") from None
        except ArenaError as error:
            return Finding(None, f"{UNREAD} {error}")
        except Exception as error:  # one that nobody foresaw must not stop the other entries
            return Finding(None, unforeseen(error))
        finding = judge(entry.path)
    remarks = [finding.remark, entry.selection.remark()]
    if finding.bot is None and not is_unread(finding.remark):
        remarks.insert(0, doubt_about(finding, entry.selection))
    return replace(finding, remark=joined(*remarks))


def doubt_about(rejection: Finding, selection: Selection) -> str | None:
    """Return the words that leave a rejection to a person, if it may be no fault of the bot's."""
    if LACKS_A_PROGRAM.search(rejection.remark or ""):
        return f"{UNCHECKED}."
    said = f"{rejection.remark}\n{rejection.output}"
    handed_in = [*selection.files, *selection.left_out]
    missed = [
        each["after"] or each["before"]
        for each in islice(LACKS_A_FILE.finditer(said), MOST_MISSED)
        if not each["vaguely"] or ending_of(each["before"])
    ]
    modules = LACKS_A_MODULE.findall(said)[:MOST_MISSED]
    has_other_code = any(ending_of(name) == ".py" for name in selection.left_out)
    doubts = (
        selection.is_a_guess,
        selection.has_shed_data,
        selection.has_set_data_aside and not IS_NOT_PYTHON.search(said),
        any(may_be_module(module, name) for module in modules for name in handed_in),
        has_other_code and LACKS_A_BOT.search(said),
        any(may_be(missing, name) for missing in missed for name in handed_in),
    )
    return f"{UNCHECKED} as it was handed in." if any(doubts) else None


def may_be(missing: str, name: str) -> bool:
    """Whether what a bot missed did come in: in another folder, renamed, or garbled by a zip."""
    missing = posixpath.basename(missing.replace("\\", "/")).casefold()
    if not (missing.isascii() or name.isascii()):
        return ending_of(missing) == ending_of(name)
    stem = re.escape(missing.partition(".")[0])
    if ending := re.escape(ending_of(missing)):  # Windows may have put `.txt` after it
        return bool(re.search(rf"(^|/){stem}([ .(-][^/]*)?{ending}(\.txt)?(/|$)", name.casefold()))
    is_there = re.search(rf"(^|/){stem}([ -].*|\.(?!py$).*|/.*)?$", name.casefold())
    return bool(stem and is_there)


def may_be_module(module: str, name: str) -> bool:
    is_in_the_package = module.casefold() in name.casefold().split("/")[:-1]
    return is_in_the_package or any(may_be(module + ending, name) for ending in (".py", ".so"))
