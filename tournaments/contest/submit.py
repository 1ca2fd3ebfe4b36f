"""Checks entries and stores them. One that fails never stops the next."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bots.catalog import BUILT_IN, PLUGINS
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint, version_of
from bots.loading.bundle import is_litter
from bots.loading.loader import Loader, read_code
from bots.loading.spec import stem_of
from engine.errors import ArenaError, UsageError, quote
from engine.game import Game
from engine.plugins import installed
from tournaments.contest.check import Checker, Report, first_game, load
from tournaments.contest.roster import Student, Unplaced, identify
from tournaments.store.contest import Contest

DEALS = 2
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
    return path.is_file() and path.suffix.casefold() not in (".py", ".zip")


def name_from(path: Path) -> str:
    """A file called `bot.py` goes by its folder."""
    is_nameless = path.is_file() and path.stem.casefold() in ("bot", "main")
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

    contest: Contest
    hosts: Hosts
    game: str | None
    """With None, each is checked at the first game that it plays."""
    rules_for: Callable[[str], Game]
    move_time: float
    seed: str
    """For the trial games."""

    def submit(
        self, paths: Sequence[Path], name: str | None, author: str, roster: list[Student] | None
    ) -> Iterator[Verdict]:
        if roster:
            self.contest.enrol([(checked_name(each.name), each.author) for each in roster])
        taken: dict[str, Path] = {}
        for path in sorted(paths, key=is_a_document):
            try:
                own, owner = name or name_from(path), author
                if roster and not name:
                    student = identify(own, roster)
                    own, owner = student.name, author or student.author
                if is_a_document(path) and {own.casefold(), path.stem.casefold()} & taken.keys():
                    continue  # a report that came with an entry
                own = self._claim(checked_name(own), owner, path, taken)
            except ArenaError as error:
                for student in error.candidates if isinstance(error, Unplaced) else ():
                    if not self.contest.submitted_latest(student.name):  # not to be marked missing
                        self.contest.reject(student.name, "", f"{path.name} may be theirs. {error}")
                yield Verdict(path, None, "rejected", remark=str(error))
            else:
                yield self._judge(path, own, owner)

    def _claim(self, name: str, author: str, path: Path, taken: dict[str, Path]) -> str:
        if (first := taken.setdefault(name.casefold(), path)) != path:
            raise UsageError(f"{first} was just submitted as {quote(name)} too. Rename one.")
        known = self.contest.find(name)
        if known and known.versions and author and known.author not in ("", author):
            raise UsageError(
                f"{quote(name)} belongs to {quote(known.author)}. Choose another name."
            )
        return known.name if known else name

    def _judge(self, path: Path, name: str, author: str) -> Verdict:
        try:
            kind, code = read_code(path)
            digest, known = version_of(kind, "", code), self.contest.submitted_latest(name)
            draft = Blueprint(name, "", kind, path.name, digest, (), code, f"{name}@")
            if known and known.version == digest:
                version = self.contest.accept(name, author, known, None, 0)
                return Verdict(path, name, "unchanged", version, self._misgiving(draft))
            report = self._check(draft)
        except ArenaError as error:
            self.contest.reject(name, author, str(error))
            return Verdict(path, name, "rejected", remark=str(error))
        games = None if report.profile.games is None else list(report.profile.games)
        version = self.contest.accept(
            name, author, report.bot, games, report.seconds / report.games
        )
        warning = None if report.is_repeatable else "It plays differently from the same seed."
        return Verdict(path, name, "accepted", version, warning)

    def _misgiving(self, draft: Blueprint) -> str | None:
        """Return a warning if an accepted entry fails under today's limits."""
        try:
            self._check(draft)
        except ArenaError as error:
            return f"It stays in, but would now be rejected. {error}"
        return None

    def _check(self, draft: Blueprint) -> Report:
        game = self.rules_for(self.game) if self.game else None
        bot, profile = load(Loader(self.hosts), draft, game)
        game = game or self.rules_for(first_game(profile))
        checker = Checker(self.hosts, bot, profile, game, self.move_time)
        report = checker.check(["random"], DEALS, self.seed)
        if report.failure:
            raise ArenaError(f"In a trial game it {report.failure.reason}.")
        return report
