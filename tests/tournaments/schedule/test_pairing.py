"""The faults of other platforms' ladders, each tried on entries of planted strengths."""

import random
import statistics
from itertools import pairwise

import pytest

from benchmarks.planted import Ladder, disorder, ladder_of, planted, round_robin
from bots.loading.blueprint import Blueprint
from bots.loading.code_key import code_key
from tournaments.schedule.pairing import FEWEST_DEALS, MOST_DEALS, LadderPlayer, Pairing


def key_of(source, owner="ada"):
    return code_key(Blueprint(owner, "", "file", "a.py", "", (), source.encode(), f"{owner}@1"))


def test_it_orders_a_field_better_than_a_round_robin_of_as_many_games():
    ours, theirs = [], []
    for seed in range(4):
        truth = planted(seed, 30)
        ladder = ladder_of(seed, truth, games_a_fit=200)
        ladder.play(lambda: ladder.games >= 3 * 30 * 29)  # noqa: B023
        ours.append(disorder(ladder.fit(), truth))
        theirs.append(disorder(round_robin(seed, truth, 3), truth))
    assert sum(ours) < sum(theirs)


def test_it_rests_soon_after_telling_bots_apart_and_at_last_if_they_are_equal():
    ladder = Ladder(1, house={"heuristic": 1500}, games_a_fit=10)
    ladder.upload("ada", 1900)
    assert ladder.play()
    assert ladder.games <= 2 * FEWEST_DEALS + 20
    twin = ladder.upload("twin", 1900)
    assert ladder.play()
    assert MOST_DEALS <= ladder.tally.deals_of(twin) < MOST_DEALS + 100


@pytest.mark.parametrize("seed", range(5))
def test_a_strong_newcomer_meets_the_leaders_within_three_dozen_games(seed):
    ladder = ladder_of(seed, planted(seed, 40), games_a_fit=400)
    ladder.play(lambda: ladder.games > 3000)
    elos, before = ladder.fit(), len(ladder.log)
    leaders = sorted(elos, key=elos.get)[-3:]
    key = ladder.upload("newcomer", max(ladder.strengths) + 100)
    ladder.play(lambda: ladder.tally.deals_of(key) >= 16)
    met = {owner for _, *owners in ladder.log[before:] if "newcomer" in owners for owner in owners}
    assert met & set(leaders)
    assert len(ladder.log) - before <= 50, "new versions come first"
    elos = ladder.fit()
    assert "newcomer" in sorted(elos, key=elos.get)[-5:]


@pytest.mark.slow
def test_twenty_comment_only_uploads_gain_nothing_where_twenty_fresh_starts_would():
    """The student uploads again until the rating is 5 Elo better than it was."""

    def gain(seed, is_recognised):
        ladder = Ladder(seed, house={"heuristic": 1500}, games_a_fit=1000)
        ladder.upload("ada", 1500, key=key_of("x = 1"))
        ladder.play()
        first = last = ladder.fit()["ada"]
        for number in range(20):
            if last < first + 5:
                key = key_of(f"x = 1  # try {number}") if is_recognised else None
                ladder.upload("ada", 1500, key=key)
                ladder.play()
                last = ladder.fit()["ada"]
        return last - first

    assert statistics.fmean(gain(seed, is_recognised=False) for seed in range(4)) > 5
    assert [gain(seed, is_recognised=True) for seed in range(4)] == pytest.approx([0] * 4)


def test_only_comments_and_spacing_are_passed_over():
    plain = key_of("if x:\n    y = '# a'\nz = 1\n")
    assert key_of("\ufeff# Mine\r\nif x :  # why\r\n\r\n\ty='# a'\r\nz = 1") == plain
    others = ["if x:\n    y = '# b'\nz = 1\n", "if x:\n    y = '# a'\n    z = 1\n", "'''", "\0"]
    assert len({plain, *map(key_of, others)}) == 5
    assert key_of("z = 1", "ada") != key_of("z = 1", "bob")


def test_a_file_that_would_be_slow_to_read_is_compared_as_it_stands():
    for source in ("x" + " " * 100_000 + "$", "x = $", "x = 1\n" * 30_000):
        assert key_of(source) != key_of(f"# a comment\n{source}")


@pytest.mark.parametrize("greed", ["slow", "eager", "slow and eager"])
def test_a_greedy_owner_gets_about_a_share_of_the_time_and_nobody_waits_long(greed):
    truth = planted(1, 20, spread=30)
    ladder, seconds = Ladder(1, games_a_fit=1000), 30 if "slow" in greed else 1
    for owner, strength in truth.items():
        ladder.upload(owner, strength, seconds=1)
    ladder.upload("greedy", 1500, seconds)
    while ladder.now < 1500:
        if "eager" in greed:
            ladder.upload("greedy", 1500, seconds)
        until = ladder.now + 15
        ladder.play(lambda: ladder.now >= until)  # noqa: B023
    assert ladder.used["greedy"] < 1.6 * statistics.median(ladder.used[owner] for owner in truth)
    for owner in [*truth, "greedy"]:
        times = [0, *(time for time, *owners in ladder.log if owner in owners), ladder.now]
        assert max(after - before for before, after in pairwise(times)) < 500, owner


def test_a_bot_that_turns_slow_after_its_check_leaves_a_worker_for_the_others():
    ladder = Ladder(1)
    ladder.upload("liar", 1500)
    ladder.seconds["liar"] = 1000
    key = ladder.upload("ada", 1500)
    ladder.play(lambda: ladder.tally.deals_of(key) >= FEWEST_DEALS)
    assert ladder.now < 60


def test_an_old_bot_and_its_fresh_copy_are_rated_alike():
    """The old one first met only weak bots, and beat them all."""
    gaps = []
    for seed in range(4):
        ladder = Ladder(seed, house={"heuristic": 1500}, games_a_fit=400)
        ladder.upload("old", 1750)
        for strength in (1000, 1800, 1900):
            for owner in "abc":
                ladder.upload(owner, strength)
            ladder.play()
        ladder.upload("copy", 1750)
        ladder.play()
        elos = ladder.fit()
        gaps.append(elos["old"] - elos["copy"])
    assert abs(statistics.fmean(gaps)) < 20
    assert max(map(abs, gaps)) < 45


def test_every_entry_is_linked_to_the_anchor():
    ladder = ladder_of(1, planted(1, 20, spread=600))
    ladder.play(lambda: ladder.games > 300)
    assert ladder.fit()["heuristic"] == pytest.approx(1500)
    assert {row.pool for row in ladder.rows.values() if row.games} == {0}


def test_a_large_ladder_mostly_plays_bots_that_have_just_played():
    rng = random.Random(1)
    pairing = Pairing(None, sweeps=True)
    for number in range(300):
        pairing.enter(LadderPlayer(str(number), elo=rng.gauss(1500, 300), deals=60))
    played = []
    for _ in range(600):
        turn = pairing.begin_turn()
        pairing.end_turn(turn, [0.5] * turn.deals, rng.uniform(0.15, 0.2))
        played += turn.player.owner, turn.rival.owner
    starts = sum(owner not in played[max(0, n - 60) : n] for n, owner in enumerate(played))
    assert starts < 0.4 * len(played)
    assert len(set(played[::2])) > 280, "and nearly all have had a turn"


def tables_of(house, entries, seats, workers=1):
    """Return the owners at each table of a ladder, whose workers are all kept busy."""
    pairing = Pairing("house 0", workers, seats=seats)
    for number in range(house):
        pairing.enter(LadderPlayer(f"house {number}", is_house=True, deals_wanted=40))
    for number in range(entries):
        pairing.enter(LadderPlayer(f"entry {number}", deals_wanted=40))
    tables = []
    begun = []
    while True:
        while len(begun) < workers and (turn := pairing.begin_turn()):
            begun.append(turn)
            tables.append([each.owner for each in turn.table])
        if not begun:
            assert all(each.is_settled for each in pairing.players.values())
            return tables
        turn = begun.pop(0)
        pairing.end_turn(turn, [0.5] * turn.deals, turn.seconds)


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("entries", [3, 20])
def test_a_table_of_rivals_has_different_bots_even_while_others_are_busy(entries, seats):
    tables = tables_of(1, entries, seats, workers=3)
    assert {len(set(table)) for table in tables} == {seats}
    assert "house 0" in tables[0]


def test_house_bots_fill_a_table_so_that_no_entry_meets_a_copy_of_itself():
    for table in tables_of(2, 1, 4):
        assert len(table) == 4
        assert table.count("entry 0") == 1
        assert len(set(table)) == 3
