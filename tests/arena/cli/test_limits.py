"""Values past any sensible limit are refused in a sentence."""

import json

import pytest

HEX = "0x" + "f" * 5000


@pytest.mark.parametrize(
    ("file", "text", "command", "cause"),
    [
        ("d.toml", f"format = {HEX}", "rules --deck d.toml", "thousands of digits"),
        ("c.toml", f"deals = {HEX}", "tournament run --config c.toml", "thousands of digits"),
        ("a/bot.toml", f"protocol = {HEX}", "match a/", "thousands of digits"),
        ("c.toml", 'deck = "~nobody9/x"', "tournament run --config c.toml", "read '~nobody9/x'"),
        ("c.toml", "a." * 100_000 + "a = 1", "tournament run --config c.toml", "over 100 parts"),
        ("c.toml", "'.'." * 9999 + "a = 1", "tournament run --config c.toml", "over 100 parts"),
    ],
    ids=lambda value: value[:20],
)
def test_in_a_file(arena, file, text, command, cause):
    arena.write(file, text)
    assert cause in arena.refuses(*command.split(), status=1)


@pytest.mark.parametrize("key", ["deal", "scores", "rules_version"])
def test_an_infinite_number_in_a_game_file(arena, key):
    game = arena.json("match", "random", "random") | {key: [7.5] * 2 if key == "scores" else 7.5}
    arena.write("game.json", json.dumps(game).replace("7.5", "1e999"))
    assert len(arena.refuses("replay", "game.json", status=1)) < 300


@pytest.mark.parametrize(
    "spec", ["mcts:sims=1000000000000", "champion:sims=99999999", "mcts:ms=1e12"]
)
def test_a_search_that_would_never_end(arena, spec):
    assert "must be at most" in arena.refuses("match", spec, "random")


def test_a_deck_with_thousands_of_faults_gets_a_page_of_them(arena):
    arena.write("deck.toml", "".join(f"key{number} = 1\n" for number in range(11_000)))
    error = arena.refuses("rules", "--deck", "deck.toml", status=1)
    assert "The deck has 11,00" in error
    assert len(error) < 5000


def test_a_long_list_on_one_line_is_no_fault(arena):
    arena.write("c.toml", f"bots = {[f'entry{number}.py' for number in range(600)]}")
    assert "no file 'entry0.py'" in arena.refuses("tournament", "run", "--config", "c.toml")


@pytest.mark.parametrize(
    ("command", "status"), [("rate", 1), ("exam random --positions", 1), ("match", 2)]
)
def test_a_long_path_keeps_its_files_name_in_an_error(arena, command, status):
    path = "folder/" * 20 + "missing.py"
    assert "missing.py" in arena.refuses(*command.split(), path, status=status)
