import gc
import logging
import os
import shutil
import signal
import subprocess
import sys
import tomllib
import uuid

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from arena import Arena
from tests.command import CLASSROOM, ROOT, CommandLine
from tests.warm_databases import sharing_schema_and_statements

KUHN = ROOT / "examples/kuhn-poker"
BARE_KUHN = """
from engine.parts import Parts
from kuhn_poker import KuhnPoker


class Bare(KuhnPoker):
    name = "bare-kuhn"
    parts = Parts()
    features = None
"""
POSTERS = ROOT / "examples/poster-session"
BARE_POSTERS = """
from poster_session.rules import Rules


class Bare(Rules):
    name = "bare-posters"
"""

# A shell's background job ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):  # likewise under nohup
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
# Each command would otherwise spin up threads that no test needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
# The same examples every time. For a longer search: --hypothesis-profile thorough
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=3000
)
settings.load_profile("quick")


def pytest_configure(config):
    config.addinivalue_line("markers", "real_model: a release test that needs the cores to itself")
    gc.set_threshold(100_000)  # as the `arena` command does
    # With a core of its own, a command starts one worker process, unless a test asks for more.
    if CORES and (worker := os.environ.get("PYTEST_XDIST_WORKER")):
        os.sched_setaffinity(0, [CORES[int(worker.removeprefix("gw")) % len(CORES)]])


def pytest_collection_finish():
    gc.freeze()  # or every full collection would search all the libraries


@pytest.fixture(scope="session", autouse=True)
def warm_starts():
    if sys.platform != "linux":
        yield
        return
    from tests.warm_starts import forking_from_templates

    with forking_from_templates():
        yield


@pytest.fixture(scope="session", autouse=True)
def warm_databases():
    with sharing_schema_and_statements():
        yield


@pytest.fixture
def cold_starts(monkeypatch):
    """Has every process start as it does for a user, where its start is the point."""
    if sys.platform == "linux":
        from tests.warm_starts import USERS

        for name in USERS.values():
            monkeypatch.setattr(name, subprocess.Popen)


@pytest.fixture
def all_cores():
    """Gives a test back the whole machine, on Linux."""
    own = os.sched_getaffinity(0)
    os.sched_setaffinity(0, CORES)
    yield len(CORES)
    os.sched_setaffinity(0, own)


@pytest.fixture(autouse=True)
def logging_on():
    """A command with `--cluster` turns it off for the rest of its process."""
    logging.disable(logging.NOTSET)


@pytest.fixture(autouse=True)
def own_database(tmp_path, monkeypatch):
    """No test may touch the user's real database."""
    monkeypatch.setenv("ARENA_DB", str(tmp_path / "arena.db"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))  # where PostgreSQL's copies go
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))  # and what is built
    monkeypatch.setenv("COLUMNS", "80")
    # Nor may one reach a real model, even by a slip.
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    for name in ("ARENA_DEBUG", "FORCE_COLOR", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def arena(tmp_path):
    """The command line, in the test's own folder."""
    command = CommandLine(tmp_path)
    yield command
    command.stop_all()


@pytest.fixture
def api(arena, monkeypatch):
    """The Python API, in the command line's folder and on its database."""
    monkeypatch.chdir(arena.folder)
    with Arena(arena.db) as opened:
        yield opened


@pytest.fixture
def install_game(arena, monkeypatch):
    """Leaves what installing a game would: call it with a name, `module:Class` and any source."""

    def install(name, target, source=None):
        module = target.partition(":")[0]
        info = f"site/{name.replace('-', '_')}-1.dist-info"
        arena.write(f"{info}/METADATA", f"Name: {name}\nVersion: 1\n")
        arena.write(f"{info}/entry_points.txt", f"[arena.games]\n{name} = {target}\n")
        if source is not None:
            arena.write(f"site/{module}.py", source)
        monkeypatch.syspath_prepend(arena.folder / "site")
        monkeypatch.setenv("PYTHONPATH", str(arena.folder / "site"))

    return install


def install_example(folder, arena, install_game):
    """Install a package as its own pyproject.toml says."""
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    ((name, target),) = project["entry-points"]["arena.games"].items()
    package = target.partition(":")[0]
    shutil.copytree(folder / package, arena.folder / "site" / package)
    install_game(name, target)


@pytest.fixture
def kuhn_installed(arena, install_game):
    install_example(KUHN, arena, install_game)


@pytest.fixture
def bare_kuhn_installed(install_game, kuhn_installed):
    """Kuhn poker with its rules alone, and no parts, under the name `bare-kuhn`."""
    install_game("bare-kuhn", "bare:Bare", BARE_KUHN)


@pytest.fixture
def posters_installed(arena, install_game):
    """`poster-session`: 2 to 4 players, hidden cards, chance, and every optional part."""
    install_example(POSTERS, arena, install_game)


@pytest.fixture
def bare_posters_installed(install_game, posters_installed):
    """Poster Session with only the required methods, under the name `bare-posters`."""
    install_game("bare-posters", "bare_posters:Bare", BARE_POSTERS)


@pytest.fixture
def three_in_a_row_installed(install_game):
    """`three-in-a-row`: 2 to 4 players, no chance, nothing hidden, only the required methods."""
    source = (ROOT / "tests/games/three_in_a_row.py").read_text()
    install_game("three-in-a-row", "three_in_a_row:ThreeInARow", source)


@pytest.fixture
def browser():
    """Chromium. It finds `CLASSROOM` on loopback, but treats it as any other plain HTTP host."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    hosts = f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=[hosts, "--no-proxy-server", "--disable-gpu"]
        )
        yield launched
        launched.close()


@pytest.fixture
def postgres():
    """The URL of a new database on the server that ARENA_TEST_POSTGRES names."""
    server = os.environ.get("ARENA_TEST_POSTGRES") or pytest.skip("needs a PostgreSQL server")
    name = f"arena_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{server}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.external)])
def either_database(request, arena, monkeypatch):
    """Runs a test with `arena.db` in each kind of database."""
    if request.param == "postgres":
        arena.db = request.getfixturevalue("postgres")
        monkeypatch.setenv("ARENA_DB", arena.db)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where everything is meant to be installed, a skip hides a fault."""
    report = yield
    may_skip = item.get_closest_marker("authors_cards")  # those files are not ours to ship
    if report.skipped and os.environ.get("ARENA_NO_SKIPS") and not may_skip:
        report.outcome = "failed"
        report.longrepr = f"Skipped, though ARENA_NO_SKIPS is set: {report.longrepr}"
    return report
