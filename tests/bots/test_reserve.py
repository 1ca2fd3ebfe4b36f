"""A clock that forgives, in this process and in a bot's own."""

import pytest

from arena import load_game, play_game

# Its first moves each take so many seconds. Each note has its reserve before and after.
SLOW = """
import time
from arena import Bot

class Slow(Bot):
    def __init__(self, moves: int = 1, seconds: float = 0.15):
        self.moves, self.seconds = moves, seconds

    def act(self, view):
        before = view.reserve_left
        self.moves -= 1
        until = time.thread_time() + self.seconds * (self.moves >= 0)
        while time.thread_time() < until:
            pass
        self.note = f"{before} {view.reserve_left} {view.time_left}"
        return view.moves[0]
"""
TERMS = {"deals": 1, "move_time": 0.05, "set": ["turn_cap=3"], "name": "t"}
either_isolation = pytest.mark.parametrize("isolation", ["none", "process"])


@either_isolation
def test_the_reserve_pays_for_a_late_move_and_is_whole_again_in_the_next_game(
    arena, api, isolation
):
    path = arena.write("slow.py", SLOW)
    results = api.run_tournament([path, "random"], reserve=0.5, isolation=isolation, **TERMS)
    assert [row.forfeits for row in results.standings] == [0, 0]
    assert results.reserve == 0.5
    for game in arena.export("t"):
        first, second, *_ = ([*map(float, note.split())] for note in game["notes"].values())
        assert first == pytest.approx([0.5, 0.4, 0], abs=0.03)
        assert second == pytest.approx([0.4, 0.4, 0.05], abs=0.03)


@either_isolation
@pytest.mark.parametrize(("options", "reserve"), [("moves=3", 0.25), ("moves=1", 0)])
def test_a_bot_forfeits_once_its_reserve_is_gone(arena, api, isolation, options, reserve):
    field = [f"{arena.write('slow.py', SLOW)}:{options}", "random"]
    row = api.run_tournament(field, reserve=reserve, isolation=isolation, **TERMS).standings[1]
    assert row.forfeits == 2
    assert "ran out of time: over 0.05 s" in row.forfeit_reasons[0]
    assert ("in its reserve" in row.forfeit_reasons[0]) == bool(reserve)


def test_each_reserve_has_a_pool_of_its_own(api):
    for deals, reserve in enumerate([0, 2], 1):
        api.run_tournament(["heuristic", "casual"], deals=deals, reserve=reserve)
    assert [api.leaderboard(reserve=each).games for each in (0, 2)] == [2, 4]


def test_a_new_contest_has_a_short_clock_and_a_reserve(api):
    terms = api.init_contest()
    assert (terms.move_time, terms.reserve) == (0.1, 2)


@pytest.mark.parametrize("reserve", [-1, "nan", "inf"])
def test_a_reserve_is_a_number_of_seconds(arena, reserve):
    assert "reserve" in arena.refuses("match", "random", "random", "--reserve", reserve)


def test_with_no_clock_there_is_no_reserve():
    record = play_game(load_game(), ["random", "random"], seed=1)
    assert record.replay().view(0).reserve_left is None
