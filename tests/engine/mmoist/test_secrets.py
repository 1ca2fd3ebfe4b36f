"""What the opponent may and may not learn."""

from collections import Counter

from tests.engine.mmoist.positions import lab, names, position
from tests.engine.playing import play

DOUBTFUL = ["Tag along", "Deny conference", "Counterhire"]


def holding(card, **options):
    others = [name for name in DOUBTFUL if name != card]
    return position({"bp": 5, "hand": [card]}, deck=others, **options)


def test_the_opponent_cannot_see_a_bid_being_made():
    state = holding("Counterhire")
    before = state.view(1)
    assert play(state, "set Counterhire").view(1) == before
    assert state.view(0).table.step == "bid"


def test_reactions_of_one_price_look_alike():
    bid = play(holding("Counterhire"), "set Counterhire", "bid 3")
    fixed = play(holding("Tag along"), "set Tag along")
    assert bid.view(1) == fixed.view(1)
    assert bid.events(1) == fixed.events(1)
    assert [str(each) for each in bid.view(1).events][-1].endswith("reaction face down for 3 BP.")
    assert bid.view(0) != fixed.view(0)


def test_samples_guess_evenly_among_reactions_that_fit_the_price():
    view = play(holding("Tag along"), "set Tag along").view(1)
    guesses = Counter(lab(view.sample(seed), 0).reactions[0].name for seed in range(600))
    assert set(guesses) == set(DOUBTFUL)
    assert min(guesses.values()) > 160


def test_a_sample_leaves_the_only_fitting_card_for_the_price_that_needs_it():
    view = position({"reactions": ["Tag along", ("Counterhire", 7)]}).view(1)
    for seed in range(30):
        assert names(lab(view.sample(seed), 0).reactions) == ["Tag along", "Counterhire"]


def test_a_student_taken_face_up_is_remembered_until_played():
    a = {"bp": 5, "hand": ["maths Undergrad", "Workshop"]}
    state = play(position(a, deck=["biology PhD student"]), "hire maths Undergrad")
    view = state.view(1)
    assert names(view.table.opponent.hand) == ["biology PhD student"]
    assert all("biology PhD student" in names(lab(view.sample(s), 0).hand) for s in range(20))
    assert play(state, "hire biology PhD student").view(1).table.opponent.hand == ()


def test_a_known_reaction_does_not_give_away_which_one_was_set():
    def after(move):
        a = {"bp": 5, "hand": ["computer science Undergrad", "Deny conference"]}
        state = position(a, deck=["Tag along"], preset="expansion")
        return play(state, "hire computer science Undergrad", move).view(1)

    assert after("set Tag along") == after("set Deny conference")


def test_only_its_owner_sees_a_drawn_card():
    state = play(position(deck=["Workshop"]), "done")
    assert [each.card for each in state.view(1).events if each.kind == "draw"][-1] == "Workshop"
    assert [each.card for each in state.view(0).events if each.kind == "draw"] == [None]
