"""The review of a finished game."""

from dataclasses import replace

import pytest

from arena import load_game, play_game
from tests.engine.mmoist.positions import position
from tournaments.analysis.review import judge, likely_mistakes, review


def test_review_finds_a_blunder_and_blames_nothing_within_the_noise():
    hand = ["Conference", "Workshop"]
    state = position({"impact": 27, "bp": 2, "ap": 3, "hand": hand}, {"impact": 29})
    blunder = judge(0, state.view(0), state.game.parse_move("done"), 100)
    assert str(blunder.better) == "play Conference"
    assert blunder.chance == 1
    assert blunder.loss > blunder.margin > 0
    # Two discards that nobody could ever play are as good as each other.
    state = position({"hand": ["Lab explosion", "Big Grant II"]}, turn_cap=3)
    state.play("rethink")
    for number in range(20):
        assert judge(number, state.view(0), state.moves()[number % 2], 20).better is None


def test_review_knows_only_what_the_seat_knew_and_its_parts_add_up():
    record = play_game(load_game(), ["casual", "casual"], seed=1)
    whole = review(record, 0, guesses=30)
    early = review(replace(record, moves=record.moves[:20]), 0, guesses=30)
    assert early.decisions == whole.decisions[: len(early.decisions)]
    assert whole.chances[0] + whole.play + whole.luck == pytest.approx(record.scores[0])
    assert whole.play < 0


def test_screening_finds_most_of_what_a_whole_review_does():
    records = [play_game(load_game(), ["casual", "heuristic"], seed=seed) for seed in range(3)]
    whole = sum(each.loss for record in records for each in review(record, 0, 15).mistakes)
    screened = sum(each.loss for record in records for each in likely_mistakes(record, 0, 15))
    assert screened > 0.5 * whole > 0
