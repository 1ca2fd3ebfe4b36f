"""When the machine itself runs short, the work stops, and nobody loses for it."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

from arena import MachineError
from tests.bots.isolation.entries import MOVE, ONCE, confined, rogue
from tests.command import COMMAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's own limits")
HOARD = """
try:
    with tempfile.NamedTemporaryFile(delete=False) as file: file.write(bytes(1_000_000))
except OSError: pass
"""
MODEST = "with tempfile.TemporaryFile() as file: file.write(bytes({}))"


def on_a_small_disk(arena, megabytes, *arguments):
    """Run a command whose TMPDIR is a file system of its own, in a private namespace."""
    if subprocess.run(["unshare", "-Urm", "true"]).returncode:
        pytest.skip("needs user namespaces")
    (arena.folder / "tmp").mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o size={megabytes}m none tmp && TMPDIR=$PWD/tmp exec "$@"'
    command = ["unshare", "-Urm", "sh", "-c", script, "sh", *COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=arena.folder, capture_output=True, text=True)


@pytest.mark.external
def test_a_hoarder_forfeits_at_its_quota_and_a_full_disk_stops_the_run(arena):
    bots = rogue(arena, "hoard", HOARD + MOVE), rogue(arena, "modest", MODEST.format(9999) + MOVE)
    terms = "--deals", 6, "--seed", 1, "--workers", 1, "--name", "t"
    stopped = on_a_small_disk(arena, 30, "tournament", "run", *bots, *terms)
    assert stopped.returncode == 1
    assert "run short of disk space" in stopped.stderr
    assert "arena tournament resume t" in stopped.stderr
    assert arena.sql("SELECT * FROM game WHERE forfeits != '[]'") == []

    resumed = on_a_small_disk(arena, 400, "tournament", "resume", "t", "--workers", 1, "--json")
    rows = {row["bot"]: row for row in json.loads(resumed.stdout)["standings"]}
    assert rows["modest"]["games"] == 12
    assert rows["modest"]["forfeits"] == 0
    assert rows["hoard"]["forfeits"] > 0
    (reason,) = rows["hoard"]["forfeit_reasons"]
    assert "in TMPDIR, and the limit is 100 MB" in reason


@pytest.mark.external
def test_a_full_disk_rejects_no_entry_even_if_the_entry_has_tidied_up(arena):
    entry = rogue(arena, "ada", ONCE + MODEST.format(20 << 20) + MOVE)
    stopped = on_a_small_disk(arena, 10, "bot", "submit", entry)
    assert "run short of disk space" in stopped.stderr
    assert arena.json("bot", "list")["bots"] == []


@confined
@pytest.mark.parametrize(
    ("act", "reason"),
    [
        ("raise OSError(28, 'No space left on device')", "raised"),
        ("os._exit(os.kill(os.getpid(), 9))", "crashed"),
    ],
)
def test_a_bot_cannot_stop_a_run_by_feigning_a_shortage(arena, bench, act, reason):
    assert bench.reason(rogue(arena, "liar", act)).startswith(reason)


def test_a_bot_that_the_system_kills_for_memory_is_not_blamed(arena, bench, monkeypatch):
    monkeypatch.setattr("bots.isolation.machine.kills_for_memory", count().__next__)
    with pytest.raises(MachineError, match="short of memory"):
        bench.play(rogue(arena, "victim", "os._exit(os.kill(os.getpid(), 9))"))


@contextmanager
def spare_file_handles(number):
    """Leave this process only so many more."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    top = max(map(int, os.listdir("/proc/self/fd"))) + 30  # noqa: PTH208
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (top, limits[1]))
        taken = []
        while not taken or taken[-1] < top - 1:
            taken.append(os.dup(0))
        for handle in taken[:number]:
            os.close(handle)
        for handle in taken[number:]:
            stack.callback(os.close, handle)
        yield


@pytest.mark.usefixtures("either_launcher", "cold_starts")
def test_our_own_want_of_file_handles_is_blamed_on_no_bot(arena, bench):
    path = rogue(arena, "ada", MOVE)
    assert bench.play(path).forfeit is None
    for spare in range(6):
        with spare_file_handles(spare), pytest.raises(MachineError, match="short of file handles"):
            bench.play(path)
    assert bench.play(path).forfeit is None


@confined
@pytest.mark.usefixtures("cold_starts")
def test_our_own_want_of_file_handles_rejects_no_entry(arena, api):
    api.submit(rogue(arena, "ada", MOVE))
    entry = arena.bot("bo/bot.py").parent
    for spare in (0, 2, 4, 6):
        with spare_file_handles(spare), pytest.raises(MachineError, match="short of file handles"):
            api.submit(entry)
    assert [bot.name for bot in api.bots().bots] == ["ada"]
