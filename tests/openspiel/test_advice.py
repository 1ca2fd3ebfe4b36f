"""Hints, reviews, exams and puzzles in games that are slow, wide, drawn or played for stakes."""

import pytest

from arena import load_game, play_game
from arena.service.play.endings import Cast
from arena.service.play.review_words import review_document
from arena.service.play.site_seating import built_in
from bots.appraisal import advise, appraise_each
from engine.errors import UsageError
from tournaments.analysis.exam.allowance import Allowance, NoPosition
from tournaments.analysis.exam.making import position_from, puzzle_for
from tournaments.analysis.review import review_within


def verdicts(name, guesses, **options):
    state = load_game(f"openspiel:{name}", **options).deal(1)
    return {each.verdict for each in advise(state.view(state.to_move), guesses)}


def test_with_stakes_a_puzzle_and_a_hint_go_by_the_expected_score():
    game = load_game("openspiel:leduc_poker")
    for number in range(1, 5):
        puzzle = puzzle_for(game.setup, number)
        state = puzzle.state(game)
        best = advise(state.view(state.to_move), 200)[0]
        assert puzzle.loss_of(best.move) == 0
        assert best.verdict == f"{best.score:.3f} expected score"


def test_a_hint_gives_no_figure_from_a_few_playouts():
    assert verdicts("go", 2, board_size=7) == {"too early to tell"}


def test_a_hint_does_not_call_a_draw_a_chance_to_win():
    found = verdicts("chinese_checkers", 30, max_moves=10)
    assert found == {"the search cannot tell the moves apart"}


def test_with_no_time_left_there_is_only_one_guess():
    state = load_game("openspiel:pig").deal(1)
    view = state.view(state.to_move)
    assert [len(each.scores) for each in appraise_each(view, view.moves, 50, 0, 1, -1)] == [1, 1]


def test_a_review_that_runs_out_of_time_says_so():
    record = play_game(load_game("openspiel:connect_four"), ["random", "random"], seed=1)
    told = review_document(review_within(record, 0, 2, -1), record, Cast(["Ada", "Bo"]))
    assert "There was time to judge only 1 of" in told.summary


def test_the_search_for_a_position_stops_at_so_many_simulated_moves():
    with pytest.raises(NoPosition):
        position_from(load_game("openspiel:pig").setup, 1, Allowance(moves=100))


def test_a_hopeless_exam_is_refused_with_what_to_do(api):
    with pytest.raises(UsageError, match=r"has no exam .* draws nearly .* `arena match`"):
        api.exam("random", game="openspiel:chinese_checkers", set={"max_moves": 10})


def test_the_site_puts_a_time_on_mcts_only_in_a_game_with_no_policy():
    games = load_game("openspiel:yacht"), load_game("mmoist")
    assert ["most_ms" in built_in("mcts", game).spec for game in games] == [True, False]
