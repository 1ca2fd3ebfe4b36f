"""Workers on other machines, behind a Dask scheduler. They need no disk or database of ours."""

import hashlib
import re
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from bots.isolation.host import Host
from bots.isolation.sandbox import Sandbox, check_confined
from bots.loading.blueprint import Blueprint
from bots.loading.libraries import find_library
from engine.catalog import build_game
from engine.errors import ArenaError, UsageError, warn
from engine.game import Setup
from tournaments.schedule.tournament import Tournament

T = TypeVar("T")
CONNECT_SECONDS = 10
PACKAGES = ("bots", "engine", "tournaments")


@cache
def fingerprint() -> str:
    """Return a hash of all the code and cards that can decide a game."""
    home = Path(__file__).parents[2]
    digest = hashlib.sha256()
    files = [path for package in PACKAGES for path in (home / package).rglob("*.*")]
    for path in sorted(files, key=Path.as_posix):
        if path.suffix in (".py", ".toml", ".npz"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def releases_in(sandbox: Sandbox | None) -> dict[str, str | None]:
    """Return this machine's version of each library that a contest promises."""
    libraries = {name: find_library(name) for name in sandbox.packages} if sandbox else {}
    return {name: library and library.release for name, library in libraries.items()}


def check_worker(
    wanted: str, setup: Setup, sandbox: Sandbox | None, releases: dict[str, str | None]
) -> list[str]:
    """Run on a worker: check its code, and return what it cannot stop a bot from doing."""
    if fingerprint() != wanted:
        raise ArenaError("It has another version of the rules or the bots.")
    for name, release in releases_in(sandbox).items():
        if releases[name] not in (None, release):
            has = f"has {release}" if release else "has none"
            raise ArenaError(f"The contest's {name} is {releases[name]}, and it {has}.")
    game = build_game(setup)
    if sandbox is None:
        return []
    with warnings.catch_warnings(action="ignore"):
        host = Host(game, sandbox)
    host.close()
    return host.gaps


def checked(wanted: str, work: Callable[..., T], *arguments: Any) -> T:
    """Run on a worker: check its code, since it may have joined late, and do the work."""
    if fingerprint() != wanted:
        raise ArenaError("A worker with another version of the rules has joined. Remove it.")
    return work(*arguments)


class Cluster(Executor):
    def __init__(self, address: str, tournament: Tournament) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ArenaError("`cluster` needs an extra: pip install '.[cluster]'") from None
        if not re.fullmatch(r"(tcp|tls)://[^@/\s]+:\d+", address):
            raise UsageError("Write `cluster` as tcp://HOST:PORT, the scheduler's address.")
        self._fetching = threading.Lock()
        self._is_closed = False
        try:
            client: Any = Client
            self._client = client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise ArenaError(f"No Dask scheduler answers at {address}.") from None
        try:
            self.threads: int = sum(self._client.nthreads().values())
            self._check(address, tournament)
            # A large bot goes to each worker once, and a task then names it.
            self._sent = {
                bot.identity: self._client.scatter([bot], broadcast=True, hash=False)[0]
                for bot in tournament.bots
                if bot.large_files and not bot.model
            }
        except BaseException:
            self._client.close()
            raise

    def _check(self, address: str, tournament: Tournament) -> None:
        if not self.threads:
            raise ArenaError(f"The scheduler has no workers. Start one: dask worker {address}")
        setup = tournament.terms.setup
        sandbox = tournament.sandbox if tournament.has_own_code else None
        wanted = fingerprint(), setup, sandbox, releases_in(sandbox)
        answers = self._client.run(check_worker, *wanted, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, BaseException):
                raise ArenaError(
                    f"The worker {worker} is refused. {str(answer).rstrip('.')}. "
                    "Install the same Academia Arena and libraries there as here."
                )
            if sandbox and any(bot.entry and bot.runs_own_code for bot in tournament.bots):
                check_confined(answer, sandbox.allows_unconfined, f"on {worker}")
            for gap in answer:
                remark = f"Bots are not confined on {worker}: they can {gap}."
                warn(remark)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        """Work that a dead worker had is done again by another."""
        future: Future[T] = Future()

        def settle(task: Any) -> None:
            try:
                with self._fetching:
                    if not self._is_closed:
                        future.set_result(task.result())
            except ArenaError as error:
                future.set_exception(error)
            except (Exception, CancelledError) as error:
                future.set_exception(lost(error))

        try:
            arguments = map(self._with_sent_bots, args)
            task = self._client.submit(checked, fingerprint(), fn, *arguments, pure=False)
            task.add_done_callback(settle)
        except Exception as error:
            raise lost(error) from None
        return future

    def _with_sent_bots(self, argument: Any) -> Any:
        if isinstance(argument, dict):
            return {key: self._with_sent_bots(value) for key, value in argument.items()}
        if isinstance(argument, Blueprint):
            return self._sent.get(argument.identity, argument)
        return argument

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        # A result that is being fetched as the client closes would be awaited for ever.
        self._is_closed = True
        if self._fetching.acquire(timeout=CONNECT_SECONDS):
            self._fetching.release()
        self._client.close()


def lost(error: BaseException) -> ArenaError:
    return ArenaError(f"The cluster failed ({type(error).__name__}). No game was lost to it.")
