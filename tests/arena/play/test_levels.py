"""The two ladders that people climb: MMOIST's levels, and Open Science's difficulties."""

import random
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from types import SimpleNamespace

import pytest

from arena import load_bot, load_game, play_game
from bots.heuristic import policy_for
from bots.loading.loader import Loader
from engine.catalog import BUILT_IN, game_class
from engine.errors import UsageError
from tests.arena.play.seats import play_until, seated
from tests.engine.mmoist.positions import position
from tests.engine.test_contract import PROBES
from tournaments.ratings.levels import FORMER_LEVELS, LEVELS, TITLES, load_level_ratings
from tournaments.schedule.terms import terms_for

RATINGS = load_level_ratings("mmoist")


def test_the_shipped_ladder_is_of_todays_bots_and_rules():
    specs = *LEVELS.values(), *FORMER_LEVELS
    assert RATINGS.bots == {spec: Loader().resolve(spec, load_game()).identity for spec in specs}
    assert RATINGS.terms == terms_for(load_game()).key


def test_five_levels_are_about_evenly_spaced():
    assert list(LEVELS) == list(TITLES) == ["beginner", "easy", "normal", "hard", "expert"]
    assert RATINGS.elo_of("normal") == 1500
    gaps = [RATINGS.elo_of(high) - RATINGS.elo_of(low) for low, high in pairwise(LEVELS)]
    assert 65 < min(gaps) <= max(gaps) < 125


def test_a_game_against_a_former_level_is_rated_on_the_same_scale(api):
    table = seated(api, load_game(), ["casual"])
    play_until(table, lambda: table.is_over)
    assert table.ratings()[1].elo == pytest.approx(1333, abs=28)  # as release 0.2.0 had it


@pytest.mark.parametrize("level", ["normal", "expert"])
def test_a_level_has_its_title_at_the_table_and_its_bots_name_on_the_leaderboard(api, level):
    table = seated(api, load_game(), [level], name="Tutor", first=LEVELS[level])
    assert table.names == [TITLES[level], "Tutor"]
    play_until(table, lambda: table.is_over)
    assert [row.bot for row in table.ratings()] == [LEVELS[level], "Tutor"]


def test_an_entry_from_before_the_novice_keeps_its_name():
    entry = replace(Loader().resolve("random"), entry="novice@1")
    loader = Loader(entries=SimpleNamespace(submitted={"novice": entry}.get))
    assert loader.resolve("novice").entry == "novice@1"
    assert Loader().resolve("novice").source == "novice"


def moves_by_lessons(state):
    return [load_bot(f"novice:lessons={n}").act(state.view(0)).text for n in range(3)]


def test_a_novice_spends_the_last_bp_until_its_first_lesson():
    lab = {"staff": ["maths Postdoc"] * 3, "hand": ["Deny conference"], "bp": 3, "ap": 12}
    assert moves_by_lessons(position(lab)) == ["set Deny conference", "done", "done"]


def test_a_novice_takes_the_dearest_card_until_its_second_lesson():
    lab = {"hand": ["Deny grant", "maths PhD student"], "bp": 6, "slots": 6}
    dearest, _, best = moves_by_lessons(position(lab))
    assert (dearest, best) == ("set Deny grant", "hire maths PhD student")


def test_a_novice_sees_a_win_but_no_attack():
    lab = {"hand": ["Conference", "maths Postdoc"], "bp": 7, "slots": 7, "ap": 3, "impact": 28}
    assert moves_by_lessons(position(lab)) == ["play Conference"] * 3
    state = position({"hand": ["Fabricate results"], "bp": 2, "ap": 10}, {"impact": 20})
    assert load_bot("heuristic").act(state.view(0)).text == "play Fabricate results"
    assert moves_by_lessons(state) == ["done"] * 3


@pytest.mark.parametrize("preset", game_class("mmoist").presets)
@pytest.mark.parametrize("level", ["beginner", "easy"])
def test_a_novice_rolls_no_dice_and_reads_nothing_hidden(preset, level):
    game = load_game("mmoist", preset)
    rng = random.Random(0)
    one, other = (load_bot(LEVELS[level]).picker(game) for _ in range(2))
    for seed in range(3):
        state = game.deal(seed)
        while not state.is_over:
            disguised = state.clone()
            PROBES["mmoist"].disguise(disguised, state.to_move, rng)
            assert one(state) == other(disguised)
            state.play(game.all_moves[one(state)])


def test_a_novice_refuses_more_lessons_than_there_are():
    with pytest.raises(UsageError, match="lessons must be from 0 to 2"):
        load_bot("novice:lessons=3")


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_preset_is_described_and_the_difficulties_are_offered_first(name):
    game = game_class(name)
    assert game.preset_notes.keys() == game.presets.keys()
    assert list(game.preset_notes)[: len(game.difficulties)] == list(game.difficulties)


def win_rate(preset, players):
    game = load_game("open-science", preset, players=players)
    states = [game.deal(seed) for seed in range(300)]
    for state in states:
        policy_for(game).playout(state)
    return fmean(game.win(state, 0) for state in states)


def test_each_difficulty_is_won_less_often_and_the_first_can_be_lost():
    rates = [win_rate(preset, 3) for preset in game_class("open-science").difficulties]
    assert len(rates) == 5
    assert 0.8 < rates[0] < 0.95
    assert all(easier > harder + 0.03 for easier, harder in pairwise(rates))


@pytest.mark.parametrize("preset", ["steady", "heroic"])
def test_bots_and_hints_serve_both_ends_of_the_ladder(api, preset):
    game = load_game("open-science", preset, players=4)
    assert play_game(game, ["novice", "mcts:sims=2", "ml", "champion:sims=1"], seed=1).scores
    table = seated(api, game, ["heuristic"] * 3)
    play_until(table, lambda: table.view(0).table.turn)
    chance = table.hint(0)[0].chance
    assert chance > 0.5 if preset == "steady" else chance < 0.5
