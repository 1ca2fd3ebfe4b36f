import itertools
import random

import pytest

from arena.service import site_seating
from arena.web.pages import offers
from tests.arena.web.visitors import Site


@pytest.fixture(autouse=True)
def fixed_deals(monkeypatch):
    """The site takes no seed, so a test would otherwise pass or fail by chance."""
    seeds = itertools.count()
    monkeypatch.setattr(site_seating, "secret_seed", lambda: str(next(seeds)))
    random.seed(0)


@pytest.fixture
def serve(arena, caplog):
    """Starts the site, with any limits that are named. Starting it again stops it first."""
    offers.cache_clear()  # another test may have installed a game
    site = Site(arena)
    yield site.start
    site.stop()
    assert [each.getMessage() for each in caplog.get_records("call") if each.exc_info] == []


@pytest.fixture
def site(serve):
    return serve()
