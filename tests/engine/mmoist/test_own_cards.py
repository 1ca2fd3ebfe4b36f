"""Effects that no shipped card has, as a designer would write them."""

import pickle
from itertools import product

import pytest

from arena import DeckError, load_bot, load_game
from engine.mmoist import dice
from tests.engine.mmoist.positions import lab, names, position
from tests.engine.playing import offered

CARDS = """
[[action]]
name = "Reading week"
kind = "grant"
bp = 0
ap = 0
effects = { draw = 2 }

[[action]]
name = "Coffee"
kind = "conference"
bp = 1
ap = 0
effects = { gain_ap = 4 }

[[action]]
name = "Holiday"
kind = "grant"
bp = 1
ap = 0
effects = { staff = "cure" }

[[action]]
name = "Scoop"
kind = "attack"
bp = 1
ap = 0
effects = { lose_if = 2, gain_if = 3, staff = "ill" }

[[reaction]]
name = "Lawyer"
bp = 2
ap = 0
when = "attack"
effect = "deny"
"""
POSTDOC = "maths Postdoc"


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(load_game().default_deck.read_text("utf-8") + CARDS, "utf-8")
    return path


@pytest.fixture
def set_up(deck):
    """As `position`, whose `deck` is the order of the cards."""
    return lambda *labs, top=(), **rest: position(*labs, deck=top, cards=deck, **rest)


def test_text_and_data_are_made_from_the_effects(deck):
    cards = load_game(deck=deck).cards
    new = {card.name: card for card in cards if card not in load_game().cards}
    assert {name: card.text for name, card in new.items()} == {
        "Reading week": "Draw 2 cards.",
        "Coffee": "Gain 4 AP.",
        "Holiday": "All your ill and distracted staff recover.",
        "Scoop": "Gain 3 IF. The opponent loses 2 IF. One of the opponent's staff falls ill.",
        "Lawyer": "When the opponent plays an attack, it has no effect.",
    }
    amounts = new["Reading week"].amount("draw"), new["Holiday"].amount("cure")
    assert amounts == (2, 1)
    assert new["Lawyer"].when == "attack"
    assert "at most 10 cards in a turn" in " ".join(load_game(deck=deck).rules_in_words())


def test_drawing_is_secret_and_gaining_ap_strengthens_the_paper(set_up):
    state = set_up({"hand": ["Reading week", "Coffee"], "bp": 2}, top=["Illness", "Workshop"])
    state.play("play Reading week")
    state.play("play Coffee")
    assert names(lab(state, 0).hand) == ["Workshop", "Illness"]
    assert lab(state, 0).ap == 4
    seen = [event.text for event in state.view(1).events]
    assert seen.count("draws a card") >= 2
    assert seen[-1] == "gains 4 AP, and has 4"


def test_a_free_card_that_draws_itself_cannot_be_played_for_ever(set_up):
    state, plays = set_up({"hand": ["Reading week"]}, filler=0), 0
    while "play Reading week" in offered(state) and plays < 50:
        state.play("play Reading week")
        state, plays = pickle.loads(pickle.dumps(state)), plays + 1
    assert plays == 6


def test_a_copied_card_gives_the_rival_no_ap_out_of_turn(set_up):
    state = set_up({"hand": ["Coffee"], "bp": 1}, {"reactions": ["Tag along"]})
    state.play("play Coffee")
    assert lab(state, 0).ap == 4
    assert lab(state, 1).ap == 0


def test_a_cure_makes_staff_well(set_up):
    state = set_up({"hand": ["Holiday"], "bp": 1, "staff": [f"{POSTDOC} (ill)", POSTDOC]})
    state.play("play Holiday")
    assert [each.ap for each in lab(state, 0).staff] == [4, 4]
    assert [event.kind for event in state.events()].count("recover") == 1


@pytest.mark.parametrize(
    ("reactions", "after"), [([], (3, 3, "target")), (["Lawyer"], (0, 5, "main"))]
)
def test_an_attack_gains_and_harms_unless_it_is_denied(set_up, reactions, after):
    rival = {"impact": 5, "staff": [POSTDOC], "reactions": reactions}
    state = set_up({"hand": ["Scoop"], "bp": 1}, rival)
    state.play("play Scoop")
    assert (lab(state, 0).impact, lab(state, 1).impact, state.view(0).table.step) == after


def test_an_attack_that_wins_asks_for_no_target(set_up):
    state = set_up({"hand": ["Scoop"], "bp": 1, "impact": 28}, {"staff": [POSTDOC]})
    state.play("play Scoop")
    assert state.scores() == (1, 0)


@pytest.mark.parametrize(
    ("card", "staff", "move"),
    [
        ("Reading week", [], "play Reading week"),
        ("Coffee", [], "play Coffee"),
        ("Holiday", [f"{POSTDOC} (ill)"], "play Holiday"),
        ("Holiday", [POSTDOC], "done"),
        ("Scoop", [], "play Scoop"),
        ("Lawyer", [], "set Lawyer"),
    ],
)
def test_the_heuristic_plays_each_when_it_helps(set_up, card, staff, move):
    state = set_up({"hand": [card], "bp": 5, "staff": staff}, {"staff": [POSTDOC]})
    assert load_bot("heuristic").act(state.view(0)).text == move


def test_only_an_attack_can_harm(deck):
    deck.write_text(deck.read_text("utf-8").replace("gain_ap = 4", "lose_if = 1"), "utf-8")
    with pytest.raises(DeckError, match="'Coffee': a conference cannot harm"):
        load_game(deck=deck)


@pytest.mark.parametrize("preset", ["standard", "literal", "expansion"])
def test_three_dice_give_each_journal_its_chance(preset):
    box = load_game(preset=preset).box
    rolls = ["".join(each) for each in product("123456", repeat=3)]
    assert set(range(1, 31)) <= set(dice.strengths(box))
    for strength in dice.strengths(box):
        row = dice.highest_rolls(box, strength)
        ends = [next(n for n, most in enumerate(row) if most >= roll) for roll in rolls]
        shares = [ends.count(place) / 216 for place in range(len(row))]
        assert shares == pytest.approx(box.odds(strength, 0), abs=1.001 / 216)
