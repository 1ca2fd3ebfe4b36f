import itertools
import random

import pytest

from arena.service.play import site_seating
from arena.web.play.pages import offers
from tests.arena.web.contests import Member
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


@pytest.fixture
def host(api, serve):
    """Starts a contest and its site. Returns a function that adds a member."""

    def start(limits=None, **terms):
        api.init_contest(**{"house_bot": "heuristic"} | terms)
        site = serve(**limits or {})

        def member(name, **options):
            return Member(site, api.add_user(name, **options))

        member.site = site
        return member

    return start
