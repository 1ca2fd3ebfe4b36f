import asyncio
import json
import pickle
import sys
import time

import numpy as np
import pytest

from arena import ArenaError, Bot, load_bot, load_game, play_game
from bots.uniform import RandomBot
from tests.command import ROOT
from tournaments.referee.referee import Referee

GAME = load_game("mmoist")


class Doing(Bot):
    def __init__(self, act):
        self.do = act

    def act(self, view):
        return self.do(view)


def fail(error):
    raise error


def spin(view):
    until = time.thread_time() + 0.03
    while time.thread_time() < until:
        pass
    return view.moves[0]


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda view: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda view: sys.exit(1), "raised SystemExit"),
        (lambda view: fail(asyncio.CancelledError()), "raised CancelledError"),
        (lambda view: None, "illegal move: None is not a move"),
        (lambda view: view.game.parse_move("submit"), "illegal move: 'submit' is not legal now"),
        (lambda view: "x" * 10**6, "illegal move"),
        (spin, "ran out of time"),
    ],
)
def test_a_fault_forfeits_the_game_with_its_reason(act, reason):
    record = play_game(GAME, ["heuristic", Doing(act)], seed=1, move_time=0.02)
    assert record.scores == (1, 0)
    assert record.forfeit.seat == 1
    assert reason in record.forfeit.reason
    assert len(record.forfeit.reason) < 600
    assert record.replay().to_move == 1


def test_the_clock_charges_work_not_waiting():
    def nap(view):
        if view.table.me.turn == 1:
            time.sleep(0.15)
        assert view.time_left == 0.1
        return view.moves[0]

    assert play_game(GAME, [Doing(nap), "heuristic"], seed=1, move_time=0.1).forfeit is None


def test_built_in_bots_have_no_clock():
    assert play_game(GAME, ["mcts:sims=20", "random"], seed=1, move_time=1e-9).forfeit is None


def test_a_built_in_bots_fault_is_our_error(monkeypatch):
    monkeypatch.setattr(RandomBot, "picker", lambda self, game: lambda state: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play_game(GAME, ["random", "heuristic"], seed=1)


@pytest.mark.parametrize("hook", ["start", "finish"])
def test_a_fault_in_a_hook_forfeits_too(hook):
    bot = type("Faulty", (RandomBot,), {hook: lambda *arguments: 1 / 0})()
    record = play_game(GAME, [bot, "random"], seed=1)
    assert record.scores == (0, 1)
    assert record.forfeit.seat == 0


def test_hooks_are_called_once_and_in_order():
    calls = []

    class Polite(RandomBot):
        def start(self, game, seat):
            calls.append((game.name, seat))

        def finish(self, view):
            calls.append((view.table.step, view.moves))

    play_game(GAME, ["heuristic", Polite()], seed=1)
    assert calls == [("mmoist", 1), ("over", ())]


def test_a_record_is_valid_after_any_move():
    referee = Referee(GAME, [load_bot("heuristic"), load_bot("random")], seed=3)
    for _ in range(25):
        referee.step()
        record = pickle.loads(pickle.dumps(referee.record()))
        assert record.scores == ()
        assert record.replay().view(0) == referee.state.view(0)
    assert referee.run().scores == referee.state.scores()


@pytest.mark.parametrize(
    ("bots", "advice"),
    [
        (["random"], "seats 2, not 1"),
        (["random", dict], "not a bot"),
        ([RandomBot()] * 2, "two seats"),
        (["random", type("Elsewhere", (RandomBot,), {"games": ("chess",)})()], "not play mmoist"),
    ],
)
def test_a_wrong_table_is_refused(bots, advice):
    with pytest.raises(ValueError, match=advice):
        play_game(GAME, bots, seed=1)


def test_numpys_integers_are_seeds_too():
    for game in GAME, load_game("open-science"):
        ours, theirs = game.deal(3), game.deal(np.int64(3))
        assert ours.view(0).sample(4).view(0) == theirs.view(0).sample(np.uint32(4)).view(0)
        assert ours.playout(5) == theirs.playout(np.int64(5))
    assert play_game(GAME, ["random"] * 2, np.int64(1)) == play_game(GAME, ["random"] * 2, 1)


def test_a_bot_may_be_given_as_a_path():
    assert play_game(GAME, [ROOT / "examples/eager.py", "random"], 1).forfeit is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("mmoist", ["random", "random"]), "load_game"),
        ((GAME, "random"), "a list"),
        ((GAME, ["random", "random"], 1, -1), "above 0"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(ArenaError, match=cause):
        play_game(*arguments)


def test_a_view_in_json_has_its_own_player_in_both_games():
    for game in GAME, load_game("open-science"):
        view = game.deal(1).view(1)
        assert json.loads(view.to_json())["table"]["me"]["hand_size"] == view.table.me.hand_size


@pytest.mark.parametrize("spec", ["random", "casual", "heuristic", "ml"])
@pytest.mark.parametrize("name", ["mmoist", "open-science"])
def test_a_built_in_bot_that_is_shown_the_real_state_plays_as_it_would_from_a_view(name, spec):
    game = load_game(name)
    cls = type(load_bot(spec))
    viewing = type("Viewing", (cls,), {})  # a subclass is a user's bot, and gets only views
    for seed in range(5):
        theirs = play_game(game, [viewing() for _ in range(game.players)], seed=seed)
        assert play_game(game, [spec] * game.players, seed=seed).moves == theirs.moves
