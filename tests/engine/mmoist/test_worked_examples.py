"""The rulebook's worked examples. A is seat 0, and B is seat 1."""

from arena import load_game
from engine.pile import pile_of
from tests.engine.mmoist.positions import (
    FILLER,
    LoadedDice,
    accepted_by,
    end_turn,
    lab,
    names,
    next_turn,
    number,
    position,
)
from tests.engine.playing import offered, play

FIVE_STAFF = ["maths Undergrad"] * 4 + ["physics Undergrad (ill)"]


def test_1_opening():
    state = load_game("mmoist").deal(1)
    a = lab(state, 0)
    assert a.slots == 2
    assert a.bp == 2
    assert a.hand_size == 6
    state.lab.hand = pile_of([number(state.game, "biology Undergrad")])
    state.play("hire biology Undergrad")
    assert lab(state, 0).bp == 0
    assert lab(state, 0).ap == 1
    state.play("done")
    b = lab(state, 1)
    assert state.to_move == 1
    assert b.slots == 3
    assert b.bp == 3
    assert b.hand_size == 6


def test_2_physicist():
    state = play(position({"bp": 5, "hand": ["physics PhD student"]}), "hire physics PhD student")
    a = lab(state, 0)
    assert a.bp == 2
    assert a.ap == 2
    assert a.slots == 6
    assert a.ceiling == 13
    a = lab(next_turn(state), 0)
    assert a.slots == 7
    assert a.bp == 6
    assert a.ap == 3


def test_3_forced_firing():
    staff = ["maths Staff scientist", "maths Postdoc", "maths PhD student"]
    state = end_turn(end_turn(position({"slots": 2, "staff": staff})))
    assert lab(state, 0).bp == 3
    assert offered(state) == {f"fire {name}" for name in staff}
    play(state, "fire maths PhD student", "pay")
    assert lab(state, 0).bp == 0
    assert lab(state, 0).ap == 9


def test_4_manuscript():
    state = position({"bp": 1, "ap": 8, "staff": ["biology Postdoc"] * 2})
    state.luck = LoadedDice(11, 200, 90, 10)
    play(state, "done", "submit")
    assert lab(state, 0).impact == 4
    assert lab(state, 0).bp == 0
    assert state.to_move == 1
    assert [e.card for e in state.events() if e.kind == "accepted"] == ["New Journal of Physics"]


def test_5_big_grant():
    a = {"slots": 12, "impact": 10, "bp": 1, "ap": 15, "hand": ["Big Grant II"]}
    after = lab(play(position(a | {"staff": FIVE_STAFF}), "play Big Grant II"), 0)
    assert after.slots == 16
    assert after.ceiling == 16
    assert after.impact == 16
    assert after.bp == 5
    assert after.ap == 0

    denied = position(a | {"staff": FIVE_STAFF}, {"reactions": ["Deny grant"]})
    after = lab(play(denied, "play Big Grant II"), 0)
    assert after.slots == 12
    assert after.impact == 10
    assert after.bp == 1
    assert after.ap == 0
    assert denied.view(0).table.discards == ("Big Grant II", "Deny grant")

    assert "play Big Grant II" not in offered(position(a | {"staff": FIVE_STAFF[:4]}))


def test_6_chemists():
    chemists = ["chemistry Undergrad"] * 2 + ["chemistry Undergrad (ill)"]
    a = {"bp": 2, "ap": 5, "staff": chemists, "hand": ["Fabricate results", "Lab explosion"]}
    state = play(position(a, {"impact": 3, "slots": 12}), "play Fabricate results")
    assert lab(state, 0).bp == 2
    assert lab(state, 0).ap == 5
    assert lab(state, 1).impact == 0
    state.play("play Lab explosion")
    assert lab(state, 0).bp == 1
    assert lab(state, 0).ap == 0
    assert lab(state, 1).slots == 11
    assert lab(state, 1).ceiling == 11
    assert lab(end_turn(state), 1).slots == 11


def test_7_afflictions():
    staff = ["physics Staff scientist", "biology PhD student", "maths Undergrad"]
    state = position({"bp": 2, "ap": 15, "hand": ["Distract", "Illness"]}, {"staff": staff})
    play(state, "play Distract", "target physics Staff scientist")
    play(state, "play Illness", "target biology PhD student")
    assert lab(state, 0).bp == 0
    assert lab(state, 0).ap == 0
    b = lab(play(state, "done", "pay"), 1)
    assert len(b.staff) == 3
    assert b.slots == 6
    assert b.bp == 3
    assert b.ap == 3
    play(state, "done", "submit")
    assert [event.amount for event in state.events() if event.kind == "submit"] == [3]


def test_8_oldest_reaction():
    a = {"bp": 1, "ap": 1, "staff": ["maths Undergrad"]}
    b = {"reactions": ["Cite me!", "Angry referee", "Deny publication"]}
    state = position(a, b)
    state.luck = accepted_by(6)
    play(state, "done", "submit")
    assert lab(state, 0).impact == 0
    assert names(lab(state, 1).reactions) == ["Cite me!", "Angry referee"]

    state = position(a, b)
    state.luck = accepted_by(2)
    play(state, "done", "submit")
    assert lab(state, 0).impact == 7
    assert lab(state, 1).impact == 3
    state.luck = accepted_by(2)
    play(state, "done", "pay", "done", "submit")
    assert lab(state, 0).impact == 11
    assert names(lab(state, 1).reactions) == ["Deny publication"]


def test_9_counterhire():
    a = {"bp": 3, "hand": ["physics PhD student"], "reactions": ["Deny hire"]}
    state = play(position(a, {"reactions": [("Counterhire", 3)]}), "hire physics PhD student")
    after = lab(state, 0)
    assert names(after.staff) == ["physics PhD student"]
    assert after.ap == 2
    assert after.slots == 6
    assert names(lab(state, 1).reactions) == ["Counterhire"]

    state = play(position(a, {"reactions": [("Counterhire", 4)]}), "hire physics PhD student")
    after, b = lab(state, 0), lab(state, 1)
    assert after.staff == ()
    assert after.bp == 0
    assert after.ap == 0
    assert after.slots == 5
    assert b.slots == 5
    assert names(b.staff) == ["physics PhD student"]
    assert names(after.reactions) == ["Deny hire"]
    b = lab(play(state, "done", "pay"), 1)
    assert b.bp == 5
    assert b.ap == 3


def test_10_race_to_30():
    for start, impacts, scores in [(27, (30, 29), (1, 0)), (26, (29, 32), (0, 1))]:
        a = {"impact": start, "bp": 2, "ap": 3, "hand": ["Conference"]}
        state = play(position(a, {"impact": 29, "reactions": ["Tag along"]}), "play Conference")
        assert (lab(state, 0).impact, lab(state, 1).impact) == impacts
        assert state.scores() == scores


def test_11_mathematician():
    top = ["physics Postdoc", "biology PhD student"]
    state = play(position({"bp": 2, "hand": ["maths Undergrad"]}, deck=top), "hire maths Undergrad")
    assert names(lab(state, 0).hand) == ["biology PhD student"]
    assert lab(state, 0).ap == 1
    assert state.view(0).table.discards == ("physics Postdoc",)


def test_12_hand_limit_rethink_and_reshuffle():
    a = {"staff": ["maths Undergrad"], "hand": [FILLER] * 10}
    state = position(a, discards=["Workshop"] * 20, filler=3)
    end_turn(end_turn(state))
    assert state.view(0).table.deck_size == 2
    state.play("pay")
    assert offered(state) == {f"discard {FILLER}"}
    play(state, f"discard {FILLER}", "rethink", *[f"discard {FILLER}"] * 3, "draw")
    table = state.view(0).table
    assert table.me.hand_size == 9
    assert table.deck_size == 23
    assert table.discards == ()
    assert [event.kind for event in state.view(0).events] == ["draw", "reshuffle", "draw"]
    assert offered(state) == {"submit", "pass"}


def test_13_no_budget():
    state = position({"bp": 1, "ap": 15, "hand": ["Lab explosion"]}, {"slots": 1, "impact": 29})
    assert play(state, "play Lab explosion").scores() == (1, 0)


def test_14_turn_cap():
    state = end_turn(position({"turns": 40, "impact": 21}, {"turns": 39, "impact": 22}))
    assert not state.is_over
    assert end_turn(state).scores() == (0, 1)


def test_15_expansion():
    state = position({"bp": 5, "hand": ["biology Visitor", "Conference"]}, preset="expansion")
    a = lab(play(state, "hire biology Visitor", "play Conference"), 0)
    assert a.bp == 0
    assert a.ap == 1
    assert a.impact == 3
    assert [lab(next_turn(state), 0).ap for _ in range(3)] == [6, 6, 0]
    assert state.view(0).table.discards == ("Conference", "biology Visitor")
