"""Contests of other people's games: three rivals at a table, and the organiser's own bot."""

import io
import re
import zipfile
from collections import defaultdict

import pytest

from engine.catalog import build_game
from tests.arena.web.contest.planted import accept
from tests.arena.web.contest.test_trials import tried
from tests.arena.web.contests import talkative
from tests.arena.web.visitors import words
from tournaments.record import Forfeit, Record, pack
from tournaments.store import Store


@pytest.mark.slow
def test_a_contest_for_three_rivals_runs_from_upload_to_marks(arena, api, host, posters_installed):
    secret = arena.write("private/tutor.py", talkative("confidential"))
    member = host(game="poster-session", set={"players": 3}, house_bot=secret, against=secret)
    secret.unlink()
    ada = member("ada").sign_in()
    bob = member("bob").sign_in()
    kit = zipfile.ZipFile(io.BytesIO(ada.get("/starter-kit.zip").content))
    assert b"poster-session" in kit.read("bot.py")
    assert ada.enter(talkative("ada's"))["status"] == "accepted"
    assert bob.enter(talkative("bob's"))["status"] == "accepted"
    ada.site.play_until(ada.games)
    ada.site.daemon.close()
    api.set_contest(deadline="now")
    final = api.play_final(deals=1, workers=1)

    assert {"tutor", ada.alias, bob.alias} <= {row.bot for row in final.standings}
    marks = api.marks()
    assert marks.scheme[0].startswith("By Elo against tutor:")
    elo = {row.bot: row.elo for row in final.standings}
    leads = {each.name: elo[each.alias] - elo["tutor"] for each in (ada, bob)}
    assert {each.name: each.lead for each in marks.marks} == pytest.approx(leads, abs=0.01)
    assert all(each.points >= 50 for each in marks.marks)

    deals = defaultdict(list)
    for game in ada.games():
        assert len(set(game["bots"])) == 3
        deals[ada.read(f"games/{game['id']}")["deal"] if game["is_final"] else None].append(game)
    del deals[None]
    assert all(sorted(game["seat"] for game in deal) == [0, 1, 2] for deal in deals.values())
    shown = [b"".join(map(kit.read, kit.namelist())).decode(), ada.get("/ladder").text]
    for rival in bob.alias, "tutor":
        number = ada.games(f"against={rival}")[0]["id"]
        for path in "/games", "/api/v1/games":
            shown.append(ada.get(f"{path}/{number}").raise_for_status().text)
        assert "ada's output" in shown[-1]
    assert not re.search("confidential|private/|bob(.|&#39;)s (output|note)", "".join(shown))

    api.withdraw("bob@1")
    assert next(each.points for each in api.marks().marks if each.name == "ada") >= 50


def plant(store, seats, scores, forfeits=()):
    contest = store.terms.read()
    ladder = store.ladders.read(contest.ladder)
    game = build_game(contest.conditions.terms.setup)
    record = Record(game, 1, (), scores, forfeits, seconds=(0,) * 3, decisions=(0,) * 3)
    store.games.add(ladder, [pack(record, seats, store.ladders.next_round(contest.ladder))])


def test_an_entrants_record_compares_it_with_each_rival(
    arena, either_database, host, bare_posters_installed
):
    member = host(game="bare-posters", set={"players": 3}, house_bot="random", paused=True)
    ada = member("ada").sign_in()
    bob = member("bob")
    with Store(arena.db) as store:
        one = accept(store, "ada")
        other = accept(store, "bob")
        plant(store, (one, other, 0), (0.3, 0.1, 0.6))
        plant(store, (other, 1, one), (0.1, 0.3, 0.6))
        plant(store, (0, one, 1), (0, 0, 1), (Forfeit(1, "failed"),))
    assert len(ada.games()) == 3
    assert [game["outcome"] for game in ada.games(f"against={bob.alias}")] == ["won", "lost"]
    assert len(ada.games(f"against={bob.alias}&only=losses")) == 1
    page = ada.read_words("/entry/games")
    assert "3 games on the ladder" in page
    assert f"{bob.alias} 1 0 1 100%" in page
    assert "mcts 0 0 2 0%" in page
    assert "random 1 0 1 50%" in page


def test_a_trial_run_has_one_seat_and_the_openings(arena, host, three_in_a_row_installed):
    tutor = arena.write("tutor.py", talkative("confidential"))
    terms = {"set": {"players": 3}, "openings": 3, "house_bot": tutor, "paused": True}
    ada = host(game="three-in-a-row", **terms)("ada").sign_in()
    page = tried(ada, talkative("own").replace("print(", "print(len(view.moves), "))
    assert "bot.py, tutor 1, tutor 2" in words(page.text)
    games = re.findall(r'href="(/trials/1/games/\d)"', page.text)
    assert len(games) == 6
    shown = "".join(ada.get(each).raise_for_status().text for each in games[:3])
    assert max(map(int, re.findall(r"(\d+) own output", shown))) == 16 - 3
    assert "confidential" not in shown
