import random
from functools import cache

import pytest

from tournaments.ratings.sprt import SCORES, elo_of, log_likelihood_ratio, verdict, weigh
from tournaments.schedule.sprt import WIDEST, Sprt


@pytest.mark.parametrize(
    ("counts", "terms", "expected"),
    [
        ("223,9863,21279,10037,246", "--elo0 0.5 --elo1 2.5", {"llr": -3.07, "verdict": "H0"}),
        (
            "365,16618,36229,16974,390",
            "--elo1 2 --model normalized",
            {"llr": 2.25, "verdict": "undecided"},
        ),
        ("34,54,63,64,75", "", {"elo": 55.58, "margin": 27.65, "los": 1.0}),
    ],
)
def test_fastchess_s_published_values(arena, counts, terms, expected):
    found = arena.json("sprt", "--counts", counts, *terms.split())
    for key, value in expected.items():
        assert found[key] == (value if key == "verdict" else pytest.approx(value, rel=0.01))


@pytest.mark.parametrize("model", ["logistic", "normalized"])
@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize("count", [1, 10**8])
def test_one_sided_counts_give_finite_figures(model, place, count):
    found = weigh(Sprt(model=model), [count * (each == place) for each in range(5)])
    assert (found.llr > 0) == (place > 2)
    assert abs(found.elo) < 2000
    assert 0 <= found.los <= 1


@pytest.mark.parametrize("model", WIDEST)
def test_a_clean_sweep_counts_the_right_way_up_to_the_widest_bounds(model):
    for bound in (WIDEST[model] * tenths / 10 for tenths in range(1, 11)):
        assert log_likelihood_ratio(Sprt(0, bound, model=model), [0, 0, 0, 0, 50]) > 0
        assert log_likelihood_ratio(Sprt(-bound, 0, model=model), [50, 0, 0, 0, 0]) < 0


@pytest.mark.parametrize("shares", [[0.12, 0.1, 0.56, 0.1, 0.12], [0.08, 0.1, 0.52, 0.1, 0.2]])
def test_the_error_rates_are_the_stated_ones(shares):
    elo1 = elo_of(0.56)
    test, rng, errors, runs = Sprt(0, elo1, 0.1, 0.1), random.Random(1), 0, 200
    truth = "H1" if sum(map(float.__mul__, shares, SCORES)) > 0.55 else "H0"
    decide = cache(lambda *counts: verdict(test, counts))  # runs pass through the same counts
    for _ in range(runs):
        counts = [0] * 5
        while (found := decide(*counts)) == "undecided":
            counts[rng.choices(range(5), shares)[0]] += 1
        errors += found != truth
    assert 0.06 < errors / runs < 0.13


def test_it_stops_at_the_first_decision_whatever_the_workers(arena):
    terms = "heuristic", "casual", "--elo1", 30, "--seed", 1
    one, two = (arena.json("sprt", *terms, "--workers", n, "--name", f"t{n}") for n in (1, 2))
    assert one["verdict"] == "H1"
    assert one["counts"] == two["counts"]
    assert one["games"] == one["scheduled"]
    last = arena.export("t1")[-2:]
    one["counts"][int(2 * sum(g["scores"][g["bots"].index("heuristic")] for g in last))] -= 1
    assert verdict(Sprt(elo1=30), one["counts"]) == "undecided"
    assert arena.json("tournament", "resume", "t2") == two

    capped = arena("sprt", *terms, "--deals", 3, "--name", "capped")
    assert "Undecided" in capped.stdout
    assert "LLR" in capped.stderr
    assert arena.json("tournament", "extend", "capped", "--deals", 999)["counts"] == two["counts"]
    assert arena.json("sprt", "casual", "heuristic", "--elo1", 30)["verdict"] == "H0"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("--counts 1,2,3", "five whole numbers"),
        ("--counts 1,2,3,4,5 --elo0 20", "below --elo1"),
        ("heuristic", "as OLD"),
        ("heuristic --counts 1,2,3,4,5", "or else --counts"),
        ("heuristic casual --game open-science", "for rivals"),
    ],
)
def test_a_wrong_call(arena, call, cause):
    assert cause in arena.refuses("sprt", *call.split())


def test_a_test_that_has_its_verdict_cannot_be_extended(arena):
    assert (
        arena.json("sprt", "heuristic", "random", "--elo1", 200, "--name", "t")["verdict"] == "H1"
    )
    assert "its verdict" in arena.refuses("tournament", "extend", "t", "--deals", 5)


@pytest.mark.parametrize("counts", ["0,0,0,1,0", "0,0,0,0,1", "0,0,0,2,0", "0,0,3,0,0"])
def test_a_few_pairs_give_a_wide_margin_and_no_certainty(arena, counts):
    found = arena.json("sprt", "--counts", counts)
    assert 200 < found["margin"] < 1000
    assert found["los"] < 0.9


def test_no_screen_claims_certainty(arena):
    assert (
        "fixes no Elo, better with likelihood over 99.9%"
        in arena("sprt", "--counts", "0,0,0,0,500").stdout
    )


@pytest.mark.parametrize("pairs", [1, 3, 10, 40])
@pytest.mark.parametrize(
    "shares", [[0.02, 0.08, 0.8, 0.08, 0.02], [0.2, 0.1, 0.4, 0.1, 0.2]], ids=str
)
def test_between_equals_the_margin_and_the_likelihood_are_rarely_wrong(pairs, shares):
    rng = random.Random(1)
    drawn = [rng.choices(range(5), shares, k=pairs) for _ in range(1500)]
    weighed = cache(lambda *counts: weigh(Sprt(), counts))
    found = [weighed(*map(each.count, range(5))) for each in drawn]
    assert sum(each.los > 0.95 for each in found) < 0.065 * len(found)
    # A sweep's Elo is only a stand-in for infinity.
    assert sum(each.margin < abs(each.elo) < 1000 for each in found) < 0.07 * len(found)
