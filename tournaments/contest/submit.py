"""Checks entries and stores them. One that fails never stops the next."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bots.catalog import BUILT_IN, PLUGINS
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint, version_of
from bots.loading.bundle import is_litter
from bots.loading.loader import Loader, read_code
from bots.loading.python_file import explain
from bots.loading.spec import stem_of
from engine.errors import ArenaError, MachineError, UsageError, explaining_shortages, quote
from engine.game import Game
from engine.plugins import installed
from tournaments.contest.check import Checker, Report, first_game, load
from tournaments.contest.roster import Student, Unplaced, identify
from tournaments.schedule.contest import Settings
from tournaments.store import Store
from tournaments.store.submissions import Arrival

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
    hosts: Hosts
    game: str | None
    """With None, each is checked at the first game that it plays."""
    rules_for: Callable[[str], Game]
    move_time: float
    check_time: float
    seed: str
    """For the trial games."""
    settings: Settings | None = None
    """Those of the database's contest, if it has one."""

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
                self.store.submissions.reject(arrival, remark)

    def _judge(self, path: Path, arrival: Arrival) -> Verdict:
        name, latest, submissions = arrival.name, arrival.latest, self.store.submissions
        try:
            with self._blaming_the_entry():
                kind, code = read_code(path)
            digest = version_of(kind, "", code)
            draft = Blueprint(name, "", kind, path.name, digest, (), code, f"{name}@")
            if latest and latest.digest == digest:
                bot, remark = replace(draft, identity=latest.identity), self._misgiving(draft)
                games, seconds = latest.games, latest.seconds_a_game
            else:
                report = self._check(draft)
                bot, remark = report.bot, report.caution
                games = None if report.profile.games is None else list(report.profile.games)
                seconds = report.seconds / max(1, report.games)
        except MachineError:
            raise
        except ArenaError as error:
            submissions.reject(arrival, str(error))
            return Verdict(path, name, "rejected", remark=str(error))
        version, is_new = submissions.accept(arrival, bot, games, seconds)
        return Verdict(path, name, "accepted" if is_new else "unchanged", version, remark)

    @contextmanager
    def _blaming_the_entry(self) -> Iterator[None]:
        """Turn a failure that nobody foresaw into a rejection, so that the others are judged."""
        try:
            with explaining_shortages():
                yield
        except ArenaError:
            raise
        except MemoryError:
            raise MachineError.short_of("memory") from None
        except Exception as error:
            self.hosts.close()  # one of its processes may be in the middle of a game
            raise ArenaError(
                f"It could not be checked ({explain(error)}). Please report this, with the entry."
            ) from error

    def _misgiving(self, draft: Blueprint) -> str | None:
        """Return a warning if an accepted entry fails under today's limits."""
        try:
            self._check(draft)
        except MachineError:
            raise
        except ArenaError as error:
            return f"It stays in, but would now be rejected. {error}"
        return None

    def _check(self, draft: Blueprint) -> Report:
        try:
            with self._blaming_the_entry():
                game = self.rules_for(self.game) if self.game else None
                bot, profile = load(Loader(self.hosts), draft, game)
                if self.settings and (objection := self.settings.objection_to(bot.model)):
                    raise UsageError(objection)
                game = game or self.rules_for(first_game(profile))
                checker = Checker(self.hosts, bot, profile, game, self.move_time)
                report = checker.check(["random"], DEALS, self.seed, self.check_time)
        finally:
            self.hosts.forget(draft)
        if report.failure:
            raise ArenaError(f"In a trial game it {report.reason_with_place}.")
        return report
