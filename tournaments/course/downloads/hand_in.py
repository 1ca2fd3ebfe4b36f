"""What one student handed in, and the entry that it makes."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from bots.loading.bundle import MOST_BYTES, USUAL_BYTES
from bots.loading.contents.selection import MOST_FILES
from bots.loading.contents.strays import is_a_document
from bots.loading.contents.tree import Tree, tree_of
from engine.errors import ArenaError, shortage_behind
from tournaments.contest.reading import Entry, entry_at, entry_in
from tournaments.course.downloads import canvas
from tournaments.course.downloads.items import Item
from tournaments.course.downloads.label import Label

MOST_HASHED = 2 * USUAL_BYTES


@dataclass(frozen=True)
class HandIn:
    items: Sequence[Item]
    name: str | None
    """That of the entry. None if it is not clear whose it is."""
    author: str = ""
    is_late: bool | None = None
    """None if nothing says."""
    labels: Sequence[Label] = ()
    """One for each item, if a course's site named them."""
    trouble: str | None = None
    """Why it is rejected untried."""
    may_belong_to: Sequence[str] = ()
    may_be_anyones: bool = False

    @property
    def has_code(self) -> bool:
        """Whether it holds more than reports and online text."""
        return not (self.labels and self.trouble) and any(self._walk())

    @cached_property
    def digest(self) -> str:
        """What it is known by until it has an owner. It covers what can be read, but no names."""
        hashes = []
        size = 0
        with suppress(ArenaError, OSError):
            for item in self._walk():
                file = item.file()
                if file.size > MOST_HASHED:
                    break
                hashes.append(hashlib.sha256(file.read()).digest())
                size += file.size
                if size > MOST_HASHED:
                    break
        return hashlib.sha256(b"".join(sorted(hashes))).hexdigest()

    @cached_property
    def work(self) -> str:
        """What copies of one bot share, whatever their files are called or lie beside."""
        with TemporaryDirectory(prefix="arena-entry-") as scratch, suppress(ArenaError):
            files = self.entry(Path(scratch), MOST_BYTES).files
            hashes = sorted(hashlib.sha256(data).digest() for data in files.values())
            return hashlib.sha256(b"".join(hashes)).hexdigest()
        return self.digest

    def _walk(self) -> Iterator[Item]:
        """Yield its files but for reports, up to the limit for an entry."""
        left = list(self.items)
        for _ in range(2 * MOST_FILES):
            if not left:
                return
            item = left.pop()
            if item.is_folder:
                with suppress(OSError):
                    left += item.inside()
            elif not is_a_document(item.name):
                yield item

    @property
    def files(self) -> list[str]:
        """As the download names them."""
        return [item.name for item in self.items]

    def entry(self, scratch: Path, most_bytes: int) -> Entry:
        """Return the bot to check, which may be put in an empty scratch folder."""
        if self.trouble:
            raise ArenaError(self.trouble)
        first = self.items[0]
        is_loose = bool(self.labels) and not any(item.is_folder for item in self.items)
        if len(self.items) > 1 and not is_loose:
            raise ArenaError(f"It came in {len(self.items)} parts. Give one download at a time.")
        try:
            if first.archive is None and not is_loose:
                return entry_at(first.path, scratch, most_bytes)
            with ExitStack() as open_files:
                tree = first.tree(open_files) if first.is_folder else self._loose_files()
                title = next(iter(tree)) if len(tree) == 1 and not first.is_folder else first.name
                return entry_in(tree, title, scratch, most_bytes, is_loose=not first.is_folder)
        except OSError as error:
            unreadable = ArenaError(f"Cannot read or copy it: {error.strerror or error}.")
            raise shortage_behind(error) or unreadable from None

    def _loose_files(self) -> Tree:
        """Give files their own names back."""
        if not self.labels:
            return {item.name: item.file() for item in self.items}
        pairs = sorted(zip(self.labels, self.items, strict=True), key=lambda p: p[0].upload or 0)
        files = {label.file or item.name: item.file() for label, item in pairs}
        if self.labels[0].upload is not None:
            files = canvas.with_first_names(files)
        return tree_of(files.items())
