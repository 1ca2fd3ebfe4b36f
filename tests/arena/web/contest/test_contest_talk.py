"""A contest with talk: who may read what was said, and when it is pruned."""

import pytest

from arena import load_game
from arena.service.contest.kit import KIT_FILE
from arena.service.play.site_seating import built_in, new_table
from arena.service.play.site_table import open_site_table
from bots.person import person
from tests.arena.lab.talkers import MARKUP, SHORT, TALKER
from tests.arena.web.contest.test_trials import replay_in, tried
from tests.arena.web.core.test_remote import Student
from tournaments.store.site.tables import HeldSeat


def lines_in(page):
    assert MARKUP not in page.raise_for_status().text
    return " ".join(line for lines in replay_in(page)["remarks"].values() for line in lines)


def with_talk(arena):
    return len(arena.sql("SELECT id FROM game WHERE CAST(messages AS TEXT) LIKE '%onerror%'"))


def words_size(api):
    kinds = api.disk().kinds
    return kinds["notes"] + kinds["output"]


@pytest.mark.release
def test_an_entrant_reads_its_tables_talk_and_the_public_does_not(arena, api, host):
    member = host(game="open-science", set=SHORT)
    ada = member("ada").sign_in()
    ada.enter(TALKER)
    ada.wait_for_games()
    number = ada.games()[0]["id"]
    assert MARKUP in [each["text"] for each in ada.read(f"games/{number}")["messages"]]
    assert MARKUP in lines_in(ada.get(f"/games/{number}"))

    api.run_tournament(["ada", "heuristic"], deals=1, workers=1, name="week")
    arena("tournament", "close", "week")
    arena("report", "week", "--out", "public.html")
    arena("report", "week", "--out", "named.html", "--real-names")
    public, named = ((arena.folder / f"{n}.html").read_text("utf-8") for n in ("public", "named"))
    assert ("onerror" in public, "onerror" in named, MARKUP in named) == (False, True, False)

    said = with_talk(arena)
    size = words_size(api)
    assert api.prune().games == 0
    ada.enter(TALKER.replace("onerror", "onload"))
    forecast = api.prune(dry_run=True)
    assert api.prune().notes_size == forecast.notes_size
    assert 0 < with_talk(arena) < said
    assert ada.read(f"games/{number}")["messages"] == []
    assert size - words_size(api) == pytest.approx(forecast.notes_size, rel=0.05)


@pytest.mark.release
def test_talk_reaches_the_kit_a_trial_run_and_a_students_own_machine(arena, host):
    member = host(game="open-science", set=SHORT)
    ada = member("ada").sign_in()
    assert "without a fault" in tried(ada, TALKER).text
    assert MARKUP in lines_in(ada.get("/trials/1/games/1"))
    ada.enter(TALKER)
    ada.wait_for_games()
    student = Student(arena, member.site, ada)
    game = ada.read(f"games/{ada.games()[0]['id']}")
    assert student.json("replay", game["id"])["messages"] == game["messages"]
    last = [each for each in game["printed"] if "heard [(" in each["text"]][-1]
    arena.write("talker.py", TALKER)
    again = student.json("bot", "debug", "talker.py", game["id"], "--move", last["move"] + 1)
    assert again["output"].endswith(last["text"])
    student("contest", "kit", "--out", "kit")
    assert "talk = true" in (arena.folder / "kit" / KIT_FILE).read_text("utf-8")


def test_an_entrys_lines_at_a_table_are_for_those_who_sat_there(arena, api, site):
    api.submit(arena.write("ada.py", TALKER), game="open-science")
    game = load_game("open-science", **SHORT)
    bo = site.visitor()
    tables = site.workspace.store.site_tables
    key = tables.find(bo.deal()).held_seats.popitem()[1].key
    bots = [site.workspace.submitted("ada"), person("Bo"), built_in("casual", game)]
    (code,) = tables.add([new_table(game, bots, {1: HeldSeat(key)})])
    with open_site_table(site.workspace, code, None) as table:
        for line in "Hello", "":
            table.advance()
            table.play(1, table.view(1).moves[0], say=line)
        table.advance()
        table.concede(1)
        tables.save([table.take_change()])
    own, other = (lines_in(each.get(f"/t/{code}/replay")) for each in (bo, site.visitor()))
    assert (MARKUP in own, MARKUP in other) == (True, False)
    assert "Bo: \u201cHello\u201d" in own
    assert "Bo: \u201cHello\u201d" in other

    record = tables.find(code).game.record
    move = max(n for n, state in enumerate(record.steps()[:-1], 1) if state.to_move == 1)
    practice = bo.post(f"/t/{code}/practice", data={"move": move}).url.path.removeprefix("/t/")
    said = [each.text for each in tables.find(practice).game.record.messages]
    assert "Hello" in said
    assert MARKUP not in said
