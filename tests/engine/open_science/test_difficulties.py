"""The ideas can run out early, and a hint finishes a game that is safe."""

import pytest

from arena import DeckError, load_game, play_game
from bots.appraisal import advise
from engine.catalog import departures
from tests.engine.open_science.positions import position, table


def turns_until_lost(state):
    turns = 0
    while not state.is_over:
        state.play("end")
        turns += 1
    return turns, state.game.win(state, 0)


def test_the_game_goes_as_if_the_last_cards_were_not_there():
    early, short = position(size=10, early_end=6), position(size=4)
    assert table(early).deck_size == 4
    assert turns_until_lost(early) == turns_until_lost(short)
    assert turns_until_lost(position(size=10))[0] == 6 + turns_until_lost(position(size=4))[0]


def test_each_difficulty_is_harder_and_is_announced_as_a_departure():
    wins = []
    for preset in ("standard", "tight", "tense", "desperate"):
        game = load_game("open-science", preset)
        assert ("cards early" in " ".join(departures(game.setup))) == (preset != "standard")
        records = [play_game(game, ["heuristic"] * 3, seed) for seed in range(40)]
        wins.append(sum(game.win(each.replay(), 0) for each in records))
    assert wins == sorted(set(wins), reverse=True)


def test_an_end_that_comes_before_the_deal_is_refused():
    with pytest.raises(DeckError, match="early_end is 500, and the deck has only 54"):
        load_game("open-science", early_end=500)


@pytest.mark.parametrize("target", [2, 5])
def test_when_the_win_is_safe_a_hint_publishes_the_insight(target):
    done = ["I2o", "I3o", "I4o", "I6o"][: target - 1]
    own = {"table": "M1o D1o A1o I1u", "hand": "M2 M3 A2"}
    state = position(own, {"table": " ".join(done)}, size=30, box="T1 T2 T3", target=target)
    best = advise(state.view(0), 20)[0].move
    assert best.kind == "publish"
    assert best.card == "I1"
