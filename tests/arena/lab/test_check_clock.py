"""What `arena bot check` finds of how a bot keeps time."""

import pytest

TERMS = {"deals": 1, "move_time": 0.1, "set": ["turn_cap=2"], "seed": 1}
WATCHFUL = """
while view.time_left > 0.03:
    pass
return view.moves[0]
"""
HEEDLESS = """
import time
until = time.process_time() + {}
while time.process_time() < until:
    pass
return view.moves[0]
"""


def shown(arena, path, *flags):
    terms = "--deals", 1, "--move-time", 0.1, "--set", "turn_cap=2", "--check-time", 3
    return " ".join(arena("bot", "check", path, *terms, *flags).stdout.split())


def test_a_bot_that_watches_its_clock_is_not_scolded_for_using_it(arena):
    screen = shown(arena, arena.bot("watchful.py", WATCHFUL))
    assert "Time ok" in screen
    assert "Clock ok it watches its clock" in screen


def test_a_bot_that_is_only_just_in_time_is_warned(arena):
    screen = shown(arena, arena.bot("heedless.py", HEEDLESS.format(0.07)))
    assert "Time mind" in screen
    assert "Clock mind given half the time, it forfeits" in screen


def test_the_reserve_that_a_bot_draws_on_is_reported(arena, api):
    path = arena.bot("heedless.py", HEEDLESS.format(0.12))
    found = api.check(path, reserve=9, check_time=3, **TERMS)
    assert (found.ok, found.keeps_half_clock, found.watches_clock) == (True, True, False)
    assert 0.02 < found.reserve_used < 1


def test_a_quick_bot_is_not_tried_on_a_shorter_clock(arena, api):
    found = api.check(arena.bot("quick.py"), **TERMS)
    assert (found.keeps_half_clock, found.reserve_used, found.repeatable) == (None, 0, True)
    assert found.slowest_move > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_the_starter_keeps_time_when_it_looks_ahead(arena, api, game):
    api.new_bot("mine.py", game)
    starter = (arena.folder / "mine.py").read_text("utf-8")
    edit = "return self.look_ahead(view)"
    assert f"`{edit}`" in starter
    eager = starter.replace("        for kind in", f"        {edit}\n        for kind in")
    arena.write("mine.py", eager.replace("GUESSES = 20", "GUESSES = 10**9"))
    terms = {"game": game, "move_time": 0.03, "reserve": 0.5, "deals": 1, "seed": 1}
    rows = api.run_tournament(["mine.py", "random"], **terms).standings
    assert (rows[0].bot, rows[0].forfeits) == ("mine", 0)
    assert rows[0].seconds_a_move > 0.005
