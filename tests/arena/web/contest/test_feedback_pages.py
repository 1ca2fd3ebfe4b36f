"""Feedback, appeals and movement on a contest's site."""

import json
import time
from datetime import date

from tests.arena.web.contests import PASSIVE, STARTER, talkative
from tests.arena.web.visitors import words
from tournaments.ladder.movement import last_weeks_order, with_this_week


def test_the_site_shows_the_same_feedback_and_follows_an_appeal(arena, api, host):
    member = host(paused=True)
    ada, bo = member("ada").sign_in(), member("bo").sign_in()
    ada.enter(STARTER), bo.enter(talkative("secret"))
    assert "There is none yet" in ada.get("/entry/feedback").text
    api.set_contest(deadline="now", paused=False)
    api.play_final(deals=1)

    def feedback(who):
        while "Refresh" in (page := who.get("/entry/feedback")).headers:
            assert "Going through your games" in page.text
            time.sleep(0.2)
        return page.text

    page, (written,) = feedback(ada), api.feedback(bot="ada", workers=1).pages
    own = words((arena.folder / written.page).read_text("utf-8")).replace(
        "ada.jsonl", "games.jsonl"
    )
    told = words(page).partition("Your result")[2].partition("Replays")[0]
    assert ("Mistakes that recur" in told, told in own, "secret" in page) == (True, True, False)
    assert ada.get("/entry/feedback/games").text == (arena.folder / written.games).read_text(
        "utf-8"
    )
    assert ada.get("/entry/feedback?tournament=other").status_code == 404

    api.exclude("final", "ada", "Copied")
    assert "taken your entry out" in feedback(ada)
    assert {row["bot"] for row in bo.read("final")["standings"]} == {bo.alias, "heuristic"}


def test_a_withdrawn_versions_games_are_closed_to_whoever_was_credited(api, host):
    ada = host()("ada")
    ada.enter(talkative("theirs"))
    ada.wait_for_games()
    number = ada.games()[0]["id"]
    assert "theirs" in json.dumps(ada.read(f"games/{number}"))
    api.withdraw("ada@1")
    assert (ada.games(), ada.get(f"/api/v1/games/{number}").status_code) == ([], 404)
    assert [row["bot"] for row in ada.read("ladder")["standings"]] == ["heuristic"]


def test_the_ladder_shows_movement_since_last_week(arena, api, serve):
    api.init_contest(house_bot="heuristic")
    api.submit({"ada.py": STARTER.encode(), "bo.py": PASSIVE.encode()})
    assert {row.movement for row in api.play_ladder(workers=1).standings} == {None}
    ((board,),) = arena.sql("SELECT standings FROM board")
    board = json.loads(board)
    assert list(board["weeks"].values()) == [["ada", "bo"]]
    board["weeks"]["2020-01-06"] = ["bo", "ada"]
    arena.sql(f"UPDATE board SET standings = '{json.dumps(board)}'")
    assert [row.movement for row in api.ladder().standings] == [None, 1, -1]
    assert 'aria-label="up 1"' in serve().visitor().get("/ladder").text


def test_last_week_is_how_the_ladder_last_stood_before_monday():
    weeks = {}
    for day, order in (1, "abc"), (7, "bac"), (8, "cab"), (9, "cba"):  # the 1st is a Monday
        weeks = with_this_week(weeks, date(2027, 3, day), order)
    assert [last_weeks_order(weeks, date(2027, 3, day)) for day in (14, 15, 30)] == [
        "bac",
        "cba",
        "cba",
    ]
