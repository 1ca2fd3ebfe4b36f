"""Starts bots' processes, and keeps idle ones for further games."""

import os
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, Protocol

import psutil

from bots.isolation.bans import check_has_no_shipped_model
from bots.isolation.process import Process
from bots.isolation.routine import plain_moves
from bots.isolation.runtimes import fitted_command
from bots.isolation.sandbox import DROPPED, Sandbox, check_confined
from bots.isolation.scratch import remove_tree
from bots.isolation.watchdog import Watchdog
from bots.isolation.wire import frame, pack_setup
from bots.loading.blueprint import Blueprint, Profile
from bots.loading.bundle import thaw, unpack
from bots.loading.libraries import check_installed
from bots.loading.manifest import Files, Manifest, manifest_of
from engine.errors import (
    ArenaError,
    BotFault,
    UsageError,
    explaining_shortages,
    quote,
    warn,
)
from engine.game import Game
from engine.words import encodable, printable

MOST_IDLE = 128
MOST_DEALS = 5000  # for one process, since the list of those that it has seen must be kept
FAILED_STARTS = 3
LONGEST_REASON = 800


class Launcher(Protocol):
    gaps: list[str]

    def launch(self, folder: Path, scratch: Path, command: list[str]) -> Process: ...

    def close(self) -> None: ...


def start_launcher(root: Path, game: Game, sandbox: Sandbox, forks: bool) -> Launcher:
    """Only Linux forks. There, ARENA_SPAWN selects the other systems' launcher, to test it."""
    settings = {"setup": pack_setup(game.setup), "sandbox": asdict(sandbox)}
    if sys.platform == "linux" and forks and not os.environ.get("ARENA_SPAWN"):
        from bots.isolation.forked import Zygote

        return Zygote(root, settings, sandbox)
    from bots.isolation.spawned import Spawner

    return Spawner(root, settings, sandbox)


class Home(NamedTuple):
    """A bot's files, unpacked."""

    folder: Path
    manifest: Manifest
    product: bytes | None


class Host:
    """Starts and reuses the processes of bots that play one game's rules.

    Any thread may use it, but only one at a time.
    """

    @explaining_shortages()
    def __init__(self, game: Game, sandbox: Sandbox, forks: bool = True) -> None:
        self.game = game
        self.sandbox = sandbox
        self.plain_moves = plain_moves(game)
        # A share of the memory for each core, since that is how many hosts a run may have.
        self.idle_memory = psutil.virtual_memory().available // (4 * (psutil.cpu_count() or 1))
        self.most_idle = min(MOST_IDLE, open_files_allowed() // 4 - 16)
        self._root = Path(tempfile.mkdtemp(prefix="arena-")).resolve()
        try:
            self._launcher = start_launcher(self._root, game, sandbox, forks)
        except BaseException:
            remove_tree(self._root)
            raise
        for gap in self.gaps:
            warn(f"Bots are not confined here: they can {gap}.")
        self._homes: dict[tuple[str, str, bytes | None], Home] = {}
        self._idle: dict[Process, str] = {}  # with their bots' identities, longest idle first
        self._watchdog = Watchdog()
        self._failures: Counter[str] = Counter()
        self._last_failure: dict[str, str] = {}
        self.printed_on_loading: dict[str, str] = {}
        """By the hash of a bot's files, from when its profile was last asked for."""

    @property
    def gaps(self) -> list[str]:
        """What this machine cannot stop a bot from doing."""
        return self._launcher.gaps

    def check_confines(self, bot: Blueprint) -> None:
        """Raise unless a bot may run here. One's own file always may, unlike someone's entry."""
        if bot.entry:
            check_confined(self.gaps, self.sandbox.allows_unconfined)
            check_installed(self.sandbox.packages)

    def home(self, bot: Blueprint) -> Home:
        """Unpack a bot. One that has a `build` is built, unless it brings the product."""
        assert bot.code is not None
        name = bot.source.replace("\\", "/").rpartition("/")[2]
        key = bot.version, name, bot.product
        if key not in self._homes:
            files = thaw(bot.code) if bot.kind == "bundle" else {name: bot.code}
            manifest = manifest_of(files) if bot.kind == "bundle" else Manifest((), name, None)
            product = None
            if manifest.build:
                product, files = self._built(bot, manifest)
            with explaining_shortages():
                folder = Path(tempfile.mkdtemp(dir=self._root))
                unpack(files, folder)
            self._homes[key] = Home(folder, manifest, product)
            self._homes.setdefault((bot.version, name, product), self._homes[key])
        return self._homes[key]

    def _built(self, bot: Blueprint, manifest: Manifest) -> tuple[bytes, Files]:
        """Return a bot's product, and all the files that it plays with."""
        from bots.building.builder import build
        from bots.building.complaints import BuildFailed
        from bots.building.product import runs_here, with_product
        from bots.building.sources import sources_of

        product = bot.product
        if product is None or not runs_here(product):
            self.check_confines(bot)
            try:
                product = build(bot, not self.gaps, self.sandbox.allows_unconfined)
            except BuildFailed as failure:
                self.printed_on_loading[bot.version] = failure.output
                raise
        return product, with_product(sources_of(bot.files, manifest), product)

    def forget(self, bot: Blueprint) -> None:
        """End the idle processes, and remove the files of a bot that will not play here again."""
        self.dismiss_idle()
        self.printed_on_loading.pop(bot.version, None)
        for key in [key for key in self._homes if key[0] == bot.version]:
            remove_tree(self._homes.pop(key).folder)

    @explaining_shortages()
    def profile(self, bot: Blueprint) -> Profile:
        """Load a bot. Raise `BotFault` if it hangs or dies, and another error for a mistake."""
        self.check_confines(bot)
        if bot.kind == "bundle" and bot.code and not self.sandbox.allows_built_ins:
            check_has_no_shipped_model(thaw(bot.code))
        _, manifest, product = self.home(bot)
        if manifest.command:
            self._command(bot)  # which raises if its program is not installed
            model = dict(bot.options).get("model", manifest.model) if manifest.model else None
            return Profile(dict(bot.options), None, " ".join(manifest.command), model, product)
        process = self._launch(bot)
        try:
            reply = self._load(bot, process, asks=True)
        except BotFault as fault:
            raise BotFault(f"failed to start: it {fault}") from None
        finally:
            process.close()
            self.printed_on_loading[bot.version] = process.output.take().text
        match reply:
            case {
                "profile": [
                    dict(arguments),
                    None | list() as games,
                    str(place),
                    None | str() as model,
                    *_,
                ]
            }:
                names = None if games is None else tuple(printable(str(n))[:60] for n in games[:50])
                return Profile(
                    arguments, names, printable(place[:200]), model and printable(model[:200])
                )
            case {"refused": str(sentence)}:
                raise (UsageError if reply.get("is_usage") else ArenaError)(
                    encodable(sentence[:1000])
                )
        raise BotFault("failed to start: it sent a malformed reply")

    def _command(self, bot: Blueprint) -> list[str]:
        folder, manifest, _ = self.home(bot)
        command = list(manifest.command)
        if command:
            program = str(folder / command[0]) if "/" in command[0] else shutil.which(command[0])
            if program is None:
                raise ArenaError(f"{quote(bot.label)} needs {quote(command[0])}. Install it.")
            if sys.platform == "win32" and Path(f"{program}.exe").is_file():
                program += ".exe"
            command[0] = program
        return command

    def _launch(self, bot: Blueprint) -> Process:
        self.check_confines(bot)
        command = self._command(bot)
        scratch = Path(tempfile.mkdtemp(dir=self._root))
        if command:
            command = fitted_command(command, scratch, self.sandbox)
        process = self._launcher.launch(self.home(bot).folder, scratch, command)
        self._watchdog.watch(process)
        return process

    def _load(self, bot: Blueprint, process: Process, asks: bool) -> dict[str, object]:
        folder, manifest, _ = self.home(bot)
        request = "load", str(folder / manifest.file), bot.kind == "bundle", dict(bot.options), asks
        process.clock.begin_start(self.sandbox.start_time)
        reply = process.ask(frame(request))
        if "error" in reply or ("refused" in reply and not asks):
            reason = reply["error"] if "error" in reply else f"could not load: {reply['refused']}"
            raise process.fault(encodable(str(reason)[:LONGEST_REASON]).rstrip("."))
        process.check_limits()
        return reply

    def check_not_dropped(self, bot: Blueprint) -> None:
        if self._failures[bot.identity] >= FAILED_STARTS:
            reason = self._last_failure[bot.identity]
            raise BotFault(f"{DROPPED} after failing to start {FAILED_STARTS} times: it {reason}")

    def hire(self, bot: Blueprint, deal: int) -> Process:
        """Return a process of the bot's that holds no seat and has never seen this deal."""
        for process, identity in self._idle.items():
            if identity == bot.identity and deal not in process.deals:
                del self._idle[process]
                process.resume()
                break
        else:
            process = self._launch(bot)
        process.deals.add(deal)
        return process

    def load(self, bot: Blueprint, process: Process) -> float:
        """Have a new process import its bot. Return the CPU seconds that this took."""
        if len(process.deals) > 1 or not process.is_python:
            return 0.0
        if place := self._load(bot, process, asks=False).get("act_at"):
            process.act_at = f" ({printable(str(place)[:200])})"
        return process.clock.spent

    def note_start(self, bot: Blueprint, fault: BotFault | None) -> None:
        self._failures[bot.identity] = 0 if fault is None else self._failures[bot.identity] + 1
        self._last_failure[bot.identity] = str(fault)

    def release(self, bot: Blueprint, process: Process) -> None:
        if len(process.deals) >= MOST_DEALS:
            process.close()
            return
        process.pause()
        self._idle[process] = bot.identity
        while self._idle and (
            len(self._idle) > self.most_idle
            or sum([each.memory for each in self._idle]) > self.idle_memory
        ):
            oldest = next(iter(self._idle))
            del self._idle[oldest]
            oldest.close()

    def dismiss_idle(self) -> None:
        """End the idle processes, so that the next game's bots start afresh."""
        while self._idle:
            self._idle.popitem()[0].close()
        self._failures.clear()

    def close(self) -> None:
        """End every process, playing or idle, and remove the bots' files."""
        try:
            self._watchdog.stop()
            for process in self._watchdog.processes:
                with suppress(ArenaError):  # a launcher that has died took its processes along
                    process.close()
        finally:
            self._launcher.close()
            remove_tree(self._root)


def open_files_allowed() -> int:
    if sys.platform == "win32":
        return 512
    import resource

    return min(resource.getrlimit(resource.RLIMIT_NOFILE)[0] % (1 << 32), 1 << 16)
