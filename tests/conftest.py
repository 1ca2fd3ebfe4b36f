import os

import pytest

from tests.command import Arena


@pytest.fixture(autouse=True)
def own_database(tmp_path, monkeypatch):
    """No test may touch the user's real database."""
    monkeypatch.setenv("ARENA_DB", str(tmp_path / "arena.db"))
    monkeypatch.setenv("COLUMNS", "80")
    # Nor may one reach a real model, even by a slip.
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    for name in ("ARENA_DEBUG", "FORCE_COLOR", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def arena(tmp_path):
    command = Arena(tmp_path)
    yield command
    command.stop_all()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where everything is meant to be installed, a skip hides a fault."""
    report = yield
    may_skip = item.get_closest_marker("authors_cards")  # those files are not ours to ship
    if report.skipped and os.environ.get("ARENA_NO_SKIPS") and not may_skip:
        report.outcome = "failed"
        report.longrepr = f"Skipped, though ARENA_NO_SKIPS is set: {report.longrepr}"
    return report
