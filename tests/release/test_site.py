"""A release's databases open in today's site, on SQLite and on PostgreSQL."""

import json
import re
import shutil
from pathlib import Path

import pytest

from arena import UsageError
from tests.arena.web.contests import PASSWORD
from tests.arena.web.visitors import Program, Site, words
from tests.release.test_promises import RELEASES, as_before, check_readings
from tests.tournaments.store.test_backups import contents

SITES = sorted(Path(__file__).parent.glob("*-site"))
pytestmark = pytest.mark.slow


def restore(arena, folder):
    """Copy a release's files. PostgreSQL gets that release's schema, and then the same rows."""
    shutil.copytree(folder, arena.folder, dirs_exist_ok=True)
    if not arena.is_sqlite:
        arena("contest", "restore", "arena.db")


@pytest.mark.parametrize("folder", RELEASES + SITES, ids=lambda folder: folder.name)
def test_an_upgrade_leaves_a_copy_as_the_release_wrote_it(arena, either_database, folder):
    restore(arena, folder)
    before = contents(shutil.copy(folder / "arena.db", arena.folder / "original.db"))
    arena("contest", "backup", "backup.db")
    assert contents(arena.folder / "backup.db") == before
    assert [arena.sql("SELECT * FROM alembic_version")] == [before["alembic_version"]]

    copy = Path(re.search(r"can read is at (.*)", arena("tournament", "list").stderr)[1])
    assert contents(arena.folder / copy) == before
    assert "upgraded" not in arena("tournament", "list").stderr


def test_a_final_that_an_earlier_release_rated_loses_its_withdrawn_versions(arena, api):
    api.init_contest(house_bot="heuristic", deadline="now")
    for name, place in ("ada", 0), ("bo", -1):
        api.submit(arena.bot(f"{name}.py", f"return view.moves[{place}]"))
    api.play_final(deals=1)
    arena.sql("UPDATE submission SET withdrawn = created WHERE contestant = 'ada'")  # as 0.2.0 did
    assert [row.games for row in api.ladder(final=True).standings] == [2, 2]


@pytest.fixture
def site(arena):
    site = Site(arena)
    yield site
    site.stop()


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_its_games_entries_and_saved_game_open_in_the_site(arena, either_database, site, folder):
    restore(arena, folder)
    visitor = site.start().visitor()
    check_readings(arena)
    front = visitor.get("/").text
    aliases = {each["name"]: each["alias"] for each in arena.json("user", "list")["users"]}
    assert f">{aliases['grace']}</option>" in front
    assert visitor.socket(visitor.deal(others=aliases["ada"])).on_turn().move().on_turn().moves
    ((saved, moves),) = arena.sql(
        "SELECT game.id, moves FROM game JOIN tournament ON tournament = tournament.id "
        "WHERE kind = 'rated game' AND NOT is_closed"
    )
    code = site.start(table=saved).addresses.table.rpartition("/")[2]
    visitor.post(f"/t/{code}/seats", data={"name": "Player"})
    visitor.socket(code).finish()
    assert "Player" in words(visitor.get(f"/t/{code}/replay").text)
    ((whole, kind),) = arena.sql(
        f"SELECT moves, kind FROM game JOIN tournament ON tournament = tournament.id "
        f"WHERE game.id = {saved}"
    )
    assert whole.startswith(moves)
    assert len(whole) > len(moves) > 0
    assert kind == "unrated game"


def test_a_finished_game_has_one_table_and_a_tournaments_has_none(api, arena, site):
    api.run_tournament(["heuristic", "random"], deals=1, workers=1)
    with pytest.raises(UsageError, match="Game 1 is a tournament's"):
        api.serve(port=0, table=1)
    api.match(["heuristic", "random"], seed=1)
    address = site.start(table="last").addresses.table
    assert site.start(table=3).addresses.table == address
    visitor = site.visitor()
    assert "heuristic" in words(visitor.get(f"{address}/replay").raise_for_status().text)
    assert visitor.socket(address.rpartition("/")[2]).catch_up().is_over


@pytest.mark.parametrize("folder", SITES, ids=lambda folder: folder.name)
def test_its_contest_accounts_and_tables_go_on(arena, either_database, site, folder):
    restore(arena, folder)
    kept = json.loads((folder / "kept.json").read_text("utf-8"))
    ada = site.start().visitor()
    assert ada.post("/sign-in", data={"name": "ada", "password": PASSWORD}).status_code == 200
    ada.headers["Authorization"] = f"Bearer {kept['token']}"
    for path, before in kept["read"].items():
        assert as_before(ada.get(f"/api/v1/{path}").json(), before) == before, path
    table = Program(site, **kept["table"])
    assert as_before(table.position(), kept["position"]) == kept["position"]
    owner = site.visitor()
    owner.cookies["arena_guest"] = table.token  # as a browser's key, it would hold the seat alike
    assert re.search(rf"In play Your turn .* {table.id}", owner.read_words("/me"))
    assert table.finish()["is_over"]
    assert re.search(rf"Finished (Won|Lost|Drew) \d.* {table.id}", owner.read_words("/me"))
    assert "Play again" in owner.read_words(f"/t/{table.id}/next")
