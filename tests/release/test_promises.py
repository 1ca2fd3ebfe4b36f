"""What a release's docs showed, and what was stored with it, still works."""

import json
import shutil
from pathlib import Path

import pytest

from arena import load_game
from tests.release import surface
from tournaments.store import Store

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
PINS = {folder: json.loads((folder / "surface.json").read_text("utf-8")) for folder in RELEASES}
CORRECTED = {"tournament show test": ("margin", "los")}  # 0.1.0 was too sure of three pairs
UPGRADE_STEPS = {"export contest --bot ada": ["--real-names"]}  # as CHANGELOG.md gives them


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, arena):
    """Copies its files into the test's folder, and returns what it pinned."""
    shutil.copytree(request.param, arena.folder, dirs_exist_ok=True)
    return PINS[request.param]


def as_before(now, before):
    """The present value, without the keys that were added since."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: as_before(now[key], before[key]) for key in before if key in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return [as_before(*pair) for pair in zip(now, before, strict=True)]
    return before if isinstance(before, float) and now == pytest.approx(before, abs=1e-4) else now


def test_there_is_a_release_to_keep_faith_with():
    assert RELEASES[0].name == "0.1.0"


def pinned(part):
    return {each for pins in PINS.values() for each in pins[part]}


def test_commands_and_flags_remain():
    assert pinned("flags") - set(surface.flags()) == set()


def test_the_games_options_presets_moves_and_views_remain():
    assert pinned("games") - set(surface.game_words()) == set()


def test_the_routes_of_the_api_remain_with_their_keys():
    now = surface.api_routes()
    assert "GET /api/v1/ladder" in pinned("routes")
    for pins in PINS.values():
        for route, keys in pins["routes"].items():
            assert set(keys) - set(now[route]) == set(), route


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "digest"), sorted({pair for pins in PINS.values() for pair in pins["seeds"].items()})
)
def test_a_seed_gives_the_games_that_it_gave(arena, line, digest):
    if "open-science" in line:  # as CHANGELOG.md says
        (retired,) = load_game("open-science").parts.retired_models()
        shutil.copy(retired, arena.folder / "old.npz")
        line = line.replace(" ml ", " ml=ml:model=old.npz ")
    assert surface.digest_of_run(arena, line) == digest


@pytest.mark.slow
def test_json_keys_remain_and_its_decks_model_and_bot_still_play(arena, release):
    for line, keys in release["keys"].items():
        assert set(keys) - set(surface.keys(arena.json(*line.split()))) == set(), line


def test_its_database_and_files_read_as_they_did(arena, release):
    check_readings(arena)


def check_readings(arena):
    for line, before in json.loads((arena.folder / "readings.json").read_text("utf-8")).items():
        before = {key: value for key, value in before.items() if key not in CORRECTED.get(line, ())}
        now = arena.json(*line.split(), *UPGRADE_STEPS.get(line, ()))
        assert as_before(now, before) == before, line


def test_its_games_replay_to_their_scores(arena, release):
    with Store(arena.db) as store:
        tournaments = map(store.tournaments.named, store.tournaments.names())
        ids = [number for each in tournaments for number, _ in store.games.packed(each)]
        records = [store.games.find(number).record for number in ids]
    assert len(records) == arena.stored_games() - 1 > 50
    for record in records:
        end = record.replay()
        if not record.forfeit:
            assert end.scores() == record.scores
            assert record.game.result(end) == record.result


def test_its_tournaments_and_its_saved_game_go_on(arena, release):
    for name in ("ada.py", "model.npz"):  # the database has its own copies
        (arena.folder / name).unlink()
    duel = arena.json("tournament", "extend", "duel", "--deals", 1)
    assert duel["games"] == 36
    assert [row["bot"] for row in duel["standings"] if row["forfeits"]] == ["rude"]
    contest = arena.json("tournament", "extend", "contest", "--deals", 1)
    assert contest["games"] == 18
    assert sum(row["forfeits"] for row in contest["standings"]) == 0
    assert "Scores:" in arena("play", "--resume", typed="1\n" * 60).stdout
