"""Builds a bot from its sources, and returns the product."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from bots.building import cache
from bots.building.complaints import (
    COMPILER,
    SCRATCH,
    BuildFailed,
    abridged,
    says_not_found,
    sentence_for_excess,
    sentence_for_failure,
    sentence_for_missing,
    tidied,
)
from bots.building.limits import LIMITS, Limits
from bots.building.product import collect, names_in, this_system
from bots.building.sources import lay_out, program_of, sources_of
from bots.building.supervisor import Order, Outcome
from bots.building.toolchain import TOOLS, Toolchain, find_toolchain, installation_of
from bots.isolation.machine import free_disk, shortage
from bots.isolation.runtimes import runtime_paths
from bots.isolation.sandbox import bare_environment, check_confined, python_running
from bots.isolation.scratch import remove_tree
from bots.isolation.spawned import start_apart
from bots.loading.blueprint import Blueprint
from bots.loading.manifest import MANIFEST, Files, Manifest, manifest_of
from engine.errors import MachineError, explaining_shortages, quote, warn

HEADERS = ("/usr/include", "/usr/local/include", "/usr/local/libexec")


@explaining_shortages()
def build(bot: Blueprint, is_confined: bool, allows_unconfined: bool = False) -> bytes:
    """Raise `BuildFailed` for a fault of the bot's own. An entry is never taken from the cache."""
    assert bot.code is not None
    manifest = manifest_of(bot.files)
    toolchain = find_toolchain()
    name = manifest.build[0].replace("\\", "/")
    program = None if "/" in name else toolchain.find(name)
    if "/" not in name and program is None:
        raise BuildFailed(sentence_for_missing(name, bool(bot.entry)))
    tools = [*toolchain.tools, *filter(None, [program])]
    place = cache.place_for(bot.code, tools, (this_system(), is_confined, LIMITS))
    if not bot.entry and (product := cache.recall(place)):
        return product
    sources = sources_of(bot.files, manifest)
    job = Job(sources, manifest, toolchain, program, LIMITS, is_confined, bool(bot.entry))
    try:
        product = job.run()
    except Unconfinable as error:  # as where ptrace is forbidden
        gap = f"do all that you can while they are built ({error})"
        check_confined([gap], allows_unconfined or not bot.entry)
        warn(f"Bots are not confined here: they can {gap}.")
        product = replace(job, is_confined=False).run()
    if not bot.entry:
        cache.keep(place, product)
    return product


class Unconfinable(Exception):
    """This machine can confine a bot, but not a build."""


@dataclass(frozen=True)
class Job:
    sources: Files
    manifest: Manifest
    toolchain: Toolchain
    program: Path | None
    """The installed program that the build begins with. None if it gives a path."""
    limits: Limits
    is_confined: bool
    is_entry: bool

    def run(self) -> bytes:
        with supervised() as (supervisor, root):
            folder = root / "bot"
            scratch = root / "tmp"
            folder.mkdir()
            scratch.mkdir()
            lay_out(self.sources, self.manifest, folder)
            outcome = ask(supervisor, self._order(folder, scratch))
            names = {folder: "", scratch: SCRATCH, root: ".."}
            for installation in self.toolchain.installations():
                if not installation.is_relative_to("/usr"):
                    names[installation] = COMPILER
            output = tidied(outcome.output, names)
            try:
                self._check(outcome, output, root)
                product = collect(folder, self.sources, self.limits)
                self._check_has_program([*self.sources, *names_in(product)])
            except BuildFailed as failure:
                failure.output = abridged(output)
                if output.strip():
                    failure.with_command_advice(f"What it printed:\n\n{failure.output}")
                raise
        return product

    def _order(self, folder: Path, scratch: Path) -> Order:
        readable = None
        if self.is_confined:
            paths = readable_by_builds(self.toolchain)
            if program := self.program:
                paths += runtime_paths(program) if installation_of(program) else [program]
            readable = [str(path) for path in paths]
        name, *arguments = self.manifest.build
        return Order(
            command=[str(self.program or folder / name.replace("\\", "/")), *arguments],
            folder=str(folder),
            environment=self.toolchain.environment(scratch, self.limits, self.is_confined),
            limits=asdict(self.limits),
            readable=readable,
        )

    def _check(self, outcome: Outcome, output: str, root: Path) -> None:
        if outcome.unconfinable:
            raise Unconfinable(outcome.unconfinable)
        if outcome.shortage:
            raise MachineError.short_of(outcome.shortage)
        if outcome.unrunnable:
            raise BuildFailed(
                f"The build cannot run {quote(self.manifest.build[0])} ({outcome.unrunnable}). "
                'A script needs its interpreter before it, as in ["sh", "build.sh"].'
            )
        if outcome.excess:
            raise BuildFailed(sentence_for_excess(outcome.excess, output))
        if outcome.status:
            if lacking := shortage(free_disk(root), output):
                raise MachineError.short_of(lacking)
            for tool in TOOLS:
                if says_not_found(tool, output) and not self.toolchain.find(tool):
                    raise BuildFailed(sentence_for_missing(tool, self.is_entry))
            raise BuildFailed(sentence_for_failure(outcome.status, output, self.limits))

    def _check_has_program(self, names: list[str]) -> None:
        program = program_of(self.manifest)
        if program is None or program in names:
            return
        if sys.platform == "win32" and f"{program}.exe" in names:
            return
        made = [quote(name) for name in names if name not in self.sources]
        raise BuildFailed(
            f"The build did not make {quote(program)}, which is the command in {MANIFEST}. "
            f"It made {', '.join(made[:5]) or 'nothing'}."
        )


def readable_by_builds(toolchain: Toolchain) -> list[Path]:
    """The system's programs and libraries, and the compilers. Python and our packages are not."""
    paths = [*map(Path, HEADERS), *toolchain.readable()]
    if sys.platform == "linux":
        from bots.isolation.confine import system_paths

        paths += map(Path, system_paths())
    return [path.resolve() for path in paths]


@contextmanager
def supervised() -> Iterator[tuple["subprocess.Popen[bytes]", Path]]:
    """Start a supervisor, with a folder that lasts as long as it does."""
    root = Path(tempfile.mkdtemp(prefix="arena-build-")).resolve()
    try:
        command = [*python_running("bots.building.supervisor"), str(root)]
        try:
            supervisor = start_apart(command, stdout=subprocess.PIPE, env=bare_environment(root))
        except BlockingIOError:
            raise MachineError.short_of("processes") from None
        with supervisor:
            yield supervisor, root
    finally:
        remove_tree(root)


def ask(supervisor: "subprocess.Popen[bytes]", order: Order) -> Outcome:
    assert supervisor.stdin is not None
    assert supervisor.stdout is not None
    with suppress(BrokenPipeError), open(supervisor.stdin.fileno(), "wb", closefd=False) as pipe:
        pipe.write(f"{json.dumps(order)}\n".encode())
    with open(supervisor.stdout.fileno(), "rb", closefd=False) as pipe:
        answer = pipe.readline()
    if not answer.endswith(b"\n"):
        raise MachineError("The process that watches a build has died. No bot is blamed for that.")
    return Outcome(*json.loads(answer))
