"""The steps that a table takes for a person, and how it tells a paper."""

import random

import pytest

from arena import load_game
from bots.appraisal import default_move
from tests.engine.mmoist.positions import accepted_by, position

STUDENT, POSTDOC = "maths Undergrad", "maths Postdoc"


def routine(state, stops=False):
    move = state.game.guide.routine(state.view(state.to_move), stops)
    return move and move.text


@pytest.mark.parametrize(
    ("lab", "unasked"),
    [
        ({"staff": [POSTDOC]}, "pay"),
        ({"staff": [POSTDOC] * 2, "slots": 1}, None),  # no BP would be left for a paper
        ({"staff": [POSTDOC, f"{POSTDOC} (ill)"]}, None),
    ],
)
def test_wages_are_paid_unasked_unless_firing_could_make_sense(lab, unasked):
    state = position(b=lab)
    state.play("done")
    assert state.view(1).table.step == "payroll"
    assert routine(state) == unasked
    assert routine(state, stops=True) is None


@pytest.mark.parametrize(("reactions", "unasked"), [([], "submit"), (["Deny conference"], None)])
def test_a_paper_goes_unasked_only_when_nothing_can_react(reactions, unasked):
    state = position({"bp": 1, "ap": 3}, {"reactions": reactions})
    state.play("done")
    assert routine(state) == unasked
    assert routine(state, stops=True) is None


@pytest.mark.parametrize("preset", ["standard", "expansion", "literal"])
def test_every_line_of_play_stays_within_reach(preset):
    game, rng, shortened = load_game("mmoist", preset, turn_cap=12), random.Random(0), 0
    for seed in range(30):
        state = game.deal(seed)
        while not state.is_over:
            view = state.view(state.to_move)
            assert (routine(state, stops=True) is None) == (len(view.moves) > 1)
            if shortcuts := game.guide.shortcuts(view):
                shortened += 1
                after = state.copy()
                after.play("done")
                assert {each.moves[1] for each in shortcuts} == set(after.moves())
                assert after.to_move == view.seat
            state.play(rng.choice(view.moves))
    assert shortened > 30


def test_the_default_target_is_the_best_and_not_the_first():
    staff = [STUDENT, POSTDOC]
    state = position({"hand": ["Illness"], "bp": 5, "ap": 10}, {"staff": staff})
    state.play("play Illness")
    view = state.view(0)
    assert view.moves[0].card == STUDENT
    assert default_move(view).card == POSTDOC


def test_a_paper_is_told_in_one_line():
    state = position({"bp": 1, "ap": 3})
    state.play("done")
    start, state.luck = state.event_count, accepted_by(2)
    state.play("submit")
    story = state.game.guide.story(state.events(0, start), ["Ada", "Bo"], start, you=0)
    assert [line.text for line in story if line.seat == 0] == [
        "You submit a paper of strength 3: Physical Review Letters accepts it after 2 rejections, "
        "for 7 IF."
    ]
