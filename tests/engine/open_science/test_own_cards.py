"""Effects that the authors' cards lack, as a designer would write them."""

import pytest

from arena import evaluate, load_bot, load_game
from tests.engine.open_science.positions import hand, outputs, position, starting_with, table
from tests.engine.playing import offered

EVENTS = {
    "Brainstorm": '{ kind = "draw", amount = 2 }',
    "Journal Club": '{ kind = "draw", amount = 1, duration = "game" }',
    "Mandate": '{ kind = "no_restricted" }',
    "Charge": '{ kind = "open_cost", amount = 1, target = "data" }',
    "Surcharge": '{ kind = "publish_cost", amount = 1, target = "method" }',
}
DEAN = '[[role]]\nid = "R10"\nname = "Dean"\nobjective = { goal = "most", of = "restricted" }\n'


@pytest.fixture
def deck(tmp_path):
    text = load_game("open-science").default_deck.read_text("utf-8") + DEAN
    for number, (name, effect) in enumerate(EVENTS.items(), 1):
        text += f'[[event]]\nid = "X{number}"\nname = "{name}"\neffects = [{effect}]\n'
    (tmp_path / "own.toml").write_text(text, "utf-8")
    return tmp_path / "own.toml"


def publications(state):
    view = state.view(0)
    return {move.text: view.info(move).points for move in view.moves if move.kind == "publish"}


def test_text_is_made_from_the_effects(deck):
    game = load_game("open-science", deck=deck)
    assert [card.text for card in game.cards if card.id[0] == "X" or card.id == "R10"] == [
        "Draw 2 more cards.",
        "From now on, draw 1 more card at the start of each of your turns.",
        "From now on, you cannot publish Outputs Restricted.",
        "From now on, publishing Data Sets Open costs you 1 more.",
        "From now on, publishing Experimental Methods costs you 1 more.",
        "Objective: have the most Restricted Outputs.",
    ]
    assert "earns nothing" not in " ".join(game.rules_in_words())


def test_an_event_among_further_draws_is_finished_before_the_next(deck):
    state = starting_with("X1", {"table": "M1r M2r"}, then="E1 A1 A2", deck=deck)
    assert table(state).step == "flip"
    assert hand(state, 0) == []
    state = state.game.restore(state.snapshot())
    state.play("flip M1")
    assert hand(state, 0) == ["A1"]
    assert table(state).points == 2


def test_further_draws_come_each_turn_and_stop_where_the_deck_does(deck):
    assert hand(starting_with("A1", {"kept": "X2"}, then="A2 A3", deck=deck), 0) == ["A1", "A2"]
    state = starting_with("X1", then="A1", size=2, deck=deck)
    assert hand(state, 0) == ["A1"]
    assert not state.is_over


def test_a_charge_falls_on_open_alone_and_a_surcharge_on_both(deck):
    seat = {"table": "M1u D1u", "kept": "X4 X5"}
    state = position(seat, deck=deck)
    assert publications(state) == {
        "publish M1 open": 2,
        "publish M1 restricted": 2,
        "publish D1 open": 2,
        "publish D1 restricted": 1,
    }
    state.play("publish D1 open")
    assert table(state).active == 1
    assert outputs(state, 0) == {"M1u", "D1o"}
    assert publications(position(seat, points=1, deck=deck)) == {"publish D1 restricted": 1}


def test_a_proxy_pays_their_own_charge(deck):
    seats = {"role": "R6", "kept": "X4"}, {"table": "D1u M1u"}
    proxies = {each for each in offered(position(*seats, points=1, deck=deck)) if "proxy" in each}
    assert proxies == {"proxy M1 for seat 1"}


def test_restricted_can_be_forbidden_and_a_person_is_told_if_both_ways_are(deck):
    assert publications(position({"table": "M1u", "kept": "X3"}, deck=deck)) == {
        "publish M1 open": 1
    }
    view = position({"table": "M1u", "kept": "X3 E5"}, deck=deck).view(0)
    assert "neither Open nor Restricted" in view.game.guide.cards(view)[0].hindrance


@pytest.mark.parametrize(("theirs", "is_met"), [("M2o M3o", True), ("M2r M3r", False)])
def test_the_most_restricted(deck, theirs, is_met):
    state = position({"role": "R10", "table": "M1r"}, {"table": theirs}, deck=deck)
    assert table(state).me.meets_objective is is_met


@pytest.mark.parametrize(
    ("spec", "me", "partner", "token"),
    [
        ("heuristic", {}, "R2", "open"),
        ("heuristic", {"kept": "X4"}, "R2", "restricted"),
        ("heuristic", {"role": "R10"}, "R2", "restricted"),
        ("heuristic", {"kept": "X4"}, "R5", "open"),  # who is barred from Restricted work
        ("heuristic", {"role": "R10"}, "R5", "open"),
        ("heuristic:publish=always-open", {"kept": "X4"}, "R2", "open"),
    ],
)
def test_the_heuristic_restricts_only_for_a_reason_and_shuts_nobody_out(
    deck, spec, me, partner, token
):
    state = position({"table": "M1o D1u"} | me, {"role": partner}, deck=deck)
    assert load_bot(spec).act(state.view(0)).text == f"publish D1 {token}"


@pytest.mark.slow
def test_in_the_example_deck_choosing_beats_both_habits():
    rules = {"game": "open-science", "deck": "charges", "preset": "tight", "deals": 300, "seed": 1}
    bots = "heuristic", "heuristic:publish=always-open", "heuristic:publish=restricted"
    choosing, *habits = (evaluate(bot, bot, workers=1, **rules) for bot in bots)
    assert all(choosing.score - choosing.margin > each.score for each in habits)
