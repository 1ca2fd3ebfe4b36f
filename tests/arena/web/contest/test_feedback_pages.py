"""Feedback and appeals on a contest's site."""

import time

from tests.arena.web.contests import STARTER, talkative
from tests.arena.web.visitors import words


def test_the_site_shows_the_same_feedback_and_follows_an_appeal(arena, api, host):
    member = host(paused=True)
    ada, bo = member("ada").sign_in(), member("bo").sign_in()
    ada.enter(STARTER)
    bo.enter(talkative("secret"))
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
    assert "Mistakes that recur" in told
    assert told in own
    assert "secret" not in page
    assert ada.get("/entry/feedback/games").text == (arena.folder / written.games).read_text(
        "utf-8"
    )
    assert ada.get("/entry/feedback?tournament=other").status_code == 404

    api.exclude("final", "ada", "Copied")
    assert "taken your entry out" in feedback(ada)
    assert {row["bot"] for row in bo.read("final")["standings"]} == {bo.alias, "heuristic"}
