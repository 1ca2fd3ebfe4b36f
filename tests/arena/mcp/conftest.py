from itertools import count

import pytest

from tests.arena.mcp.agents import in_process


@pytest.fixture(autouse=True)
def same_deals_each_time(monkeypatch):
    seeds = (f"a seed that no agent knows {number}" for number in count())
    monkeypatch.setattr("arena.service.play.agents.seating.secret_seed", lambda: next(seeds))


@pytest.fixture
def agent(arena):
    with in_process(arena.db) as connected:
        yield connected
