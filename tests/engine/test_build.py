"""The compiled modules run only while they match their source."""

import os
import shutil
import subprocess
import sys

import pytest

import engine
from tests.command import ROOT

PROBE = """
import bots.mcts.tree, engine, engine.mmoist.cards as cards
print(engine.COMPILED, cards.GOAL, [m.__file__.endswith(".py") for m in (cards, bots.mcts.tree)])
"""

pytestmark = pytest.mark.skipif(not engine.COMPILED, reason="the engine is not compiled")


@pytest.fixture
def copy(tmp_path):
    for package in engine.build.PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    return tmp_path


def probe(folder, **env):
    return subprocess.check_output(
        [sys.executable, "-c", PROBE], cwd=folder, env=os.environ | env, text=True
    ).strip()


def test_a_fresh_build_runs_compiled(copy):
    assert probe(copy) == "True 30 [False, False]"


def test_arena_pure_runs_the_source(copy):
    assert probe(copy, ARENA_PURE="1") == "False 30 [True, True]"


def test_an_edited_rule_takes_effect_at_once(copy):
    path = copy / "engine/mmoist/cards.py"
    path.write_text(path.read_text().replace("GOAL: Final[i64] = 30", "GOAL: Final[i64] = 31"))
    assert probe(copy) == "False 31 [True, True]"


def test_a_build_that_left_no_stamp_is_not_trusted(copy):
    (copy / "engine/build.stamp").unlink()
    assert probe(copy) == "False 30 [True, True]"
