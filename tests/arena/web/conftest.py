import itertools
import random

import pytest
from argon2 import PasswordHasher

from arena.service.contest import passwords
from arena.service.play import site_seating
from arena.web.play.game_offers import offers
from tests.arena.web.contests import Member
from tests.arena.web.visitors import Site, SteppedSite

REAL_HASHER = passwords.hasher
CHEAP_HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


@pytest.fixture(autouse=True)
def fixed_deals(monkeypatch):
    """The site takes no seed, so a test would otherwise pass or fail by chance."""
    seeds = itertools.count()
    monkeypatch.setattr(site_seating, "secret_seed", lambda: str(next(seeds)))
    random.seed(0)


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "hasher", lambda: CHEAP_HASHER)


@pytest.fixture
def real_hashes(cheap_hashes, monkeypatch):
    monkeypatch.setattr(passwords, "hasher", REAL_HASHER)


@pytest.fixture
def live_ladder():
    """Gives the site its own daemon, which keeps real time. Otherwise it is a `SteppedSite`."""


@pytest.fixture
def serve(request, arena, caplog):
    """Starts the site, with any limits that are named. Starting it again stops it first."""
    offers.cache_clear()  # another test may have installed a game
    site = Site(arena) if "live_ladder" in request.fixturenames else SteppedSite(arena)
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
