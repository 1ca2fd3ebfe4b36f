"""Luck has a mean of 0, whatever the players do and however positions are valued."""

import random
import statistics
from functools import cache

import numpy as np
import pytest

from arena import load_game, play_game
from bots.heuristic import policy_for
from bots.ml.model import fitting_network
from engine.chance import OtherLuck
from tests.engine.open_science.positions import position
from tournaments.ratings.judge import judge_for
from tournaments.ratings.luck import luck_of
from tournaments.ratings.sprt import Pairs, elo_of, verdict
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import terms_for

MMOIST, SCIENCE = load_game(), load_game("open-science", roles="deal")


def valuing(worth):
    return lambda states: np.array([worth(state) for state in states], float)


def lead(state):
    return state.lab_of(0).impact - state.lab_of(1).impact


def moves_of(game, deal, choose):
    """Until the game ends, or `choose` gives up with None."""
    state, moves = game.deal(deal), []
    while not state.is_over and (move := choose(state)):
        state.play(move)
        moves.append(move)
    return moves


def errors_from_zero(game, choose, values, deals):
    lucks = [luck_of(game, deal, moves_of(game, deal, choose), values) for deal in range(deals)]
    return abs(statistics.fmean(lucks)) / statistics.stdev(lucks) * deals**0.5


WRONG_VALUES = {
    "backwards": lambda state: -(lead(state) ** 3),
    "by the cards' numbers": lambda state: sum(state.lab_of(0).hand.to_list()) ** 2,
    "peeking at the deck": lambda state: sum(state.deck.to_list()[-2:]) * state.lab.impact,
}


@pytest.mark.parametrize("wrong", WRONG_VALUES)
def test_it_is_unbiased_with_values_that_are_wrong(wrong):
    assert (
        errors_from_zero(MMOIST, policy_for(MMOIST).choose, valuing(WRONG_VALUES[wrong]), 300) < 3
    )


def test_it_is_unbiased_for_a_bot_that_forfeits_whenever_it_falls_behind():
    def sore_loser(state):
        return None if lead(state) < -2 else policy_for(MMOIST).choose(state)

    assert errors_from_zero(MMOIST, sore_loser, valuing(lead), 500) < 3
    assert errors_from_zero(MMOIST, sore_loser, None, 200) < 3


def test_it_is_unbiased_for_a_group_that_draws_only_what_it_has_seen_and_likes():
    used = []

    def peeker(state):
        by_kind = {move.kind: move for move in state.moves()}
        top, player = state.deck.to_list()[-1:], state.group[state.to_move]
        if "ponder" in by_kind and player.sees and top[0] < state.box.first_event:
            used.append(top)
            return by_kind["ponder"]
        for kind in ("arrange", "look", "end"):
            if kind in by_kind:
                return by_kind[kind]
        return state.moves()[0]

    def orderly(state):
        """Puts Events deepest, so that the next player draws an Idea that this one has seen."""
        orders = [move for move in state.moves() if move.kind == "order"]
        return (
            min(orders, key=lambda move: after(state, move).deck.to_list()[::-1])
            if orders
            else peeker(state)
        )

    ideas_held = valuing(lambda state: sum(player.hand.size for player in state.group))
    assert errors_from_zero(SCIENCE, orderly, ideas_held, 150) < 3
    # Its only draws in mid-turn are of cards that it has seen, so they are no luck at all.
    pondered = valuing(lambda state: state.player.hand.size * (state.spent > 0))
    used.clear()
    lucks = {luck_of(SCIENCE, n, moves_of(SCIENCE, n, orderly), pondered) for n in range(40)}
    assert lucks == {0}
    assert len(used) > 30


def after(state, move):
    state = state.clone()
    state.play(move)
    return state


def test_cards_stay_seen_when_another_player_arranges_only_the_first_of_them():
    state = position({"role": "R3"}, {"sees": 5}, top="M1 M2 D1 D2 D3 D4 M3 M4")
    state.play("arrange")
    state.play(state.moves()[-1])
    tops = set()
    for way in range(5):
        other = state.copy()
        other.reshuffle(OtherLuck(1, way, 5))
        tops.add(tuple(other.deck.to_list()[-6:]))
    assert {top[1:] for top in tops} == {tuple(state.deck.to_list()[-5:])}
    assert len(tops) > 1


def test_other_lucks_cover_a_roll_evenly_and_each_is_fair():
    for seed in range(20):
        assert sorted(OtherLuck(seed, way, 7).roll(3, 7) for way in range(7)) == [*range(1, 8)]
    rolls = [
        (luck.roll(1, 2), luck.roll(2, 3)) for luck in (OtherLuck(n, 4, 7) for n in range(6000))
    ]
    assert all(900 < rolls.count(each) < 1100 for each in set(rolls))


@pytest.mark.parametrize("rules", ["mmoist standard", "open-science standard", "open-science hard"])
def test_a_shipped_judge_fits_its_rules(rules):
    game = load_game(*rules.split())
    assert fitting_network(game, game.parts.judges())


@cache
def real_deals(game=MMOIST, count=400):
    """For each, `heuristic`'s score and the first seat's luck, from each seat against `casual`."""
    found = []
    for deal in range(count):
        seatings = ["heuristic", "casual"], ["casual", "heuristic"]
        records = [play_game(game, bots, deal) for bots in seatings]
        found.append([(each.scores, luck_of(game, deal, each.moves)) for each in records])
    return found


def points_and_luck(deal):
    (home, home_luck), (away, away_luck) = deal
    return home[0] + away[1], home_luck - away_luck


@pytest.mark.parametrize("options", [{}, {"ceiling": 9}], ids=["shipped judge", "fitted judge"])
def test_a_score_less_its_luck_is_steadier(options):
    game = load_game(**options)
    points, luck = np.transpose([points_and_luck(deal) for deal in real_deals(game, 60)])
    assert (len(judge_for(game).network.weights) == 1) == bool(options)
    assert np.var(points) / np.var(points - luck) > (1.4 if options else 2.5)


@pytest.mark.slow
def test_intervals_cover_the_truth_95_times_in_100():
    """Tournaments of 40 deals are drawn from real ones, whose mean is then the truth."""
    deals, rng, covered = real_deals(), random.Random(1), []
    truth = statistics.fmean((points - luck) / 2 for points, luck in map(points_and_luck, deals))

    def rated(some):
        tally = Tally(terms_for(MMOIST), "ab", "ab", adjusts_luck=True)
        for number, deal in enumerate(some):
            for seats, (scores, luck) in zip([(0, 1), (1, 0)], deal, strict=True):
                tally.add(GameSummary(number, seats, scores, (), {}, (0, 0), (0, 0), luck=luck))
        return next(row for row in tally.standings().rows if row.bot == "a")

    true_elo = rated(deals * 10).elo
    for _ in range(1000):
        row = rated(rng.choices(deals, k=40))
        miss = abs(row.adjusted_score - truth)
        covered.append((miss <= row.adjusted_margin, row.low <= true_elo <= row.high))
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("truth", ["H0", "H1"])
@pytest.mark.parametrize("gain", [0.02, 0.08])
def test_a_sequential_test_keeps_its_error_rates(truth, gain):
    """Real deals, moved so that their mean lies on one of the test's bounds."""
    deals, rng, errors = [points_and_luck(deal) for deal in real_deals()], random.Random(1), 0
    excess = (
        statistics.fmean(points - luck for points, luck in deals) - 1 - 2 * gain * (truth == "H1")
    )
    test = Sprt(0, elo_of(0.5 + gain), 0.05, 0.05, adjust_luck=True)
    for _ in range(1000):
        pairs = Pairs()
        while (found := verdict(test, pairs.counts, pairs.adjusted)) == "undecided":
            points, luck = rng.choice(deals)
            pairs.add(points, luck + excess)
        errors += found != truth
    # A test that ends in a dozen pairs overshoots its bounds, and errs less than it may.
    assert (10 if gain < 0.05 else 0) < errors < 65


ODD_RULES = [
    ("mmoist", {"turn_cap": 1}),
    ("mmoist", {"preset": "literal", "turn_cap": 300, "journal_scale": 1000}),
    ("open-science", {"players": 1, "target": 1}),
    ("open-science", {"players": 6, "hands": "open"}),
    ("open-science", {"early_end": 53, "roles": "deal"}),
]


@pytest.mark.parametrize(("name", "options"), ODD_RULES, ids=str)
def test_a_judge_is_fitted_to_odd_rules_too(name, options):
    game = load_game(name, **options)
    for bot in ("heuristic", "random"):
        record = play_game(game, [bot] * game.players, 1)
        assert abs(luck_of(game, 1, record.moves)) < 2


def test_the_ways_in_which_some_rolls_can_hit_have_their_exact_chances():
    weights = []
    for misses in range(3):
        luck = OtherLuck(1, 0, 1, misses)
        next((roll for roll in range(2) if luck.roll_for(roll, 6, 2) <= 2), None)
        weights.append(luck.weight)
    assert weights == pytest.approx([1 / 3, 2 / 9, 4 / 9])
