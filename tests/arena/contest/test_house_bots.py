"""An organiser's own bots, the level to mark against, and a contest's openings."""

import json
from pathlib import Path

import pytest

from arena import UsageError

LAST = "return view.moves[-1]"


def test_a_game_with_no_heuristic_is_anchored_by_a_bot_worth_beating(api, three_in_a_row_installed):
    usual = api.init_contest(game="three-in-a-row")
    assert usual.house_bots == ["mcts", "random"]
    assert usual.marking[0].startswith("By Elo against mcts:")
    named = api.set_contest(house_bot=["random", "quick=mcts:sims=2"])
    assert named.house_bots == ["quick", "random"]
    assert named.marking[0].startswith("By Elo against quick:")


def test_a_house_bot_is_frozen_and_must_keep_the_terms(arena, api, three_in_a_row_installed):
    tutor = arena.bot("tutor.py", "assert len(view.table.rows) == 4; return view.moves[0]")
    api.init_contest(game="three-in-a-row", house_bot="random", against="tutor.py")
    ladders = arena.sql("SELECT ladder FROM contest")
    tutor.unlink()
    api.set_contest(title="Cup", against="tutor.py")
    assert arena.sql("SELECT ladder FROM contest") == ladders
    with pytest.raises(UsageError, match=r"'tutor' cannot play.*AssertionError"):
        api.set_contest(set={"size": 3})
    with pytest.raises(UsageError, match="names a house bot"):
        api.add_user("ada", alias="Tutor")
    assert api.set_contest(house_bot="quick=mcts:sims=2").house_bots == ["quick", "tutor"]
    assert "against heuristic" in api.set_contest(game="mmoist").marking[0]


def test_a_student_may_have_the_baselines_name(arena, api, three_in_a_row_installed):
    tutor = arena.bot("mine/tutor.py")
    house = ["quick=mcts:sims=2", tutor]
    api.init_contest(game="three-in-a-row", set={"players": 3}, house_bot=house, deadline="now")
    api.submit(arena.bot("tutor.py", LAST))
    tutor.unlink()
    assert len(api.play_final(deals=1, workers=1).standings) == 3
    marks = api.marks(against=tutor)
    assert marks.scheme[0].startswith("By Elo against tutor:")
    assert [each.name for each in marks.marks] == ["tutor"]
    assert marks.marks[0].lead is not None
    api.exclude("final", "quick", reason="It is too strong.", by="Grace")
    assert api.marks(against=tutor).marks[0].lead is not None


def test_openings_come_unasked_and_stay_until_they_are_changed(api, three_in_a_row_installed):
    assert api.init_contest(game="three-in-a-row").openings > 0
    assert api.set_contest(openings=0).openings == 0
    assert api.set_contest(move_time=1, set={"size": 5}).openings == 0
    assert api.set_contest(game="mmoist", openings=2).openings == 2
    assert api.set_contest(game="open-science").openings == 0


def test_the_kit_has_the_openings_and_no_bot_is_asked_for_them(arena, three_in_a_row_installed):
    arena("contest", "init", "--game", "three-in-a-row", "--openings", 5)
    arena("contest", "kit", "--out", "kit")
    assert "--openings 5" in (arena.folder / "kit/README.txt").read_text("utf-8")
    arena.bot("kit/bot.py", "raise ValueError(f'{len(view.moves)} squares')")
    home = "--db", "home.db"
    failure = arena.json("bot", "check", "kit/bot.py", *home, status=1)["failure"]
    assert len(failure["moves"]) == 6
    case = failure["replay"].split()[4]
    assert json.loads(Path(case).read_text("utf-8"))["openings"] == 5
    assert "10 squares" in arena.json("bot", "debug", "kit/bot.py", case, *home, status=1)["fault"]


@pytest.mark.release
def test_a_ladder_of_repeated_games_stays_unsure(arena, api, three_in_a_row_installed):
    api.init_contest(game="three-in-a-row", openings=0, house_bot=arena.bot("tutor.py"))
    api.submit(arena.bot("ada.py", LAST))
    ladder = api.play_ladder(workers=1)
    assert ladder.games >= 100
    assert ladder.repeated_games == ladder.games - 2
    assert next(row.margin for row in ladder.standings if row.version) > 100
    assert "2 games over and over" in " ".join(arena("contest", "ladder").stdout.split())
