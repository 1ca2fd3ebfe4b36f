"""The rulebook's worked examples. A, B and C are seats 0, 1 and 2.

A turn with nothing left to do ends by itself, so "A has 0 points" shows as B's turn beginning.
"""

from arena import load_game
from tests.engine.open_science.positions import (
    hand,
    ids,
    outputs,
    position,
    starting_with,
    table,
)
from tests.engine.playing import offered, play

PHD, POST_DOC, PROFESSOR, FELLOW, DATA_SCIENTIST, LIBRARIAN, MASTERS, INDEPENDENT, UNDERGRAD = (
    f"R{number}" for number in range(1, 10)
)


def test_1_set_up():
    game = load_game("open-science", roles="deal")
    assert sum(idea.copies for idea in game.box.ideas if not idea.requires) == 18
    assert next(e for e in game.deal(1).events() if e.kind == "turn").text.count("54 cards") == 1


def test_2_a_chain():
    state = position({"role": POST_DOC, "hand": "M1 D1"})
    assert offered(state, "research") == {"research M1"}
    assert table(play(state, "research M1")).points == 1
    assert table(play(state, "research D1")).points == 1
    state.play("publish D1 open")
    assert state.to_move == 1
    assert table(state).players[1].access == ("D1",)


def test_3_free_actions():
    state = position({"role": INDEPENDENT, "tools": "T4", "hand": "M1 D1 A1 I1"}, points=0)
    play(state, "research M1", "research D1", "research A1", "research I1", "publish I1 open")
    assert outputs(state, 0) == {"M1u", "D1u", "A1u", "I1o"}


def test_4_stacking():
    def after_research(role, kept, tools):
        a = {"role": role, "kept": kept, "tools": tools, "hand": "D1", "table": "M1u"}
        state = position(a)
        if "research D1" in offered(state):
            return play(state, "research D1").events()[0].amount
        return None

    assert after_research(UNDERGRAD, "E3", "") is None
    assert after_research(UNDERGRAD, "E3", "T9") == 3
    assert after_research(UNDERGRAD, "E3", "T6") == 2
    assert after_research(POST_DOC, "E3 E12", "T6") == 0


def test_5_locking_yourself_out():
    a = {"role": DATA_SCIENTIST, "table": "M1u", "hand": "D1"}
    state = position(a, {"role": PROFESSOR})
    assert "research D1" in offered(state)
    assert "research D1" not in offered(play(state, "publish M1 restricted"))
    assert table(state).players[1].access == ("M1",)
    assert "research D1" in offered(position(a | {"table": "M1r", "tools": "T10", "kept": "E4"}))


def test_6_a_spare_insight():
    a = {"role": POST_DOC, "hand": "I2", "tools": "T9"}
    state = play(position(a, {"table": "I2r D2r A2r"}, top="E16"), "research I2")
    assert not offered(state, "publish")
    state.play("ponder")
    assert outputs(state, 1) == {"D2r", "A2r"}
    assert table(state).deck_size == 10
    assert "publish I2 open" in offered(state)


def test_7_cascade():
    tables = {"table": "M1o I5u"}, {"table": "D1r A1r"}, {"table": "M1u D1u I1o A5o"}
    state = starting_with("E17", *tables)
    assert [outputs(state, seat) for seat in range(3)] == [set(), {"A1r"}, {"M1u", "A5o"}]
    assert table(state).deck_size == 14
    assert table(state).points == 2
    assert table(state).insights == 0


def test_8_two_copies():
    c = {"role": DATA_SCIENTIST, "table": "D1o"}
    state = starting_with("E17", {"table": "M1o"}, {"table": "M1r"}, c)
    state.play("retract M1 open of seat 0")
    assert [outputs(state, seat) for seat in range(3)] == [set(), {"M1r"}, {"D1o"}]
    assert table(state).deck_size == 10


def test_9_no_target():
    state = starting_with("E19", {"table": "A1u"}, {"sees": 3}, then="M2 M3")
    assert outputs(state, 0) == {"A1u"}
    assert table(state).deck_size == 9
    assert ids(table(state, 1).deck_top) == ["M2", "M3"]


def test_10_hard_drive():
    state = starting_with("E7", {"table": "D1u D2o I1u"}, {"table": "D3u"})
    assert outputs(state, 0) == {"D2o", "I1u"}
    assert outputs(state, 1) == {"D3u"}
    assert table(state).deck_size == 10
    assert "publish I1 open" in offered(state)


def test_11_vacation():
    state = play(position(top="E14"), "ponder")
    assert state.to_move == 1
    assert table(play(state, "end", "end")).points == 5

    state = play(position(top="E14 M1 M2 E9"), "ponder", "end", "end")
    assert state.to_move == 1
    assert table(play(state, "end", "end")).points == 2


def test_12_calendar():
    state = play(
        position({"role": POST_DOC}, box="T9 T1 T2", tool_deck="T3"), "learn Google Calendar"
    )
    assert table(state).points == 2
    assert ids(table(state).tool_box) == ["T1", "T2", "T3"]
    play(state, "learn protocols.io", "learn Github")
    assert offered(state) == {"forget Google Calendar", "forget protocols.io"}
    state.play("forget Google Calendar")
    assert state.to_move == 1
    assert ids(table(state).tool_box) == ["T3"]


def test_13_lecture_course():
    state = play(position({"role": INDEPENDENT, "hand": "M1"}, top="E10"), "ponder")
    assert state.to_move == 0
    assert table(state).points == 0


def test_14_mini_grant():
    state = play(starting_with("E11", {"role": UNDERGRAD, "hand": "M1"}), "research M1")
    assert table(state).points == 1
    assert table(state).research_points == 0
    assert outputs(play(state, "publish M1 open"), 0) == {"M1o"}


def test_15_teaching():
    state = position(
        {"role": FELLOW, "tools": "T4"}, {"role": POST_DOC, "tools": "T1 T2"}, points=0
    )
    state.play("teach bioarxiv to seat 1")
    assert state.to_move == 1
    assert offered(state) == {"forget protocols.io", "forget Github", "forget bioarxiv"}
    a, b, _ = table(play(state, "forget protocols.io")).players
    assert ids(b.tools) == ["T2", "T4"]
    assert ids(b.tools_in_hand) == ["T1"]
    assert a.meets_objective


def test_16_workshop():
    assert table(starting_with("E2", {"tools": "T1"})).step == "action"
    state = starting_with("E2", {"tools": "T1", "spare": "T2"})
    assert offered(state) == {"teach Github to seat 1", "teach Github to seat 2"}
    assert table(play(state, "teach Github to seat 2")).points == 2


def test_17_proxy_win():
    a, b = {"role": LIBRARIAN}, {"role": PROFESSOR, "table": "I1r I2r I6u"}
    c = {"role": POST_DOC, "table": "I3o I4o A6o D6o"}
    win = "proxy I6 for seat 1"
    state = play(position(a, b, c, points=1), win)
    assert state.game.result(state)["personal_victories"] == [True, True, True]
    assert state.scores() == (1.15, 1.15, 1.15)
    assert win not in offered(position(a, b, c, points=0))
    assert win in offered(position(a | {"tools": "T4"}, b, c, points=0))
    assert win not in offered(position(a | {"kept": "E6"}, b, c))
    spoilt = position(a, b, c | {"table": c["table"] + " I1u"})
    assert offered(spoilt, "proxy") == {win}
    assert play(spoilt, win).scores() == (1.10, 1.15, 1.15)


def test_18_career_change():
    a = {"role": MASTERS, "kept": "E3", "tools": "T1 T2 T3", "hand": "D1", "table": "M1u"}
    state = starting_with("E13", a, {"role": PHD}, {"role": FELLOW})
    assert len(offered(state, "become")) == len(state.moves()) == 6
    play(state, "become Post Doc", "forget Github")
    assert table(state).points == 2
    assert ids(table(state).me.tools_in_hand) == ["T2"]
    assert table(play(state, "research D1")).points == 1


def test_19_conference():
    state = starting_with("E8", {"hand": "M1 A1"}, {"spare": "T1"}, {"hand": "D3"})
    assert table(state).partner == 2
    assert offered(state) == {"offer M1", "offer A1"}
    state.play("offer A1")
    assert hand(state, 0) == ["M1", "D3"]
    assert hand(state, 2) == ["A1"]


def test_20_arrange_then_search():
    state = play(position({"role": PROFESSOR}, {"role": UNDERGRAD}, top="E9 D2 I3"), "arrange")
    assert ids(table(state).deck_top) == ["E9", "D2", "I3"]
    assert table(play(state, "order 2 3 1")).points == 1
    state.play("end")
    assert hand(state, 1) == ["D2"]
    assert ids(table(state).deck_top) == ["I3", "E9"]
    play(state, "search", "take I3")
    assert [e.amount for e in state.events() if e.kind == "shuffle"] == [8]
    assert table(state).deck_top == ()


def test_21_embargo():
    state = starting_with("E20", {"role": PHD, "table": "M1r M2r"}, {"table": "A1r"})
    assert offered(state) == {"flip M1", "flip M2", "decline"}
    assert play(state, "flip M1").to_move == 1
    state.play("decline")
    assert state.to_move == 0
    assert table(state).step == "action"
    assert outputs(state, 0) == {"M1o", "M2r"}
    assert outputs(state, 1) == {"A1r"}


def test_22_insight_on_insight():
    state = starting_with("E16", {}, {"table": "I1r"}, {"table": "I5o"})
    state.play("retract I1 restricted of seat 1")
    assert outputs(state, 1) == set()
    assert outputs(state, 2) == set()
    assert table(state).deck_size == 11


def test_23_last_card():
    state = starting_with("M1", {"table": "I6u"}, {"table": "I1o I2o I3o I4o"}, size=1)
    assert "ponder" not in offered(state)
    won, lost = play(state.clone(), "publish I6 open"), play(state, "end")
    assert won.game.result(won)["cards_left"] == 0
    assert won.game.result(won)["team_score"] == 1
    assert lost.scores() == (0.4, 0.4, 0.4)


def test_24_ties_and_zero():
    a = {"role": PHD, "table": "I1r I2u", "tools": "T1"}
    b, c = {"role": PROFESSOR, "table": "I3r I4r M2r"}, {"role": UNDERGRAD, "table": "I6o M1u"}
    state = play(position(a, b, c), "publish I2 restricted")
    assert state.game.result(state)["personal_victories"] == [False, True, True]
