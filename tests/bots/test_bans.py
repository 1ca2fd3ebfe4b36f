"""`--no-builtins` bars each game's policy and data, whichever package the game is from."""

import os

import pytest

from engine.catalog import game_class

# Its policy stands on none of our bots, and is loaded with the game, before any ban.
PLUGIN = """
from pathlib import Path

import sealed.policy
from engine.parts import Parts
from kuhn_poker import KuhnPoker


class Sealed(KuhnPoker):
    name = "sealed"
    features = None
    parts = Parts(policy="sealed.policy:Secret", data=Path(__file__).with_name("data"))
"""
BOT = """
from arena import Bot

{}


class Leaning(Bot):
    def act(self, view):
        return view.moves[0]
"""


@pytest.fixture
def sealed_data(arena, kuhn_installed, monkeypatch):
    """Installs the game `sealed` where a confined bot may read, and returns its data folder."""
    home = arena.folder / "site-packages"
    arena.write("site-packages/sealed-1.dist-info/METADATA", "Name: sealed\nVersion: 1\n")
    arena.write(
        "site-packages/sealed-1.dist-info/entry_points.txt", "[arena.games]\nsealed = sealed:Sealed"
    )
    arena.write("site-packages/sealed/__init__.py", PLUGIN)
    arena.write("site-packages/sealed/policy.py", "class Secret:\n def __init__(self, game): pass")
    arena.write("site-packages/sealed/data/models/sealed.npz", "weights")
    arena.write("site-packages/sealed/data/exam.json", "answers")
    monkeypatch.syspath_prepend(home)
    monkeypatch.setenv("PYTHONPATH", str(home), prepend=os.pathsep)
    return home / "sealed/data"


def remarks(api, arena, game, first_lines):
    """Submit a bot that begins with each line, and return what is said of each."""
    files = [arena.write(f"bot{n}.py", BOT.format(line)) for n, line in enumerate(first_lines)]
    api.init_contest(game=game, no_builtins=True, house_bot="random")
    return [entry.remark for entry in api.submit(files).entries]


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_built_in_games_policy_and_data_are_barred(api, arena, game):
    parts = game_class(game).parts
    reads = [
        f"open({str(path)!r})" for path in (parts.models()[0], parts.judges()[0], parts.exam())
    ]
    policy, *data = remarks(api, arena, game, [f"import {parts.policy.split(':')[0]}", *reads])
    assert "bars the built-in bots" in policy
    for remark in data:
        assert "bars the shipped models" in remark


def test_a_plugins_policy_and_data_are_barred(api, arena, sealed_data):
    lines = [
        "from sealed import policy",
        f"open({str(sealed_data / 'models/sealed.npz')!r})",
        f"open({bytes(sealed_data / 'exam.json')!r})",
    ]
    unbarred = arena.write("unbarred.py", BOT.format("\n".join(lines)))
    assert api.match([unbarred, "random"], game="sealed").forfeits == []
    policy, model, exam = remarks(api, arena, "sealed", lines)
    assert "bars the built-in bots" in policy
    assert "bars the shipped models" in model
    assert "bars the shipped models" in exam
    arena.write("copied/bot.py", BOT.format(""))
    arena.write("copied/model.npz", "weights")
    assert "is a copy" in api.submit(["copied"]).entries[0].remark
