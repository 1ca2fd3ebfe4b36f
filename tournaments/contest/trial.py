"""Reads an entry and plays its trial games. It stores nothing, so any process can do it."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bots.isolation.hosts import SHARED_HOSTS, Hosts
from bots.loading.blueprint import Blueprint, version_of
from bots.loading.loader import Loader, read_code
from bots.loading.python_file import explain
from bots.time_control import TimeControl
from engine.catalog import build_game
from engine.errors import ArenaError, MachineError, UsageError, explaining_shortages
from engine.game import Game
from tournaments.contest.check import Checker, Report, first_game, load
from tournaments.schedule.contest import ContestTerms, Settings
from tournaments.schedule.entrants import Finding, Upload, Version
from tournaments.schedule.seeds import secret_seed

DEALS = 2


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

    def judge(self, path: Path, name: str, latest: Version | None) -> Finding:
        """Try an entry, whose owner may have a `latest` version. Raise only a `MachineError`."""
        try:
            with self._blaming_the_entry():
                kind, code = read_code(path)
            digest = version_of(kind, "", code)
            draft = Blueprint(name, "", kind, path.name, digest, (), code, f"{name}@")
            if latest and latest.digest == digest:
                bot = replace(draft, identity=latest.identity)
                return Finding(bot, self._misgiving(draft), latest.games, latest.seconds_a_game)
            report = self._check(draft)
        except MachineError:
            raise
        except ArenaError as error:
            return Finding(None, str(error))
        games = None if report.profile.games is None else list(report.profile.games)
        return Finding(report.bot, report.caution, games, report.seconds / max(1, report.games))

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
                checker = Checker(self.hosts, bot, profile, game, self.clock)
                report = checker.check(["random"], DEALS, self.seed, self.check_time)
        finally:
            self.hosts.forget(draft)
        if report.failure:
            raise ArenaError(f"In a trial game it {report.reason_with_place}.")
        return report


def check_upload(
    contest: ContestTerms, upload: Upload, content: bytes, latest: Version | None
) -> Finding:
    """Run in a worker, so that the ladder's own process unpacks nothing. It loads no database."""
    terms = contest.conditions.terms
    game = build_game(terms.setup)
    with (
        explaining_shortages(),
        tempfile.TemporaryDirectory(prefix="arena-upload-") as folder,
        SHARED_HOSTS.borrow(contest.sandbox) as hosts,
    ):
        path = Path(folder, upload.file)
        path.write_bytes(content)
        trial = Trial(
            hosts=hosts,
            game=game.name,
            rules_for=lambda name: game,
            clock=terms.clock,
            check_time=contest.settings.check_time,
            seed=secret_seed(),
            settings=contest.settings,
        )
        return trial.judge(path, upload.name, latest)
