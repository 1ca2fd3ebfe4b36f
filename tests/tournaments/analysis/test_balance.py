"""The intervals hold as often as they claim, and luck is really luck."""

import numpy as np
import pytest

from arena import load_game, play_game
from tournaments.analysis.balance.scores import score
from tournaments.analysis.balance.survey import Survey
from tournaments.ratings.ratios import Ratio

# Random play reshuffles, rethinks, ponders, looks, arranges, searches and retracts.
TABLES = {
    "mmoist": ({"preset": "expansion", "action_copies": 1}, "random"),
    "open-science": ({"roles": "deal", "players": 2}, "random"),
}


@pytest.fixture(scope="module", params=TABLES)
def played(request):
    options, bot = TABLES[request.param]
    game = load_game(request.param, **options)
    records = [play_game(game, [bot] * game.players, seed) for seed in range(200)]
    return game, score(records)


def test_luck_averages_nothing_and_varies_as_the_odds_say(played):
    _, scores = played
    deviations = scores.luck.sum(axis=(0, 1)) / np.sqrt(scores.chance.sum(axis=0))
    assert np.abs(deviations).max() < 4
    assert np.square(scores.luck).sum() / scores.chance.sum() == pytest.approx(1, abs=0.1)
    assert (scores.played <= scores.playable).all()
    assert (scores.playable <= scores.drawn).all()


def test_among_many_cards_with_no_effect_one_is_blamed_in_a_twentieth_of_runs_at_most(played):
    game, scores = played
    rng, alarms, naive_alarms = np.random.default_rng(1), 0, 0
    for _ in range(100):
        wins = 1.0 * (rng.random(scores.wins.shape) < 0.94)  # few upsets are the hard case
        unrelated = scores._replace(wins=wins, margins=rng.normal(size=scores.wins.shape))
        survey = Survey(game, "", unrelated)
        alarms += any(e and e.is_clear for card in survey.cards for e in survey.effects(card))
        alone = [card.margin_effect.estimate() for card in survey.cards]
        naive_alarms += any(each and each.is_clear for each in alone)
    assert alarms <= 7 < 30 < naive_alarms


def test_a_card_whose_place_was_seen_is_not_drawn_by_luck():
    game = load_game("open-science", players=1)
    for seed in range(20):
        state, arranged = game.deal(seed), 0
        state.play("become Professor")
        while not state.is_over:
            moves = {move.kind: move for move in state.moves()}
            arranged += "arrange" in moves
            state.play(moves.get("arrange") or state.moves()[0])
        draws = sum(event.kind in ("draw", "event") for event in state.events())
        sheet = game.playtest.observe(game.deal(seed), state, 0)
        lucky = [draw for draw in sheet.draws if draw.cards[0] < game.box.kinds]
        assert len(lucky) <= draws - arranged / 2


@pytest.mark.parametrize("share", [0.003, 0.2, 0.5])
def test_a_shares_interval_covers_it_even_when_both_seats_go_alike(share):
    rng, covered = np.random.default_rng(2), 0
    for _ in range(500):
        sides = rng.integers(0, 3, size=400)
        found = Ratio(sides * (rng.random(400) < share), sides, is_share=True).estimate()
        covered += found.low <= share <= found.high
    assert 0.925 < covered / 500 < 0.999


def test_a_difference_on_the_same_deals_cancels_their_luck():
    rng, covered = np.random.default_rng(3), 0
    for _ in range(500):
        luck = 10 * rng.normal(size=50)
        before, after = (Ratio.mean(luck + gain + rng.normal(size=50)) for gain in (0, 1))
        change = after.minus(before)
        assert change.margin < after.estimate().margin / 3
        covered += change.low <= 1 <= change.high
    assert 0.925 < covered / 500 < 0.975
