"""Checks entries and stores them. One that fails never stops the next."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bots.catalog import BUILT_IN, PLUGINS
from bots.loading.bundle import is_litter
from bots.loading.spec import stem_of
from engine.errors import ArenaError, MachineError, UsageError, quote
from engine.plugins import installed
from tournaments.contest.roster import Student, Unplaced, identify
from tournaments.contest.trial import Trial
from tournaments.store import Store
from tournaments.store.submissions import Arrival, Finding

LONGEST_NAME = 100
RESERVED = r"[@:=/\\]"  # each means something in a spec


@dataclass(frozen=True)
class Verdict:
    path: Path
    name: str | None
    status: str
    """One of "accepted", "unchanged" and "rejected"."""
    version: int | None = None
    remark: str | None = None
    """The reason for a rejection, or a warning."""


def entries_in(folders: Sequence[Path]) -> list[Path]:
    for folder in folders:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder. With `each`, give a folder of entries.")
    found = [path for folder in folders for path in sorted(folder.iterdir())]
    return [path for path in found if not (is_litter(path.name) or is_the_organisers(path))]


def is_the_organisers(path: Path) -> bool:
    """A course's site adds pages of its own, and the roster may lie here too."""
    return is_a_document(path) and (
        path.suffix.casefold() in (".html", ".csv") or path.stem.casefold() == "readme"
    )


def is_a_document(path: Path) -> bool:
    return is_file(path) and path.suffix.casefold() not in (".py", ".zip")


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (never raises)


def name_from(path: Path) -> str:
    """A file called `bot.py` goes by its folder."""
    is_nameless = is_file(path) and path.stem.casefold() in ("bot", "main")
    name = stem_of(path.parent if is_nameless else path)
    return " ".join(re.sub(RESERVED, "-", name).split())


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    is_spec = re.search(RESERVED, name) or name.casefold().endswith((".py", ".zip"))
    if is_spec or not name.isprintable() or not 0 < len(name) <= LONGEST_NAME:
        raise UsageError(
            f"{quote(name)} cannot be a name: use 1 to {LONGEST_NAME} printable characters, with "
            "none of @ : = / \\ and no file ending."
        )
    if name.casefold() in BUILT_IN or name in installed(PLUGINS):
        raise UsageError(f"{quote(name)} is the name of a built-in bot. Give another with `name`.")
    return name


@dataclass(frozen=True)
class Submitter:
    """Checks entries in trial games, and stores each one's verdict."""

    store: Store
    trial: Trial

    def submit(
        self, paths: Sequence[Path], name: str | None, author: str, roster: list[Student] | None
    ) -> Iterator[Verdict]:
        """Yield a verdict for each entry. Only a `MachineError` stops the rest."""
        if roster:
            self.store.contest.enrol([(checked_name(each.name), each.author) for each in roster])
        taken: dict[str, Path] = {}
        for path in sorted(paths, key=is_a_document):
            try:
                own, owner = name or name_from(path), author
                if roster and not name:
                    student = identify(own, roster)
                    own, owner = student.name, author or student.author
                if is_a_document(path) and {own.casefold(), path.stem.casefold()} & taken.keys():
                    continue  # a report that came with an entry
                own = checked_name(own)
                if (first := taken.setdefault(own.casefold(), path)) != path:
                    raise UsageError(f"{first} was just submitted as {quote(own)} too. Rename one.")
                with self.store.submissions.arrival(own, owner) as arrival:
                    verdict = self._judge(path, arrival)
            except MachineError:
                raise
            except ArenaError as error:
                for student in error.candidates if isinstance(error, Unplaced) else ():
                    self._note_possible_entry(student.name, f"{path.name} may be theirs. {error}")
                verdict = Verdict(path, None, "rejected", remark=str(error))
            yield verdict

    def _note_possible_entry(self, name: str, remark: str) -> None:
        """Keep a student with no accepted entry from being marked as missing."""
        with self.store.submissions.arrival(name, "") as arrival:
            if arrival.latest is None:
                self.store.submissions.settle(arrival, Finding(None, remark))

    def _judge(self, path: Path, arrival: Arrival) -> Verdict:
        name, submissions = arrival.name, self.store.submissions
        finding = self.trial.judge(path, name, arrival.latest)
        version, is_new = submissions.settle(arrival, finding)
        if version is None:
            return Verdict(path, name, "rejected", remark=finding.remark)
        return Verdict(path, name, "accepted" if is_new else "unchanged", version, finding.remark)
