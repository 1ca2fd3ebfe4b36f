"""Features, models, training, and the bots that use them."""

import gc
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena import ArenaError, load_bot, load_game, play_game
from arena.environments import env
from bots.attachment import Attachment
from bots.catalog import default_line_up
from bots.heuristic import policy_for
from bots.loading.loader import Loader
from bots.ml import network_for
from bots.ml.learner import Learner
from bots.ml.model import read_model
from bots.ml.shared import narrowed, widened
from engine.catalog import game_classes
from engine.features import NO_MOVE, Rows
from tests.command import ROOT, wait_until
from tests.engine.test_contract import PROBES, VARIANTS
from tournaments.training.self_play import against_yardstick

SHIPPED = {path.stem: path for game in game_classes() for path in game.parts.models()}
MODEL = SHIPPED["mmoist"]


def rows_of(state, seat):
    features, rows = state.game.features, Rows()
    moves = [NO_MOVE, *(move.id for move in state.view(seat).moves)]
    rows.reserve(features.width * len(moves))
    for move in moves:
        features.write(state, seat, move, rows)
    assert rows.at == features.width * len(moves)
    return bytes(rows.data[: rows.at])


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_features_have_one_width_change_nothing_and_read_nothing_hidden(name, options):
    game, rng, bot = load_game(name, **options), random.Random(0), load_bot("casual")
    bot.rng = rng
    for seed in range(6):
        state = game.deal(seed)
        while not state.is_over:
            before = state.snapshot()
            for seat in {state.to_move, rng.randrange(game.players)}:
                disguised = state.clone()
                PROBES[name].disguise(disguised, seat, rng)
                assert rows_of(disguised, seat) == rows_of(state, seat)
            assert state.snapshot() == before
            state.play(
                rng.choice(state.moves()) if seed % 2 else bot.act(state.view(state.to_move))
            )


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_training_is_repeatable_and_its_model_travels_with_a_tournament(arena, game):
    terms = "--game", game, "--set", "turn_cap=6" if game == "mmoist" else "players=1"
    for name in ("a.npz", "b.npz"):
        done = arena.json(
            "train", *terms, "--games", 100, "--seed", 1, "--workers", 1, "--out", name
        )
    first, second = (read_model(Attachment.read(arena.folder / n)) for n in ("a.npz", "b.npz"))
    assert all(map(np.array_equal, first.network.weights, second.network.weights))
    assert done["games"] == 100
    assert "--seed=1" in first.about["commands"][0]
    assert "same bot twice" in arena.refuses(
        "tournament", "run", "ml:model=a.npz", "ml:model=./a.npz", *terms
    )
    arena.run("ml:model=a.npz", "champion:model=a.npz,sims=4", *terms, "--deals", 1, "--name", "t")
    (arena.folder / "a.npz").unlink()
    assert arena.json("tournament", "extend", "t", "--deals", 1)["games"] == 4
    assert "b.npz was trained with" in arena.refuses("match", "ml:model=b.npz", "--game", game)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a group")
def test_training_learns_survives_ctrl_c_and_keeps_only_a_better_model(arena):
    command = "train", "--set", "turn_cap=8", "--seed", 1, "--workers", 1, "--out", "m.npz"
    process = arena.start(*command)
    wait_until((arena.folder / "m.npz").exists, seconds=120)
    os.killpg(process.pid, signal.SIGINT)
    assert "best model so far" in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    rounds = arena.json(*command, "--games", 1500)["rounds"]
    assert rounds[0]["games"] == 2000
    assert rounds[-1]["kept"] == (rounds[-1]["lead"] > 0)
    result = arena.run(
        "ml:model=m.npz", "random", "--set", "turn_cap=8", "--deals", 50, "--seed", 1
    )
    assert result["standings"][0]["bot"] == "ml:model=m.npz"
    assert result["standings"][0]["mean_score"] > 0.7

    # A few games at a high learning rate only spoil a finished model.
    shutil.copy(MODEL, arena.folder / "good.npz")
    last = arena.json("train", "--games", 100, "--workers", 1, "--seed", 1, "--out", "good.npz")[
        "rounds"
    ][-1]
    kept, shipped = (read_model(Attachment.read(p)) for p in (arena.folder / "good.npz", MODEL))
    assert np.array_equal(kept.network.weights[0], shipped.network.weights[0]) != last["kept"]


def test_ctrl_c_in_the_middle_of_a_fit_is_not_swallowed(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    learner = Learner(4, 1, None)
    monkeypatch.setattr("sklearn.neural_network.MLPRegressor._backprop", interrupted)
    with pytest.raises(KeyboardInterrupt):
        learner.learn(np.zeros((9, 4), np.uint8), np.zeros(9, np.float32), 0)


def altered(**changes):
    file = io.BytesIO()
    np.savez(file, **dict(np.load(MODEL)) | changes)
    return file.getvalue()


def with_chances(chances):
    about = json.loads(np.load(MODEL)["about"].tobytes()) | {"chances": chances}
    return np.frombuffer(json.dumps(about).encode(), np.uint8)


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("about.npy", bytes(21 << 20))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "damaged"),
        (lambda: MODEL.read_bytes()[:5000], "damaged"),
        (lambda: MODEL.read_bytes()[:9000] + bytes(9) + MODEL.read_bytes()[9009:], "damaged"),
        (lambda: altered(weights_1=np.array([print], object)), "damaged"),
        (lambda: altered(weights_1=np.zeros((3, 3), np.float32)), "damaged"),
        (lambda: altered(biases_2=np.full(1, np.nan, np.float32)), "damaged"),
        (lambda: altered(about=np.frombuffer(b'{"format": 2}', np.uint8)), "newer version"),
        (lambda: altered(weights_1=np.load(MODEL)["weights_1"] * 1e37), "damaged"),
        (lambda: altered(about=with_chances([[10**400, 1]])), "damaged"),
        (lambda: altered(about=with_chances([[0, 1e300]])), "damaged"),
        (bomb, "past the limit"),
        (SHIPPED["open-science-hard"].read_bytes, "trained with game open-science"),
    ],
)
def test_a_bad_model_is_refused_by_name(tmp_path, make, cause):
    (tmp_path / "odd.npz").write_bytes(make())
    with pytest.raises(ArenaError, match=f"odd.npz.*{cause}"):
        play_game(load_game(), [f"ml:model={tmp_path / 'odd.npz'}", "random"])


def test_where_no_model_fits_ml_says_how_to_train_one_and_stays_out(arena):
    assert "arena train" in arena.refuses("match", "ml", "--preset", "literal")
    assert default_line_up(load_game(preset="literal")) == ["random", "heuristic", "mcts"]
    assert default_line_up(load_game())[3:] == ["ml", "champion"]
    assert sum(path.stat().st_size for path in SHIPPED.values()) < 2_000_000


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_model_serves_every_preset_of_open_science(players):
    for preset in load_game("open-science").presets:
        game = load_game("open-science", preset, players=players)
        assert default_line_up(game)[3:] == ["ml", "champion"]
    game = load_game("open-science", "tight", players=players)
    assert against_yardstick(game, network_for(game, None), 0, 20) > 0.7


def test_a_shared_network_is_narrowed_without_changing_its_values():
    shared = read_model(Attachment.read(SHIPPED["open-science-shared"])).network
    settings = set()
    for options in {"players": 2}, {"players": 6}, {"target": 7}, {"early_end": 9}, {}:
        game = load_game("open-science", roles="deal", **options)
        rows = np.frombuffer(rows_of(game.deal(1), 0), np.uint8).reshape(-1, game.features.width)
        own, wide = narrowed(shared, game.features), widened(rows, game.features)
        assert own(rows) == pytest.approx(shared(wide), abs=1e-4)
        settings.add(game.features.shared_layout()[1])
    assert len(settings) == 5


def test_a_champion_that_was_entered_before_its_rules_had_a_model_plays_on_without_one():
    game = load_game("open-science", "tense", players=2)
    new, old = Loader().resolve("champion:sims=2", game), Loader().resolve("champion:sims=2")
    old = replace(old, version="1")
    assert Loader().resolve("champion:sims=2", load_game()).identity != new.identity
    bots = [old.build(), load_bot("mcts:sims=20"), new.build()]
    first, searcher, latest = (play_game(game, [bot, "heuristic"], seed=1).moves for bot in bots)
    assert first == searcher != latest


def test_playing_does_not_import_scikit_learn():
    script = "from arena import *; import sys; play_game(load_game(), ['ml', 'champion:sims=4'])"
    loaded = subprocess.check_output([sys.executable, "-c", f"{script}; print(*sys.modules)"])
    assert {b"numpy", b"sklearn", b"sqlalchemy"} & set(loaded.split()) == {b"numpy"}


def test_the_champion_keeps_to_its_simulations_and_frees_their_memory():
    state, bot = load_game().deal(1), load_bot("champion:sims=1000")
    while not (bot.note or "0").strip("0")[:1].isdigit():
        view = state.view(state.to_move)
        state.play(bot.act(view))
    assert 990 < int(bot.note.split()[0]) <= 1000
    tracemalloc.start()
    bot.act(view)
    gc.collect()
    left = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert left < 50_000


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
@pytest.mark.filterwarnings("ignore::UserWarning")  # advice against dictionaries as observations
def test_pettingzoos_own_tests(name):
    api_test(env(name), num_cycles=500)
    seed_test(lambda: env(name), num_cycles=100)
    game = env(name, render_mode="ansi")
    game.reset(seed=1)
    assert "player_0" in game.render()
    with pytest.raises(ArenaError, match="not a move"):
        game.step(-1)


@pytest.mark.slow
def test_a_policy_from_pettingzoo_enters_a_tournament(arena):
    folder = shutil.copytree(ROOT / "examples/pettingzoo", arena.folder / "learned")
    subprocess.run([sys.executable, folder / "learn.py"], check=True)
    best = arena.run(folder, "random", "--deals", 20, "--seed", 1)["standings"][0]
    assert best["bot"] == "learned"
    assert best["forfeits"] == 0


def test_three_of_ml_outscore_heuristic_and_those_stored_earlier_keep_their_model():
    game = load_game("open-science", roles="deal")
    (retired,) = game.parts.retired_models()
    plain = [game.deal(seed) for seed in range(150)]
    for state in plain:
        policy_for(game).playout(state)
    learned = against_yardstick(game, network_for(game, None), 0, len(plain))
    assert learned > np.mean([state.scores() for state in plain])
    for name, options in ("ml", ""), ("champion", "sims=4,"):
        new = Loader().resolve(f"{name}:{options}".rstrip(":,"), game)
        given = Loader().resolve(f"{name}:{options}model={retired}", game)
        assert given.version == "1" != new.version
        bots = replace(new, version="1"), given, new
        teams = [[bot.build() for _ in range(3)] for bot in bots]
        old, same, better = (play_game(game, team, seed=1).moves for team in teams)
        assert old == same != better
