import subprocess
import sys

import pytest

from arena import load_game


def test_games_lists_what_there_is(arena):
    assert "mmoist" in arena("games").stdout
    first = arena.json("games")["games"][0]
    assert list(first["presets"]) == ["standard", "literal", "expansion"]


def test_rules_follow_the_options_and_deck_in_use(arena):
    def words(*arguments):
        return " ".join(arena("rules", "mmoist", *arguments, env={"COLUMNS": "200"}).stdout.split())

    standard, changed = words(), words("--preset", "expansion", "--set", "hand_limit=7")
    assert "Needs 5 staff. Gain 4 BS, 6 IF and 4 BP." in standard
    assert "With more than 10" in standard
    assert "Visitor" not in standard
    assert "With more than 7" in changed
    assert "Leaves after 3 turns" in changed


def test_a_match_is_narrated_to_its_end(arena):
    out = arena("match", "heuristic", "random", "--seed", 3).stdout
    for expected in ("begins turn 1", "heuristic hires", "is accepted by", "heuristic wins"):
        assert expected in out
    assert out == arena("match", "heuristic", "random", "--seed", 3).stdout


def test_a_match_draws_its_first_player_and_replays(arena):
    matches = [arena.json("match", "heuristic", "random", "--seed", seed) for seed in range(5)]
    assert {each["bots"][0] for each in matches} == {"heuristic", "random"}
    state = load_game().deal(matches[0]["deal"])
    for move in matches[0]["moves"]:
        state.play(move)
    assert list(state.scores()) == matches[0]["scores"]


def test_a_forfeit_ends_a_match_with_success(arena):
    noisy = arena.bot("noisy.py", "print('noise')")
    assert "noisy forfeits: it played an illegal move" in arena("match", noisy, "random").stdout
    assert arena.json("match", noisy)["forfeit"]["seat"] == 0


def test_a_match_needs_a_bot_for_each_seat(arena):
    assert "seats 2" in arena.refuses("match", "random", "random", "random")


@pytest.mark.parametrize(
    "module", ["arena", "arena.cli", "tournaments.runner.workers", "tournaments.runner.playing"]
)
def test_starting_imports_nothing_heavy(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "scipy", "sqlalchemy", "alembic", "openai"} & set(loaded)
