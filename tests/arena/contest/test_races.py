"""Commands that race settle in the database, in the order in which they arrived."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from arena import Arena, Conflict
from tests.command import bot_source, wait_until

QUICK = {"set": {"turn_cap": 1}, "start_time": 60}
# A process that imports it waits until the test removes a file from its scratch folder.
HELD_UP = """
import os, tempfile, time
_, path = tempfile.mkstemp(".held")
while os.path.exists(path):
    time.sleep(0.01)
"""


@pytest.fixture
def api(arena, either_database, monkeypatch):
    monkeypatch.chdir(arena.folder)
    with Arena(arena.db) as opened:
        yield opened


@pytest.fixture
def held_up(arena, monkeypatch):
    """Starts a call that loads slow.py, and lets it go on only when the block ends."""
    folder = arena.folder / "tmp"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))

    def is_done_after_release(future):
        for path in folder.glob("*/*/*.held"):
            path.unlink(missing_ok=True)
        return future.done()

    @contextmanager
    def hold(call, act="return view.moves[0]"):
        arena.write("slow.py", HELD_UP + bot_source(act))
        with Arena(arena.db) as other, ThreadPoolExecutor() as threads:
            future = threads.submit(call, other)
            wait_until(lambda: list(folder.glob("*/*/*.held")))
            try:
                yield future
            finally:
                wait_until(lambda: is_done_after_release(future))

    return hold


def submit(api, path, author=""):
    (verdict,) = api.submit(path, name="ada", author=author, **QUICK).entries
    return verdict


def test_a_name_goes_to_the_author_who_came_first(arena, api, held_up):
    with held_up(lambda other: submit(other, "slow.py", "Ada")) as first:
        second = submit(api, arena.bot("quick.py"), "Eve")
    assert "belongs to 'Ada'" in second.remark
    assert first.result().version == 1
    assert api.bot("ada").author == "Ada"
    assert arena.sql("SELECT count(*) FROM submission") == [(1,)]


def test_an_older_slower_upload_stays_the_earlier_version(arena, api, held_up):
    with held_up(lambda other: submit(other, "slow.py")) as older:
        newer = submit(api, arena.bot("quick.py", "self.note = 'newer'\nreturn view.moves[0]"))
    assert older.result().version == 1
    assert newer.version == 2
    assert "newer" in arena("match", "ada", "random", "--json").stdout


def test_an_older_slower_failure_does_not_mark_the_newer_upload(arena, api, held_up):
    with held_up(lambda other: submit(other, "slow.py"), act="return None") as older:
        newer = submit(api, arena.bot("quick.py"))
    assert older.result().status == "rejected"
    assert api.bot("ada").rejection is None
    assert submit(api, "quick.py").version == newer.version
    assert submit(api, arena.bot("next.py", "return view.moves[-1]")).version == newer.version + 1


def test_going_back_to_a_version_overrules_an_upload_that_is_still_being_checked(
    arena, api, held_up
):
    submit(api, arena.bot("quick.py"))
    with held_up(lambda other: submit(other, "slow.py")) as older:
        again = submit(api, "quick.py")
    assert [older.result().version, again.version] == [2, 3]


def test_a_retirement_during_an_upload_stands(arena, api, held_up):
    submit(api, arena.bot("quick.py"))
    with held_up(lambda other: submit(other, "slow.py")):
        api.retire("ada")
    assert api.bot("ada").status == "retired"


def test_a_killed_upload_holds_neither_the_name_nor_a_version(arena, api, held_up):
    arena.write("slow.py", HELD_UP + bot_source("return view.moves[0]"))
    killed = arena.start("bot", "submit", "slow.py", "--name", "ada", "--author", "Eve")
    wait_until(lambda: list((arena.folder / "tmp").glob("*/*/*.held")))
    killed.kill()
    killed.wait()
    assert submit(api, arena.bot("quick.py"), "Ada").version == 1


def test_an_add_plays_its_games_though_an_extend_comes_while_it_loads(api, held_up):
    api.run_tournament(["random", "heuristic"], deals=1, name="t", **QUICK)
    with held_up(lambda other: other.add("t", ["slow.py"], workers=1)) as added:  # noqa: SIM117
        with pytest.raises(Conflict, match="already running"):
            api.extend("t", deals=1)
    assert [row.games for row in added.result().standings] == [4, 4, 4]
