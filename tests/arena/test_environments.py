"""Gymnasium's environments, and stored games as arrays."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import render_test

from arena import Bot, IllegalMove, UsageError, load_game
from arena.environments import batched_env, gym_env, observe
from arena.environments import env as turn_env

every_game = pytest.mark.parametrize("name", ["mmoist", "open-science"])


def random_actions(masks, rng):
    return (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=-1)


@every_game
@pytest.mark.filterwarnings("error")
def test_gymnasiums_own_checker(name):
    check_env(gym_env(name, against="casual"))


def test_a_game_against_a_bot_of_ones_own_ends_in_the_seats_score():
    ends = []

    class Passive(Bot):
        def act(self, view):
            return view.moves[-1]

        def finish(self, view):
            ends.append(view.table.opponent.impact)

    env = gymnasium.make("arena.environments:AcademiaArena-v0", against=Passive, seat=1)
    (_, info), rng, rewards, is_over = env.reset(seed=1), np.random.default_rng(1), [], False
    while not is_over:
        assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])
        _, reward, is_over, _, info = env.step(random_actions(info["action_mask"], rng))
        rewards.append(reward)
    assert sum(rewards) == 1
    assert rewards[-1] == 1
    assert ends == [info["impact"][1]]
    with pytest.raises(UsageError, match="reset"):
        env.step(0)
    _, reward, is_over, _, info = env.step(env.reset()[1]["action_mask"].argmin())
    assert reward == 0
    assert is_over
    assert info["is_illegal"]


@every_game
@pytest.mark.parametrize("against", ["heuristic", "random", "self"])
def test_a_batch_shows_what_a_view_does_and_deals_again(name, against):
    env, rng, finished = batched_env(name, 3, against), np.random.default_rng(1), 0
    seen, info = env.reset(seed=1)
    first = seen.copy(), seen
    while finished < 5:
        seen, rewards, ends, _, info = env.step(random_actions(info["action_mask"], rng))
        assert seen in env.observation_space
        for n, state in enumerate(env._games.states):
            wanted = observe(state.view(int(info["seat"][n])))
            assert np.array_equal(seen[n], wanted["observation"])
            assert ends[n] or np.array_equal(info["action_mask"][n], wanted["action_mask"])
            score = state.scores()[info["seat"][n]] if state.is_over else 0
            assert ends[n] == state.is_over
            assert rewards[n] == score
        finished += ends.sum()
    assert np.array_equal(*first)
    assert np.array_equal(env.reset(seed=1)[0], first[0])


def test_a_batch_refuses_what_it_cannot_do():
    env = batched_env(size=2)
    masks = env.reset(seed=1)[1]["action_mask"]
    for actions in [masks[0].argmax(), masks[1].argmin()], [-1, -1], [10**6, 0]:
        with pytest.raises(IllegalMove, match="outside the mask"):
            env.step(actions)
    env.step(masks.argmax(axis=1))
    for call in lambda: env.step([0.5]), lambda: batched_env(against="ml"), lambda: gym_env(seat=2):
        with pytest.raises(UsageError):
            call()


@every_game
def test_stored_games_become_arrays(arena, name):
    arena.run("heuristic", "random", "--game", name, "--deals", 1, "--seed", 1, "--name", "t")
    arena("export", "t", "--out", "all.npz")
    arena("export", "t", "--out", "own.npz", "--bot", "random")
    every, own = (dict(np.load(arena.folder / file)) for file in ("all.npz", "own.npz"))
    games = arena.export("t")
    assert list(every["moves"][every["action"]]) == [m for each in games for m in each["moves"]]
    assert np.array_equal(own["action"], every["action"][every["bot"] == 1])
    state = load_game(name, **games[0]["options"]).deal(games[0]["deal"])
    for row, move in enumerate(games[0]["moves"]):
        for key, wanted in observe(state.view(state.to_move)).items():
            assert np.array_equal(every[key][row], wanted)
        assert every["result"][row] == pytest.approx(games[0]["scores"][state.to_move])
        state.play(move)
    assert "need --out" in arena.refuses("export", "t", "--format", "npz")


def test_a_move_serves_as_an_action_and_nothing_is_legal_before_a_deal():
    game = gym_env()
    assert not game.action_masks().any()
    legal = np.flatnonzero(game.reset(seed=1)[1]["action_mask"])
    assert "is_illegal" not in game.step(game.game.all_moves[legal[0]])[-1]
    with pytest.raises(UsageError, match="every seat"):
        batched_env(against="self", seat=1)


@pytest.mark.slow
def test_a_bot_may_observe_in_a_contest_that_bars_the_built_in_bots(arena):
    bot = arena.write(
        "seer.py",
        "import arena\nfrom arena.environments import observe\n"
        "class Seer(arena.Bot):\n    def act(self, view):\n"
        "        return view.game.all_moves[observe(view)['action_mask'].argmax()]\n",
    )
    match = "match", bot, "random", "--set", "turn_cap=1", "--no-builtins"
    assert "forfeit" not in arena(*match).stdout


@pytest.mark.parametrize(
    ("name", "against", "copier"),
    [
        ("mmoist", "random", copy.deepcopy),
        ("mmoist", "heuristic", lambda env: pickle.loads(pickle.dumps(env))),
        ("open-science", "self", copy.deepcopy),
    ],
)
def test_a_copy_of_a_batch_goes_on_alike_and_apart(name, against, copier):
    games = batched_env(name, size=3, against=against)
    rng = np.random.default_rng(1)
    _, info = copier(games).reset(seed=1)
    games.reset(seed=1)
    ends = 0
    while ends < 4:
        actions = random_actions(info["action_mask"], rng)
        twin = copier(games)
        *results, info = games.step(actions)
        assert all(map(np.array_equal, results, twin.step(actions)))
        ends += results[2].sum()


def test_a_reset_mask_deals_only_those_games_again():
    games = batched_env(size=4)
    _, info = games.reset(seed=1)
    for _ in range(10):
        before, *_, info = games.step(info["action_mask"].argmax(axis=1))
    mask = np.array([True, False, False, True])
    after, _ = games.reset(options={"reset_mask": mask})
    assert ((before != after).any(axis=1) == mask).all()
    with pytest.raises(UsageError, match="4 booleans"):
        games.reset(options={"reset_mask": [0, 3]})


def test_pettingzoos_own_test_of_rendering(capsys):
    render_test(lambda render_mode=None: turn_env("mmoist", render_mode=render_mode))
    assert "player_0" in capsys.readouterr().out
