"""Runs to a margin and by the clock, and what they say of their cost."""

import json
import re
import signal
import threading
from collections import Counter

import pytest

from arena import UsageError
from tests.command import wait_until

FIELD = ["heuristic", "ml", "casual:whims=0.1"]


def margins(results):
    return [row.margin for row in results.standings]


def games_of(arena, name, *flags):
    games = arena.export(name, *flags)
    return sorted((game["deal"], game["bots"], game["moves"]) for game in games)


def test_a_run_ends_at_its_margin_and_can_be_extended_to_a_narrower_one(api):
    wide = api.run_tournament(FIELD, margin=40, seed=1, name="t")
    assert 25 < max(margins(wide)) <= 40
    assert (wide.games, wide.goal.margin, wide.is_adjusted) == (wide.scheduled, 40, True)
    narrow = api.extend("t", margin=25)
    assert 18 < max(margins(narrow)) <= 25
    assert api.extend("t", margin=30).games == api.resume("t").games == narrow.games


def test_a_margin_passes_over_a_hopeless_bot_and_spends_little_on_it(arena):
    done = arena("tournament", "run", "heuristic", "ml", "random", "--margin", 20, "--json")
    *good, hopeless = json.loads(done.stdout)["standings"]
    assert "passes over random" in done.stderr
    assert all(row["margin"] <= 20 and row["games"] > hopeless["games"] for row in good)
    assert hopeless["games"] <= 50


def test_bots_that_forfeit_every_game_do_not_keep_a_run_going(arena, api):
    field = [arena.bot(f"{name}.py", f"return '{name}'") for name in ("a", "b")]
    assert api.run_tournament(field, margin=10, seed=1, isolation="none").games <= 400
    assert api.run_tournament([*field, "ml"], margin=10, seed=1, isolation="none").games <= 400


def test_a_newcomer_plays_to_the_same_margin_and_the_rest_little_more(api):
    before = api.run_tournament(FIELD[:2], margin=25, seed=1, name="t")
    after = api.add("t", FIELD[2:])
    newcomer = next(row for row in after.standings if row.bot == FIELD[2])
    assert max(margins(after)) <= 25
    assert after.games - before.games < 1.5 * newcomer.games


@pytest.mark.parametrize(
    "terms", [{"format": "gauntlet"}, {"game": "open-science"}, {"adjust_luck": False}], ids=str
)
def test_a_margin_is_met_in_other_kinds_of_tournament(api, terms):
    assert max(margins(api.run_tournament(FIELD, margin=45, seed=1, **terms))) <= 45


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_games_with_any_workers(arena, either_database):
    terms = *FIELD, "--margin", 15, "--seed", 1, "--name", "t"
    run = arena.start("tournament", "run", *terms, "--workers", 2)
    wait_until(lambda: arena.stored_games() > 60)
    run.send_signal(signal.SIGKILL)
    run.wait()
    assert "of about" in arena("tournament", "show", "t").stdout
    resumed = arena.json("tournament", "resume", "t")
    assert max(row["margin"] for row in resumed["standings"]) <= 15
    arena.run(*terms, "--workers", 1, "--db", "whole.db")
    assert games_of(arena, "t") == games_of(arena, "t", "--db", "whole.db")


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_run_by_the_clock_gives_everyone_the_same_games(api, game):
    field = [*FIELD, "random", "casual"]
    results = api.run_tournament(field, within="2s", game=game, seed=1, name="t", workers=1)
    assert results.games == results.scheduled > 0
    assert len({row.games for row in results.standings}) == 1
    if game == "mmoist":
        assert set(Counter(each.deal for each in api.export("t")).values()) == {2}
    assert api.resume("t").games == results.games


def test_the_clock_cuts_short_a_margin_or_some_deals_that_would_take_for_ever(api):
    notices = []
    results = api.run_tournament(FIELD, margin=0.1, within="1s", on_notice=notices.append)
    assert "could be rated to ±0.1" in notices[-1]
    assert results.games == results.scheduled
    assert api.run_tournament(FIELD, deals=10**5, within="1s").scheduled < 10**5
    assert api.run_tournament(FIELD, deals=2, within="1h").games == 12


def test_a_run_by_the_clock_claims_no_total_before_it_knows_its_pace(arena):
    said = arena("tournament", "run", "mcts:sims=2", "random", "--within", "1s").stderr
    assert "It will end within 1" in said
    assert "of about 0" not in said


def test_a_resumed_run_has_only_the_time_that_was_left(arena, api):
    stop = threading.Event()

    def halt(progress):
        if progress.games:
            stop.set()

    stopped = api.run_tournament(FIELD, within="1h", name="t", stop=stop, on_progress=halt)
    assert stopped.stop_reason
    (goal,) = (json.loads(row[0]) for row in arena.sql("SELECT goal FROM tournament"))
    assert 0 < goal["spent"] < 600
    goal["spent"] = 3600 - 21 - 2  # less what is kept back for the start and the end
    arena.sql(f"UPDATE tournament SET goal = '{json.dumps(goal)}'")
    resumed = api.resume("t")
    assert resumed.games == resumed.scheduled > stopped.games


def test_a_run_says_its_cost_before_its_first_game_and_keeps_that_current(api):
    events = []
    api.run_tournament(["mcts:sims=5", "heuristic"], deals=2)  # which shows what they cost
    results = api.run_tournament(
        ["mcts:sims=5", "heuristic"], margin=20, on_notice=events.append, on_progress=events.append
    )
    assert re.match(r"About \d+ games to play, which should take about .* of CPU time", events[0])
    *_, last = progress = [each for each in events if not isinstance(each, str)]
    assert progress[0].games == 0 < progress[0].seconds_left
    assert last.games == results.games == pytest.approx(last.scheduled, rel=0.2)


@pytest.mark.parametrize(
    ("within", "seconds"),
    [("90s", 90), ("20m", 1200), ("8H", 28_800), ("1h30m", 5400), ("1.5 hours", 5400)],
)
def test_a_duration_is_read_as_people_write_it(api, within, seconds):
    assert api.run_tournament(FIELD[:2], deals=1, within=within).goal.within == seconds


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"within": "20"}, "with its unit"),
        ({"within": "8:30"}, "with its unit"),
        ({"within": "-5m"}, "with its unit"),
        ({"within": "0s"}, "from a second"),
        ({"margin": 0}, "margin"),
        ({"margin": float("nan")}, "margin"),
        ({"margin": 20, "deals": 3}, "not both"),
        ({"margin": 20, "format": "knockout"}, "knockout"),
        ({"within": "1m", "format": "swiss"}, "(?i)swiss"),
    ],
    ids=str,
)
def test_a_goal_that_makes_no_sense_is_refused_and_nothing_is_stored(api, terms, cause):
    with pytest.raises(UsageError, match=cause):
        api.run_tournament([*FIELD, "random"], **terms)
    assert not api.tournaments().tournaments
