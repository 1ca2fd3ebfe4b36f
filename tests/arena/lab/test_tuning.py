"""`arena tune`, and the optimiser under it."""

import random
import threading

import pytest

from arena import UsageError
from tournaments.training.optimiser import Generation, Optimiser, Range

SHORT = {"set": {"turn_cap": 5}, "workers": 1}
IDLE = """
import arena

class Idle(arena.Bot):
    def __init__(self, mood: float = 1, count: int = 2):
        assert count != 99

    def act(self, view):
        return self.rng.choice(view.moves)
"""


def test_the_optimiser_finds_a_top_through_noise_and_unequal_deals():
    optimiser = Optimiser([Range("x", 0, 10, False), Range("idle", -5, 5, True)], {"x": 1})
    rng, history = random.Random(1), []
    for number in range(8):
        places, kindness = optimiser.propose(history, number), rng.gauss(0, 0.2)
        points = map(optimiser.point, places)
        scores = [kindness - (each["x"] - 7) ** 2 / 100 + rng.gauss(0, 0.02) for each in points]
        history.append(Generation(places, scores))
    best, importance = optimiser.fit(history)
    assert best["x"] == pytest.approx(7, abs=0.8)
    assert type(best["idle"]) is int
    assert importance["x"] > 5 * importance["idle"]


@pytest.mark.slow
def test_a_real_gain_is_found_and_a_stopped_run_goes_on_to_the_same_end(api, arena):
    options = {"param": {"whims": (0, 1)}, "games": 400, "seed": 1} | SHORT
    whole = api.tune("casual:whims=1", **options)
    assert whole.is_gain
    assert whole.best["whims"] < 0.5
    assert whole.games <= 400
    assert whole.spec == f"casual:whims={whole.best['whims']}"
    assert whole.gain == pytest.approx(whole.score - whole.given_score, abs=1e-6)
    stop, notices = threading.Event(), []
    halfway = lambda progress: progress.games > 200 and stop.set()  # noqa: E731
    part = api.tune("casual:whims=1", **options, stop=stop, on_progress=halfway)
    assert part.is_finished is False
    assert part.is_gain is False
    assert part.gain is None
    assert api.tune("casual:whims=1", **options | {"workers": 2}, on_notice=notices.append) == whole
    assert notices == [f"Going on from {part.games} games."]
    assert arena.sql("SELECT * FROM tuning") == []


@pytest.mark.slow
@pytest.mark.parametrize("rules", [("--set", "turn_cap=3"), ("--game", "open-science")], ids=str)
def test_options_that_do_nothing_gain_exactly_nothing(arena, rules):
    ranges = "--param", "mood=0:1", "--param", "count=0:9"
    command = "tune", arena.write("idle.py", IDLE), *ranges, "--games", 96, *rules
    found = arena.json(*command, "--seed", 1)
    assert found["gain"] == 0
    assert found["is_gain"] is False
    assert found["forfeits"] == 0
    assert {name: type(value) for name, value in found["best"].items()} == {
        "mood": float,
        "count": int,
    }
    if "--set" in rules:
        assert "no clear gain" in arena(*command, "--against", "random").stdout


def test_a_wrong_request_is_a_sentence_before_any_game(api, arena):
    idle = arena.write("idle.py", IDLE)
    for bot, options, cause in [
        (idle, {"param": "modo=0:1"}, "no option 'modo'.*mood"),
        (idle, {"param": "count=0.5:3"}, "must be a whole number"),
        ("casual", {"param": "whims=0:2"}, "whims must be from 0 to 1"),
        ("casual", {"param": "whims=1:1"}, "is empty"),
        ("casual", {"param": "whims=0..1"}, "NAME=LOW:HIGH"),
        ("casual", {"param": "whims=0:inf"}, "NAME=LOW:HIGH"),
        ("casual", {"param": ["whims=0:1"] * 2}, "twice"),
        ("mcts", {"param": ["sims=1:5", "ms=1:3"]}, "not both"),
        ("casual", {}, "1 to 20 options"),
        ("casual", {"param": "whims=0:1", "games": 10}, "at least 64"),
        ("llm:model=x,base_url=http://127.0.0.1:9", {"param": "retries=0:2"}, "language model"),
    ]:
        with pytest.raises(UsageError, match=cause):
            api.tune(bot, **options, on_progress=pytest.fail)


@pytest.mark.slow
def test_a_forfeit_is_told_with_its_options_and_its_cause(api, arena):
    moody = IDLE.replace("count != 99", "count != 99\n        self.mood = mood")
    moody = moody.replace("return self", "assert self.mood < 0.6, 'too moody'\n        return self")
    found = api.tune(arena.write("moody.py", moody), param="mood=0:1", games=64, seed=1, **SHORT)
    assert found.forfeits > 0
    assert "moody.py:mood=" in found.forfeit
    assert "too moody" in found.forfeit
