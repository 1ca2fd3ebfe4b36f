"""Reads an entry and plays its trial games. It stores nothing, so any process can do it."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bots.isolation.hosts import SHARED_HOSTS, Hosts
from bots.loading.blueprint import Blueprint, Profile, version_of
from bots.loading.loader import Loader, check_plays, read_code
from bots.time_control import TimeControl
from engine.catalog import build_game
from engine.errors import ArenaError, MachineError, TooLarge, UsageError, explaining_shortages
from engine.game import Game
from tournaments.contest.check import Checker, Report, first_game, load
from tournaments.contest.reading import entry_at, joined, read_and_judge, unforeseen
from tournaments.contest.requirements import remark_on_requirements, versions_in
from tournaments.schedule.contest import ContestTerms, Settings
from tournaments.schedule.entrants import Finding, Upload, Version
from tournaments.schedule.openings import openings_for
from tournaments.schedule.seeds import secret_seed

DEALS = 2


class Rejection(ArenaError):
    """An entry's fault, with what it printed."""

    output = ""

    @classmethod
    def of(cls, reason: str, output: str) -> "Rejection":
        rejection = cls(reason)
        rejection.output = output
        return rejection


@dataclass(frozen=True)
class Trial:
    hosts: Hosts
    game: str | None
    """With None, each is checked at the first game that it plays."""
    rules_for: Callable[[str], Game]
    clock: TimeControl
    check_time: float
    seed: str
    settings: Settings | None
    """Those of the database's contest, if it has one."""
    openings: int | None = None
    """With None, the usual ones for the game."""

    def judge(self, path: Path, name: str, latest: Version | None) -> Finding:
        """Try an entry, whose owner may have a `latest` version. Raise only a `MachineError`."""
        remark = None
        try:
            draft = self.read(path, name)
            remark = self.remark_on(draft)
            if latest and latest.digest == draft.version:
                draft = replace(draft, product=latest.product)  # so that it is not built again
                bot = replace(draft, identity=latest.identity)
                remark = joined(self._misgiving(draft), remark)
                return Finding(bot, remark, latest.games, latest.seconds_a_game)
            report = self._check(draft)
        except Rejection as error:
            return Finding(None, joined(str(error), remark), output=error.output)
        games = None if report.profile.games is None else list(report.profile.games)
        seconds_a_game = report.seconds / max(1, report.games)
        return Finding(report.bot, joined(report.caution, remark), games, seconds_a_game)

    def remark_on(self, draft: Blueprint) -> str | None:
        """Return what its author should know of its requirements.txt, whatever the verdict."""
        return remark_on_requirements(draft, versions_in(self.hosts.sandbox))

    def read(self, path: Path, name: str) -> Blueprint:
        """Return an entry's draft, which runs only where an entry may. Nothing is run yet."""
        with self._blaming_the_entry():
            kind, code = read_entry(path, (self.settings or Settings()).entry_size)
        return Blueprint(
            name, "", kind, path.name, version_of(kind, "", code), (), code, f"{name}@"
        )

    @contextmanager
    def loaded(self, draft: Blueprint) -> Iterator[tuple[Blueprint, Profile, Game]]:
        """Have an entry ready to play meanwhile. Raise `Rejection` for any fault of its own."""
        try:
            with self._blaming_the_entry():
                game = self.rules_for(self.game) if self.game else None
                bot, profile = load(Loader(self.hosts), draft, game)
                if self.settings and (objection := self.settings.objection_to(bot.model)):
                    raise UsageError(objection)
                game = game or self.rules_for(first_game(profile))
                check_plays(profile.games, bot.label, game)
                yield bot, profile, game
        except Rejection as error:
            error.output = self.hosts.printed_on_loading(draft)
            raise
        finally:
            self.hosts.forget(draft)

    @contextmanager
    def _blaming_the_entry(self) -> Iterator[None]:
        """Even a failure that nobody foresaw is a rejection, so that the others are judged."""
        try:
            with explaining_shortages():
                yield
        except MachineError:
            raise
        except ArenaError as error:
            raise Rejection(str(error)) from error
        except MemoryError:
            raise MachineError.short_of("memory") from None
        except Exception as error:
            self.hosts.close()  # one of its processes may be in the middle of a game
            raise Rejection(unforeseen(error)) from error

    def _misgiving(self, draft: Blueprint) -> str | None:
        """Return a warning if an accepted entry does not fit today's terms."""
        try:
            self._check(draft)
        except Rejection as error:
            return f"It stays in, but would now be rejected. {error}"
        return None

    def _check(self, draft: Blueprint) -> Report:
        with self.loaded(draft) as (bot, profile, game):
            openings = openings_for(game, self.openings)
            checker = Checker(self.hosts, bot, profile, game, self.clock, openings)
            report = checker.check(["random"], DEALS, self.seed, self.check_time)
        if report.failure:
            raise Rejection.of(f"In a trial game it {report.reason_with_place}.", report.output)
        return report


def read_entry(path: Path, megabytes: int) -> tuple[str, bytes]:
    """As `read_code`, within a contest's size, which a single file must keep too."""
    kind, code = read_code(path, megabytes << 20)
    if kind == "file" and len(code) > megabytes << 20:
        raise TooLarge(f"{path.name} is larger than the limit of {megabytes} MB.")
    return kind, code


@contextmanager
def on_trial(contest: ContestTerms, file: str, content: bytes) -> Iterator[tuple[Trial, Path]]:
    """Unpack a file that came to the site, for a trial under a contest's terms, on new deals."""
    terms = contest.conditions.terms
    game = build_game(terms.setup)
    with (
        explaining_shortages(),
        tempfile.TemporaryDirectory(prefix="arena-upload-") as folder,
        SHARED_HOSTS.borrow(contest.sandbox) as hosts,
    ):
        path = Path(folder, file)
        path.write_bytes(content)
        trial = Trial(
            hosts=hosts,
            game=game.name,
            rules_for=lambda name: game,
            clock=terms.clock,
            check_time=contest.settings.check_time,
            seed=secret_seed(),
            settings=contest.settings,
            openings=terms.openings,
        )
        yield trial, path


def check_upload(
    contest: ContestTerms, upload: Upload, content: bytes, latest: Version | None
) -> Finding:
    """Run in a worker, so that the ladder's own process unpacks nothing. It loads no database."""
    with on_trial(contest, upload.file, content) as (trial, path):
        return read_and_judge(
            partial(entry_at, path, most_bytes=contest.settings.entry_bytes),
            partial(trial.judge, name=upload.name, latest=latest),
        )
