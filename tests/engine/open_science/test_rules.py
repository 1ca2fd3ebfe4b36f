"""The rules, options and secrets that no worked example reaches."""

import pytest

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


def test_roles_are_picked_in_seat_order_before_any_deal():
    state = load_game("open-science").deal(1)
    for seat, role in enumerate(["Professor", "Librarian", "Post Doc"]):
        assert state.to_move == seat
        assert len(state.moves()) == 9 - seat
        assert hand(state, seat) == []
        state.play(f"become {role}")
    assert [len(hand(state, seat)) for seat in (1, 2)] == [2, 2]
    assert len(table(state).tool_box) == 3
    assert table(state).tool_deck_size == 8


def test_everyone_starts_with_starting_ideas_in_samples_too():
    view = load_game("open-science", roles="deal").deal(2).view(0)
    for seed in range(50):
        assert not any(card.requires for card in table(view.sample(seed), 2).me.hand)


@pytest.mark.parametrize("players", [1, 3, 6])
def test_a_list_of_one_is_never_offered(players):
    game = load_game("open-science", players=players)
    for seed in range(30):
        state = game.deal(seed)
        while not state.is_over:
            assert len(state.moves()) > 1
            state.play(state.moves()[(seed + state.event_count) % len(state.moves())])


@pytest.mark.parametrize(
    ("a", "open_to_a"), [({"role": "R1"}, set()), ({"kept": "E5"}, set()), ({"kept": "E6"}, {"M1"})]
)
def test_bans_on_open_publishing(a, open_to_a):
    moves = offered(position(a | {"table": "M1u I1u"}), "publish")
    assert moves == {"publish M1 restricted", "publish I1 restricted"} | {
        f"publish {id} open" for id in open_to_a
    }


def test_a_licensing_workshop_must_flip():
    state = starting_with("E1", {"role": "R3", "table": "M1r"}, {"table": "M2r"})
    assert outputs(state, 0) == {"M1o"}
    assert outputs(state, 1) == {"M2r"}


def test_a_mini_grant_pays_for_research_only():
    state = starting_with("E11", {"table": "M1u M2u M3u", "hand": "A1"})
    play(state, "publish M1 open", "publish M2 open")
    assert offered(state) == {"end", "research A1"}


def test_a_search_needs_an_idea_in_the_deck():
    assert "search" not in offered(position({"tools": "T11"}, top="E1 E2", size=2))
    state = play(position({"tools": "T11"}, top="E1 M1 M2 M1", size=4), "search")
    assert offered(state) == {"take M1", "take M2"}
    assert table(state).ideas_in_deck == ("M1", "M1", "M2")
    assert table(state, 1).ideas_in_deck == ()
    state.play("take M2")
    assert [e.card for e in state.view(1).events if e.kind == "take"] == [None]


def test_identical_cards_make_fewer_orders():
    assert len(play(position({"role": "R3"}, top="M1 M1 M2"), "arrange").moves()) == 3
    assert len(play(position({"role": "R3"}, top="M1 M2", size=2), "arrange").moves()) == 2


def test_who_has_looked_knows_what_others_draw_until_it_is_played():
    state = play(position({"tools": "T12"}, top="M1 M2 M3"), "look", "end")
    assert ids(table(state, 0).players[1].hand) == ["M1"]
    assert table(state, 2).players[1].hand == ()
    assert all(hand(state.view(0).sample(seed), 1) == ["M1"] for seed in range(10))
    assert table(play(state, "research M1")).players[1].hand == ()


def test_an_arrangement_is_secret_and_wipes_what_others_knew():
    def after(order):
        return play(position({"role": "R3"}, {"sees": 3}, top="M1 M2 M3"), "arrange", order)

    assert after("order 1 2 3").view(1) == after("order 3 2 1").view(1)
    assert table(after("order 1 2 3"), 1).deck_top == ()


def test_an_exchange_is_blind_and_then_known_to_its_two_players_only():
    def offering(idea):
        return play(starting_with("E8", {"hand": "M1 A1"}, {"hand": "D3 D4"}), f"offer {idea}")

    assert offering("M1").view(1) == offering("A1").view(1)
    state = play(offering("M1"), "offer D4")
    assert ids(table(state, 0).players[1].hand) == ["M1"]
    assert ids(table(state, 1).players[0].hand) == ["D4"]
    assert state.view(2) == play(offering("A1"), "offer D3").view(2)


def test_open_hands():
    assert ids(table(position({}, {"hand": "M1 I2"}, hands="open")).players[1].hand) == ["M1", "I2"]


def test_insights_need_not_differ_if_the_option_says_so():
    state = position({"table": "I1u"}, {"table": "I1o I2o I2o I3o"}, distinct_insights=False)
    assert play(state, "publish I1 open").is_over


def test_a_cost_floor_leaves_nothing_free():
    a = {"role": "R8", "tools": "T1", "hand": "A1", "table": "M1u"}
    assert offered(position(a, points=0, cost_floor=1)) == {"end"}
    assert table(play(position(a, cost_floor=1), "research A1")).points == 1


def test_in_the_classroom_restricted_work_is_its_owners_alone():
    state = position({"table": "M1r"}, {}, {"tools": "T10"}, preset="classroom")
    assert [player.access for player in table(state).players] == [("M1",), (), ("M1",)]


def test_hard_takes_seven_insights():
    state = position({"table": "I6u I7u"}, {"table": "I1o I2o I3o I4o I5o"}, preset="hard")
    assert not play(state, "publish I6 open").is_over
    assert play(state, "publish I7 open").is_over


def test_a_shuffle_keeps_twin_games_alike():
    def order_after_taking(idea):
        cards = "M1 M2 M3 M4 A1 A2 A3 A4 D1 D2"
        state = play(position({"tools": "T11 T9"}, top=cards), "search", f"take {idea}")
        return [card for card in state.deck.to_list() if card > 1]

    assert order_after_taking("M1") == order_after_taking("M2")


def test_random_play_matches_the_published_measurements():
    for players, decisions in [(1, 168), (3, 150), (6, 114)]:
        game = load_game("open-science", players=players, roles="deal")
        mean = sum(game.deal(seed).playout(seed) for seed in range(500)) / 500
        assert mean == pytest.approx(decisions, abs=3)


def test_teaching_away_room_for_tools_makes_the_teacher_forget(tmp_path):
    text = load_game("open-science").default_deck.read_text(encoding="utf-8")
    roomy = text.replace('kind = "can_look", amount = 1', 'kind = "tool_limit", amount = 2')
    (tmp_path / "deck.toml").write_text(roomy, encoding="utf-8")
    a, b = {"role": "R2", "tools": "T1 T2 T3 T12"}, {"role": "R1"}
    state = play(position(a, b, deck=tmp_path / "deck.toml"), "teach Twitter to seat 1")
    assert state.to_move == 0
    assert table(state).step == "forget"
