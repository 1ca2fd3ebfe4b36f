"""One suite for every built-in bot. How strong they are is measured in benchmarks/."""

import gc
import random

import pytest

from arena import load_bot, load_game, play_game
from bots.catalog import BUILT_IN
from bots.heuristic import policy_for
from tests.engine.mmoist.positions import position
from tests.engine.test_contract import PROBES, VARIANTS

SPECS = [
    "random",
    "novice",
    "casual",
    "heuristic",
    "champion:sims=1",
    "mcts:sims=8",
    "mcts:sims=8,playouts=random",
]


def choice(spec, view):
    bot = load_bot(spec)
    bot.rng = random.Random(1)
    return bot.act(view)


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_plays_whole_games_repeatably(spec, name, options):
    game = load_game(name, **options)
    table = [spec] + ["heuristic"] * (game.players - 1)
    record = play_game(game, table, seed=4)
    assert record.forfeit is None
    assert record.replay().scores() == record.scores
    assert record == play_game(game, table, seed=4)


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_a_policy_picks_legal_moves_and_reads_nothing_hidden(name, options):
    game, rng = load_game(name, **options), random.Random(0)
    policy = policy_for(game)
    for seed in range(10):
        state = game.deal(seed)
        while not state.is_over:
            move, disguised = policy.choose(state), state.clone()
            PROBES[name].disguise(disguised, state.to_move, rng)
            assert move in state.moves()
            assert policy.choose(disguised) == move
            assert policy.choose(state.view(state.to_move).sample(seed)) == move
            state.play(move if rng.random() < 0.8 else rng.choice(state.moves()))


@pytest.mark.parametrize(
    "spec", ["heuristic", "mcts", "mcts:playouts=random", "mcts:ms=20", "champion:ms=20", "ml"]
)
def test_takes_a_win_that_is_there(spec):
    hand = ["Conference", "maths Undergrad", "Deny hire", "Workshop"]
    b = {"impact": 29, "staff": ["maths Postdoc"], "hand": ["Workshop"]}
    state = position({"impact": 27, "bp": 2, "ap": 3, "hand": hand}, b)
    assert str(choice(spec, state.view(0))) == "play Conference"


@pytest.mark.parametrize("name", PROBES)
@pytest.mark.parametrize(
    "bot", sorted(BUILT_IN.keys() - {"llm"})
)  # its prompts have their own test
def test_no_choice_changes_when_only_hidden_cards_do(name, bot):
    spec = {"mcts": "mcts:sims=8", "champion": "champion:sims=8"}.get(bot, bot)
    state, rng = load_game(name).deal(3), random.Random(0)
    while not state.is_over:
        seat, disguised = state.to_move, state.clone()
        PROBES[name].disguise(disguised, seat, rng)
        move = choice(spec, state.view(seat))
        assert choice(spec, disguised.view(seat)) == move
        state.play(move if rng.random() < 0.8 else rng.choice(state.moves()))


def test_heuristic_lets_ill_staff_go_and_keeps_the_rest():
    state = position(b={"staff": ["maths Postdoc", "maths Postdoc (ill)"]})
    state.play("done")
    for expected in ("fire maths Postdoc (ill)", "pay"):
        assert str(choice("heuristic", state.view(1))) == expected
        state.play(expected)


def test_search_spends_exactly_its_simulations_and_grows_a_tree():
    view = load_game("mmoist").deal(1).view(0)
    search = load_bot("mcts:sims=777").search(view)
    assert search.simulations == 777
    assert search.nodes > len(view.moves)


@pytest.mark.parametrize("spec", ["mcts:sims=5000", "champion:sims=300"])
def test_no_collection_of_garbage_eats_into_a_search(spec):
    view, bot, seen = load_game().deal(1).view(0), load_bot(spec), []
    bot.act(view)
    gc.collect()
    gc.callbacks.append(lambda *_: seen.append(bot.note))
    bot.note = None
    try:
        bot.act(view)
    finally:
        gc.callbacks.pop()
    assert None not in seen
    assert gc.isenabled()
    assert bot.note[0] != "0"


def test_search_notes_its_figures():
    record = play_game(load_game("mmoist"), ["mcts:sims=9", "heuristic"], seed=2)
    assert record.notes
    assert all(note.startswith("9 simulations") for note in record.notes.values())
