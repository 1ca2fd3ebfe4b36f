import warnings

import pytest

from tests.bots.isolation.entries import Bench, confined


@pytest.fixture(params=[pytest.param("forked", marks=confined), "spawned"])
def either_launcher(request, monkeypatch):
    """Runs a test with Linux's launcher, and with that of macOS and Windows."""
    if request.param == "spawned":
        monkeypatch.setenv("ARENA_SPAWN", "1")
        warnings.filterwarnings("ignore", "Bots are not confined")


@pytest.fixture(scope="module")
def bench():
    bench = Bench()
    yield bench
    bench.close()
