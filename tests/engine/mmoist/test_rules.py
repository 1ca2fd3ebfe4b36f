"""The rules and options that no worked example reaches."""

import random

import pytest

from arena import load_game
from tests.engine.mmoist.positions import (
    FILLER,
    LoadedDice,
    end_turn,
    lab,
    names,
    next_turn,
    position,
)
from tests.engine.playing import offered, play

RICH = {"bp": 20, "ap": 40}


@pytest.mark.parametrize(
    ("preset", "size"), [("standard", 94), ("literal", 94), ("expansion", 174)]
)
def test_size_of_the_deck(preset, size):
    assert load_game("mmoist", preset).deal(0).view(0).table.deck_size == size - 11


@pytest.mark.parametrize(
    ("scale", "means"),
    [
        (4, [1.184, 1.363, 1.537, 1.872, 2.343, 2.636, 3.304, 3.889, 4.858, 5.616]),
        (1, [1.707, 2.343, 2.914, 3.889, 5.024, 5.616, 6.707, 7.500, 8.516, 9.167]),
    ],
)
def test_the_journals_odds_give_the_published_means(scale, means):
    for strength, mean in zip([1, 2, 3, 5, 8, 10, 15, 20, 30, 40], means, strict=True):
        odds = position({"ap": strength}, journal_scale=scale).view(0).table.odds
        assert sum(each.chance * each.impact for each in odds) == pytest.approx(mean, abs=6e-4)


def test_real_rolls_agree_with_the_odds():
    view = play(position({"bp": 1, "ap": 10}), "done").view(0)
    impacts = [play(view.sample(seed), "submit").lab_of(0).impact for seed in range(20_000)]
    assert sum(impacts) / len(impacts) == pytest.approx(2.636, abs=0.06)


def test_a_rethink_is_offered_only_before_any_play():
    state = position({"bp": 2, "hand": ["maths Undergrad", FILLER]})
    assert offered(state) == {"hire maths Undergrad", "done", "rethink"}
    assert offered(play(state.clone(), "rethink")) == {
        "discard maths Undergrad",
        f"discard {FILLER}",
    }
    assert offered(play(state, "hire maths Undergrad")) == {"done"}
    assert offered(position()) == {"done"}


def test_identical_cards_and_staff_are_one_choice():
    staff = ["maths Undergrad"] * 2 + ["maths Undergrad (ill)"]
    state = end_turn(position(b={"staff": staff}))
    assert [str(move) for move in state.moves()] == [
        "pay",
        "fire maths Undergrad",
        "fire maths Undergrad (ill)",
    ]


def test_firing_the_last_member_ends_the_payroll():
    state = play(end_turn(position(b={"staff": ["maths Undergrad"]})), "fire maths Undergrad")
    assert state.view(1).table.step == "main"


@pytest.mark.parametrize(
    ("attack", "targets"),
    [
        ("Real job offer", {"maths Postdoc", "maths Postdoc (ill)", "maths Research assistant"}),
        ("Illness", {"maths Postdoc", "maths Research assistant"}),
        ("Distract", {"maths Postdoc"}),
    ],
)
def test_legal_targets(attack, targets):
    staff = ["maths Postdoc", "maths Postdoc (ill)", "maths Technician", "maths Research assistant"]
    a = RICH | {"hand": [attack]}
    state = play(position(a, {"staff": staff}, preset="expansion"), f"play {attack}")
    assert offered(state) == {f"target {name}" for name in targets}
    alone = position(a, {"staff": ["maths Technician"]}, preset="expansion")
    assert f"play {attack}" not in offered(alone)


def test_a_job_offer_discards_its_target():
    state = position(RICH | {"hand": ["Real job offer"]}, {"staff": ["maths Postdoc"]})
    table = play(state, "play Real job offer", "target maths Postdoc").view(1).table
    assert table.me.staff == ()
    assert table.discards == ("Real job offer", "maths Postdoc")


def test_at_most_three_reactions():
    assert "set Deny hire" in offered(
        position(RICH | {"hand": ["Deny hire"], "reactions": ["Deny hire"] * 2})
    )
    assert "set Deny hire" not in offered(
        position(RICH | {"hand": ["Deny hire"], "reactions": ["Deny hire"] * 3})
    )


def test_bids_are_the_affordable_ones():
    assert "set Counterhire" not in offered(position({"bp": 2, "hand": ["Counterhire"]}))
    state = play(position({"bp": 10, "hand": ["Counterhire"]}), "set Counterhire")
    assert offered(state) == {"bid 3", "bid 4", "bid 7"}
    assert lab(play(state, "bid 7"), 0).bp == 3


def test_a_denied_hire_gives_nothing():
    state = position({"bp": 3, "hand": ["physics PhD student"]}, {"reactions": ["Deny hire"]})
    a = lab(play(state, "hire physics PhD student"), 0)
    assert a.staff == ()
    assert a.bp == 0
    assert a.ap == 0
    assert a.slots == 5
    assert sorted(state.view(0).table.discards) == ["Deny hire", "physics PhD student"]


def test_a_small_grant_is_money_at_once():
    a = {"ap": 3, "staff": ["maths Undergrad"], "hand": ["Small Grant", "biology Undergrad"]}
    state = play(position(a), "play Small Grant", "hire biology Undergrad")
    assert lab(state, 0).impact == 1
    assert lab(state, 0).bp == 0


def test_with_no_cards_anywhere_nothing_is_drawn():
    assert lab(end_turn(position(filler=0)), 1).hand == ()


def test_a_card_turned_up_is_not_reshuffled_under_the_same_hire():
    state = position({"bp": 2, "hand": ["maths Undergrad"]}, filler=1)
    play(state, "hire maths Undergrad")
    assert [event.kind for event in state.view(0).events] == ["hire", "turn up"]


def test_equal_impact_at_the_cap_is_a_draw():
    assert end_turn(end_turn(position(turn_cap=1))).scores() == (0.5, 0.5)


def test_slots_can_exceed_a_fixed_ceiling():
    a = {"slots": 12, "bp": 2, "hand": ["physics Undergrad"]}
    after = lab(next_turn(play(position(a, card_slots="exceed"), "hire physics Undergrad")), 0)
    assert after.slots == 13
    assert after.ceiling == 12


def test_wages_can_be_the_hire_cost():
    state = position(b={"staff": ["maths PhD student", "maths Undergrad"]}, wages="hire_cost")
    assert lab(play(state, "done", "pay"), 1).bp == 1


def test_field_powers_can_be_off():
    state = position({"bp": 2, "hand": ["physics Undergrad"]}, field_powers=False)
    assert lab(play(state, "hire physics Undergrad"), 0).slots == 5


def test_each_affliction_wears_off_by_itself():
    a = RICH | {"hand": ["Distract", "Illness"], "staff": ["chemistry Undergrad"] * 2}
    state = position(a, {"staff": ["maths Postdoc"]}, affliction_turns=2)
    play(state, "play Distract", "target maths Postdoc")
    work = [lab(play(end_turn(state), "pay"), 1).ap]
    play(end_turn(state), "pay", "play Illness", "target maths Postdoc (distracted)")
    work.append(lab(play(end_turn(state), "pay"), 1).ap)
    work += [lab(next_turn(state), 1).ap for _ in range(2)]
    assert work == [2, 0, 0, 4]


def test_an_assistant_buys_one_card_a_turn():
    a = RICH | {"hand": ["biology Research assistant"] * 2}
    state = position(a, preset="expansion")
    assert "buy a card" not in offered(state)
    play(state, "hire biology Research assistant", "buy a card", "hire biology Research assistant")
    assert lab(state, 0).bp == 13
    assert names(lab(state, 0).hand) == [FILLER]
    assert "buy a card" not in offered(state)
    assert "buy a card" in offered(next_turn(state))


@pytest.mark.parametrize(
    "a",
    [
        {"bp": 2, "staff": ["maths Research assistant"]},
        {"bp": 3, "staff": ["maths Research assistant (ill)"]},
        {"bp": 3, "staff": ["maths Research assistant"], "hand": [FILLER] * 10},
    ],
)
def test_when_an_assistant_cannot_buy(a):
    assert "buy a card" not in offered(position(a, preset="expansion"))


@pytest.mark.parametrize(("top", "kept"), [("Deny hire", ["Deny hire"]), ("maths Undergrad", [])])
def test_computer_science_keeps_only_actions_and_reactions(top, kept):
    a = {"bp": 2, "hand": ["computer science Undergrad"]}
    state = play(position(a, deck=[top], preset="expansion"), "hire computer science Undergrad")
    assert names(lab(state, 0).hand) == kept


@pytest.mark.parametrize(
    ("rolls", "impact", "still_set"), [([41], 0, 0), ([42, 2, 2, 2, 2, 2, 1], 0, 1)]
)
def test_crackpots_help_at_science_and_are_refused_by_arxiv(rolls, impact, still_set):
    a = {"bp": 1, "ap": 1, "staff": ["crackpot science Undergrad"] * 2}
    state = position(a, {"reactions": ["Deny publication"]}, preset="expansion")
    state.luck = LoadedDice(*rolls)
    play(state, "done", "submit")
    assert lab(state, 0).impact == impact
    assert len(lab(state, 1).reactions) == still_set


def test_a_perk_is_reset_not_stacked_and_is_copied_by_tag_along():
    a = RICH | {"slots": 12, "hand": ["Workshop"] * 2}
    state = position(a, {"slots": 12, "reactions": ["Tag along"]}, preset="expansion")
    play(state, "play Workshop", "play Workshop")
    assert [lab(end_turn(state), turn % 2).bp for turn in range(1, 7)] == [13] * 4 + [12] * 2


def test_a_denied_conference_gives_no_perk():
    a, b = RICH | {"hand": ["Conference"]}, {"reactions": ["Deny conference"]}
    after = lab(play(position(a, b, preset="expansion"), "play Conference"), 0)
    assert after.impact == 0
    assert after.perks == ()


def test_eleven_kinds_of_card_are_never_playable_in_literal():
    game, rng, playable = load_game("mmoist", "literal"), random.Random(0), set()
    for seed in range(150):
        state = game.deal(seed)
        while not state.is_over:
            moves = state.moves()
            playable |= {move.card for move in moves if move.kind in ("hire", "play", "set")}
            keen = [move for move in moves if move.kind in ("pay", "hire")]
            state.play(rng.choice(keen or moves))
    never = {card.rank or card.name for card in game.box.cards if card.name not in playable}
    assert never == {
        *("Postdoc", "Staff scientist", "Big Grant I", "Big Grant II", "Angry referee", "Cite me!"),
        *("Real job offer", "Fabricate results", "Lab explosion", "Illness", "Distract"),
    }


def test_random_play_matches_the_published_measurements():
    game, games = load_game("mmoist"), 400
    states = [game.deal(seed) for seed in range(games)]
    for seed, state in enumerate(states):
        state.playout(seed)
    turns = [game.result(state)["turns"] for state in states]
    assert sum(turns) / games == pytest.approx(39.1, abs=0.6)
    assert turns.count(40) / games == pytest.approx(0.87, abs=0.06)
