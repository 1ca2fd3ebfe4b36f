"""How `mcts` and `champion` search a game with no chance and no secrets."""

import random
from functools import cache

import numpy as np
import pytest

from arena import Evaluator, load_bot, load_game, play_game
from bots.attachment import Attachment
from bots.champion import ChampionBot
from bots.loading.loader import Loader
from bots.mcts import MctsBot
from bots.ml.model import Model, rules_of, write_model
from bots.ml.network import Network
from tournaments.training.self_play import against

NOUGHTS = "openspiel:tic_tac_toe"


@cache
def position(*moves):
    state = load_game(NOUGHTS).deal(0)
    for move in moves:
        state.play(next(each for each in state.moves() if square(each) == move))
    return state


def square(move):
    return move.id % 9


@cache
def first_seats_score(moves):
    """By plain minimax. Each seat's moves are sorted, so that a position is met once."""
    state = position(*moves)
    if state.is_over:
        return state.score(0)
    scores = [first_seats_score(after(moves, square(move))) for move in state.moves()]
    return min(scores) if state.to_move else max(scores)


def after(moves, move):
    moves = [*moves, move]
    if not position(*moves).is_over:
        moves[::2], moves[1::2] = sorted(moves[::2]), sorted(moves[1::2])
    return tuple(moves)


def scores_against_every_line(bot, seat, moves=()):
    state = position(*moves)
    if state.is_over:
        return {state.score(seat)}
    tried = [bot.act(state.view(seat))] if state.to_move == seat else state.moves()
    lines = [(*moves, square(each)) for each in tried]
    return set().union(*(scores_against_every_line(bot, seat, each) for each in lines))


def seeded(bot, seed=1):
    bot.rng = random.Random(seed)
    return bot


@pytest.mark.parametrize("seat", [0, 1])
def test_mcts_loses_no_line_of_noughts_and_crosses(seat):
    assert scores_against_every_line(seeded(load_bot("mcts")), seat) == {0.5, 1}


def test_what_mcts_calls_proven_is_what_minimax_finds():
    for moves in (0, 1), (4, 0, 8), (0, 4, 8), (1, 7, 3, 5):
        state = position(*moves)
        weighed = seeded(MctsBot()).weigh(state.view(state.to_move), every=True)
        assert [each.is_proven for each in weighed] == [True] * len(state.moves())
        for each in weighed:
            score = first_seats_score(after(moves, square(each.move)))
            assert each.score == (1 - score if state.to_move else score)
        assert weighed[0].score == max(each.score for each in weighed)


def test_mcts_blocks_the_next_of_three_rivals(three_in_a_row_installed):
    state = load_game("three-in-a-row", players=3, size=5).deal(0)
    for move in "a1", "e5", "c4", "b1", "a5":
        state.play(f"mark {move}")
    assert seeded(MctsBot(sims=100)).act(state.view(2)).text == "mark c1"


def test_most_ms_cuts_simulations_short_and_whims_are_random():
    view = load_game("openspiel:connect_four").deal(0).view(0)
    bot = load_bot("mcts:sims=10000000,most_ms=1")
    bot.act(view)
    assert 0 < int(bot.note.split()[0]) < 10_000_000
    winning = position(0, 3, 1, 4).view(0)
    assert len({seeded(MctsBot(whims=1), seed).act(winning) for seed in range(20)}) > 1
    assert len({seeded(MctsBot(), seed).act(winning) for seed in range(20)}) == 1


def untrained(game, seed):
    rng = np.random.default_rng(seed)
    weights = rng.normal(0, 1e-4, (game.features.width, 1)).astype(np.float32)
    return Network((weights,), (np.float32([0.5]),), ((0, 0), (1, 1)))


@pytest.fixture
def model(tmp_path):
    game = load_game(NOUGHTS)
    write_model(Model(untrained(game, 1), {"rules": rules_of(game)}), tmp_path / "model.npz")
    return Attachment.read(str(tmp_path / "model.npz"))


def test_champion_proves_what_its_network_does_not_know(model):
    bot = ChampionBot(sims=3000, model=model)
    assert scores_against_every_line(bot, 1, (0, 4, 8)) == {0.5, 1}
    assert scores_against_every_line(bot, 0, (4, 1, 0, 8)) == {1}
    assert int(bot.note.split()[0]) < 3000


def test_trials_of_a_network_are_not_one_game_over_and_over():
    game = load_game("openspiel:connect_four")
    one, other = untrained(game, 1), untrained(game, 2)
    assert len({against(game, one, other, seed, 3) for seed in range(0, 30, 3)}) > 1


def test_champion_asks_an_evaluator_of_its_own(model):
    class Corner(Evaluator):
        def value(self, state, seat):
            return 1000.0 * (state.spiel.history()[0] == 8)

    class Mine(ChampionBot):
        def evaluator(self, view):
            return Corner()

    bot = Mine(model=model, candidates=9, hopeless=9)
    assert bot.act(position().view(0)).id == 8


def test_an_mcts_that_was_stored_before_it_could_prove_plays_as_it_did(three_in_a_row_installed):
    game = load_game("three-in-a-row", size=3)
    new = Loader().resolve("mcts", game)
    old = Loader().resolve("mcts", load_game())
    assert (old.version, new.version) == ("1", "2")
    assert old.identity != new.identity
    record = play_game(game, [old.build(), old.build()], seed=1)
    assert [move.id for move in record.moves] == [8, 4, 1, 3, 5, 2, 6, 7, 0]
