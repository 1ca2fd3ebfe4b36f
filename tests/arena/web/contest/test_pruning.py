"""What the disk holds, and what pruning takes from it and leaves."""

import re
from datetime import UTC, datetime, timedelta

import pytest
import tomli_w

from arena import load_game
from tests.arena.web.contests import talkative
from tests.arena.web.visitors import words
from tests.command import wait_until
from tournaments.store.schema import Row
from tournaments.store.upkeep import old_notes

pytestmark = pytest.mark.slow
QUICK = {"turn_cap": 2}
PRUNED = "notes", "messages", "outputs"
on_both = pytest.mark.parametrize(
    "either_database",
    ["sqlite", pytest.param("postgres", marks=[pytest.mark.external, pytest.mark.release])],
    indirect=True,
)


def play_new_version(member, mark):
    member.enter(talkative(mark))
    member.wait_for_games()


def said(arena):
    """Return, for each mark and kind, how often it stands in the stored games."""
    text = str(arena.sql("SELECT notes, outputs FROM game"))
    found = re.findall(r"mark_\w+ (?:note|output)", text)
    return {each: found.count(each) for each in set(found)}


def without(counts, *marks):
    return {each: number for each, number in counts.items() if each.split()[0] not in marks}


def all_but_notes(arena):
    """Return every row, less what pruning may change, and the ladder's report."""
    rows = {}
    for name, table in Row.metadata.tables.items():
        if name not in ("printout", "contest"):
            columns = [f'"{each.name}"' for each in table.c if each.name not in PRUNED]
            rows[name] = sorted(map(repr, arena.sql(f'SELECT {", ".join(columns)} FROM "{name}"')))
    return rows


def counted(prof):
    wait_until(lambda: "data-done" in prof.get("/organise/disk/contents").text)
    return prof.read_words("/organise/disk")


@on_both
def test_only_old_versions_notes_and_output_go(arena, either_database, api, host, monkeypatch):
    monkeypatch.setattr(old_notes, "GAMES_A_BATCH", 7)
    member = host(set=QUICK)
    ada, bob, store = member("ada"), member("bob"), member.site.workspace.store
    ada.enter(talkative("mark_old"))
    bob.enter(talkative("mark_bob"))
    member.site.play_until(lambda: bob.games(f"against={ada.alias}"))
    shared = bob.games(f"against={ada.alias}")[0]["id"]
    api.run_tournament(["ada", "casual"], deals=1, set=QUICK, workers=1, name="week-1")
    bob.enter(f"# Only a comment is new.\n{talkative('mark_bob')}")
    ada.enter(talkative("mark_new"))
    member.site.play_until(lambda: "mark_new note" in said(arena))
    member.site.daemon.close()

    arena.sql("""UPDATE game SET messages = '[[0, "Hello", 0]]'""")
    store.contest.choose("ada", 1)
    assert api.prune().games == 0
    store.contest.choose("ada", None)
    store.terms.change({"final": "week-1"})
    assert api.prune().games == 0
    store.terms.change({"final": None})
    before, rows, bobs = said(arena), all_but_notes(arena), bob.read(f"games/{shared}")
    in_tournament = arena.export("week-1")
    disk = arena.json("contest", "disk")
    forecast = api.prune(dry_run=True)
    assert 0 < forecast.notes_size < disk["kinds"]["notes"] + disk["kinds"]["output"]
    assert forecast.to_dict() == disk["prunable"]
    assert "would delete old versions' notes" in arena("contest", "prune", "--dry-run").stdout
    assert api.prune(only="tables").games == 0
    assert said(arena) == before

    assert api.prune() == forecast.changed(dry_run=False)
    assert without(said(arena), "mark_old") == without(before, "mark_old")
    assert len(arena.sql("SELECT 1 FROM game WHERE CAST(notes AS TEXT) LIKE '%mark_old%'")) == 2
    assert "mark_old" not in ada.get(f"/api/v1/games/{shared}").raise_for_status().text
    assert bob.read(f"games/{shared}") == bobs
    assert bobs["messages"]
    assert 0 < len(arena.sql("SELECT 1 FROM game WHERE messages IS NULL")) < forecast.games
    assert arena.export("week-1") == in_tournament
    assert all_but_notes(arena) == rows
    assert "nothing to prune" in arena("contest", "prune").stdout


def test_the_page_says_what_would_go_prunes_it_and_the_file_shrinks(arena, api, host):
    member = host(set=QUICK)
    ada, prof = member("ada"), member("prof", organiser=True).sign_in()
    play_new_version(ada, "mark_old")
    ada.enter(talkative("mark_new"))
    arena.sql("""UPDATE game SET notes = replace(notes, 'note', printf('%.9000c', 'x'))""")
    size = api.disk().size
    assert 'href="/organise/disk"' in prof.get("/organise").text
    page = counted(prof)
    games = arena.stored_games()
    assert f"would go, from {games} of the ladder's games" in page
    assert "Free on its disk" in page
    form = prof.form("/organise/disk", "/organise/disk/prune")
    for _ in range(2):
        assert form.send().is_success
    assert f"Deleted old versions' notes and output in {games} games" in counted(prof)
    assert said(arena) == {}
    assert api.disk().size < size - 9000 * games
    refused = prof.post("/organise/disk/count", data={"idle_days": 0})
    assert refused.status_code == 400
    assert "idle_days" in words(refused.text)


def test_a_version_that_is_chosen_in_the_middle_of_pruning_is_spared(arena, host, monkeypatch):
    monkeypatch.setattr(old_notes, "GAMES_A_BATCH", 1)
    ada = host(set=QUICK)("ada")
    play_new_version(ada, "mark_old")
    ada.enter(talkative("mark_new"))
    store = ada.site.workspace.store
    batches = old_notes.OldNotes(store.database).prune()
    assert next(batches).number == 1
    left = said(arena)
    store.contest.choose("ada", 1)
    assert list(batches) == []
    assert said(arena) == left != {}


def own_deck(name):
    data = load_game().setup.deck.data()
    data["staff"][0]["name"] = name
    return {"deck": ("mine.toml", tomli_w.dumps(data).encode())}


def workshop_table(site):
    leader, guest = site.visitor(), site.visitor()
    code = leader.post("/workshop", data={}).url.path.split("/")[2]
    guest.post(f"/w/{code}/members", data={"name": "Grace"}).raise_for_status()
    leader.post(f"/w/{code}/groups").raise_for_status()
    return code, guest.get(f"/w/{code}").url.path.removeprefix("/t/")


def test_a_game_that_the_host_brought_to_the_site_is_no_strangers(arena, api, serve):
    api.init_contest()
    arena("play", "--as", "Ada", "--vs", "easy", typed="1\n1\nq\n")
    serve(table="last").stop()
    arena.sql("UPDATE tournament SET created = '2020-01-01 00:00:00'")
    assert arena.sql("SELECT count(*) FROM site_table") == [(1,)]
    assert api.prune().tables == 0


@on_both
def test_only_strangers_abandoned_tables_go(arena, either_database, api, host, serve):
    member = host()
    site, prof = member.site, member("prof", organiser=True).sign_in()
    stranger = site.visitor()
    gone = [stranger.deal(files=own_deck("Unwanted")), stranger.deal(files=own_deck("Shared"))]
    gone.append(site.program(seats=("me", "random")).id)
    finished, resumed = stranger.deal(), site.program()
    stranger.post(f"/t/{finished}/resign").raise_for_status()
    _, in_dead_workshop = workshop_table(site)
    live_workshop, in_live_workshop = workshop_table(site)
    gone.append(in_dead_workshop)
    kept = [finished, resumed.id, in_live_workshop, prof.deal(files=own_deck("Shared"))]
    serve()  # so that none is open
    long_ago = f"{datetime.now(UTC) - timedelta(days=30):%Y-%m-%d %H:%M:%S}"
    arena.sql(f"UPDATE tournament SET created = '{long_ago}'")
    arena.sql(f"UPDATE game SET saved = '{long_ago}' WHERE saved IS NOT NULL")
    arena.sql(f"UPDATE workshop SET created = '{long_ago}'")
    arena.sql(f"UPDATE member SET joined = '{long_ago}' WHERE workshop <> '{live_workshop}'")
    assert api.prune(idle_days=31).tables == 0
    resumed.step()
    kept.append(stranger.deal())
    bots = len(arena.sql("SELECT 1 FROM bot"))

    assert api.prune(dry_run=True).tables == 4
    is_open = gone.pop(1)
    watcher = stranger.socket(is_open).on_turn()
    assert "would go: 3 tables" in counted(prof)
    prof.form("/organise/disk", "/organise/disk/prune").send().raise_for_status()
    assert "Deleted 3 abandoned tables" in counted(prof)
    watcher.socket.close()
    assert api.prune().tables == 1

    assert {code for (code,) in arena.sql("SELECT code FROM site_table")} == set(kept)
    assert arena.stored_games() == len(kept)
    assert {stranger.get(f"/t/{code}").status_code for code in gone} == {404}
    assert {prof.get(f"/t/{code}").status_code for code in kept} == {200}
    decks = str(arena.sql("SELECT deck FROM pool"))
    assert "Shared" in decks
    assert "Unwanted" not in decks
    assert arena.sql("SELECT 1 FROM bot WHERE source = 'random'") == []
    assert 0 < len(arena.sql("SELECT 1 FROM bot")) < bots
    assert stranger.deal(files=own_deck("Unwanted"))
