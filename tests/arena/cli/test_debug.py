"""`arena bot debug` knows whose each decision was, and answers programs too."""

import json

import pytest

from arena import load_game

RULES = {"set": {"turn_cap": 2}, "seed": 1}


@pytest.fixture
def game(arena, api):
    """A game of mine.py's against `heuristic`, with its id, and the first move of each."""
    arena.bot("mine.py")
    played = api.match(["mine.py", "heuristic"], isolation="none", **RULES).to_dict()
    arena.write("game.json", json.dumps(played))
    state = load_game("mmoist", turn_cap=2).deal(played["deal"])
    firsts = {}
    for number, move in enumerate(played["moves"], 1):
        firsts.setdefault(played["bots"][state.to_move], number)
        state.play(move)
    return played["id"], firsts["mine"], firsts["heuristic"]


def test_a_rivals_move_is_never_shown_as_ones_own(arena, game):
    number, own, rivals = game
    arena.bot("mine.py", "return view.moves[-1]")  # edited since
    arena.bot("other.py", "return self.rng.choice(view.moves)")
    for case in number, "game.json":
        assert ", it played" in arena("bot", "debug", "mine.py", case, "--move", own).stdout
        refusal = arena.refuses("bot", "debug", "mine.py", case, "--move", rivals)
        assert "was another player's: heuristic. The bot's nearest is move" in refusal
        stand_in = arena("bot", "debug", "other.py", case, "--move", rivals).stdout
        assert ", heuristic played" in stand_in
        assert "'other' takes that seat" in stand_in


def test_a_rivals_forfeit_is_not_ones_own_either(arena, api):
    arena.bot("mine.py")
    arena.bot("broken.py", "return 1 / 0")
    played = api.match(["mine.py", "broken.py"], isolation="none", **RULES)
    arena.write("game.json", json.dumps(played.to_dict()))
    for case in "last", "game.json":
        assert "did not forfeit" in arena.refuses("bot", "debug", "mine.py", case)


def test_a_program_gets_one_document_whatever_the_bot_does(arena, game):
    number, own, _ = game
    debugging = "bot", "debug", "mine.py", number, "--move", own
    arena.bot("mine.py", "import os\nos.write(1, b'thinking')\nreturn view.moves[0]")
    found = arena.json(*debugging)
    assert (found["id"], found["after"], found["player"]) == (number, own - 1, "mine")
    assert (found["reason"], found["fault"]) == (f"played '{found['move']}'", None)
    assert found["output"] == "thinking"
    arena.bot("mine.py", "while True: pass")
    assert "time" in arena.json(*debugging, "--move-time", 0.05, status=1)["fault"]
    assert arena.json(*debugging, "--pdb", status=2)["error"]["kind"] == "usage"
