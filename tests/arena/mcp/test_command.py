"""`arena mcp` itself, on standard input and output."""

import json
import sys
from pathlib import Path

import pytest

from tests.arena.mcp.agents import over_stdio
from tests.command import ROOT

INSTALLED = Path(sys.executable).with_name("arena")
NOISY = """
import os
from three_in_a_row import ThreeInARow

print("A line that stays in a buffer")
os.write(1, b"A line from a library\\n")

class Noisy(ThreeInARow):
    name = "noisy"
"""


def test_the_official_client_plays_a_whole_game_of_each_kind(arena):
    with over_stdio(INSTALLED, arena.db, cwd=arena.folder) as agent:
        for game in ("mmoist", "open-science"):
            end = agent.finish(agent("new_game", game=game, against="heuristic"))
            assert end["outcome"] in ("won", "drawn", "lost")
            assert "test-client" in arena.json("replay", end["id"])["bots"]


@pytest.mark.release
def test_what_a_game_prints_never_reaches_standard_output(arena, install_game):
    install_game("noisy", "noisy:Noisy", NOISY)
    arena.write("site/three_in_a_row.py", (ROOT / "tests/games/three_in_a_row.py").read_text())
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "raw", "version": "1"},
    }
    call = {"name": "new_game", "arguments": {"game": "noisy", "against": "random"}}
    server = arena.start("mcp", stdin=-1, env={"PYTHONUNBUFFERED": ""})
    for number, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        print(json.dumps(request), file=server.stdin, flush=True)
        answer = json.loads(server.stdout.readline())
    assert answer["result"]["structuredContent"]["moves"]
    out, err = server.communicate(timeout=60)
    assert (server.returncode, out) == (0, "")
    assert "in a buffer" in err
    assert "from a library" in err


def test_without_the_extra_one_sentence_says_how_to_install_it(arena, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    error = arena.refuses("mcp", status=1)
    assert "academia-arena[mcp]" in error
    assert error.count("\n") == 1
