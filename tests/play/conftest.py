import pytest

from tournaments.store import open_store


@pytest.fixture
def store(arena):
    with open_store(arena.db, create=True) as store:
        yield store
