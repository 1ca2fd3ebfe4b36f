"""A release's names keep their modules, its pickles load, and its seeds give the same games."""

import ast
import json
import pickle
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from arena import play_game
from tests.bots.llm.server import Scripted
from tests.command import ROOT
from tests.release import surface
from tests.release.extras import digest_of_run

FOLDERS = sorted(Path(__file__).parent.glob("*-extras"))
PINS = {folder: json.loads((folder / "pinned.json").read_text("utf-8")) for folder in FOLDERS}
each_release = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


@each_release
def test_names_remain_and_import_from_the_modules_that_defined_them(folder):
    assert set(PINS[folder]["python"]) - set(surface.python_names()) == set()
    public = [resolve_name(name) for name in surface.public_names()]
    for name in PINS[folder]["homes"]:
        assert resolve_name(name) in public


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "digest"), sorted({pair for pin in PINS.values() for pair in pin["games"].items()})
)
def test_a_seed_gives_the_games_that_it_gave(arena, line, digest):
    assert digest_of_run(arena, line) == digest


@each_release
def test_pickles_load_and_play_on(folder):
    found = pickle.loads((folder / "objects.pickle").read_bytes())
    for name in ("mmoist", "open-science"):
        record, state = found[name]["record"], found[name]["state"]
        assert record == play_game(record.game, ["heuristic"] * record.game.players, seed=1)
        state.play(found[name]["move"])
        assert state.view(0) == record.replay(21).view(0)
    view = found["mmoist"]["record"].replay(0).view(0)
    for bot in [*found["bots"], found["load"]("random")]:
        assert bot.act(view) in view.moves
    assert found["attachment"].data == b"Hire."
    asker = found["llm"]
    with Scripted() as server:
        asker.service.server = type(asker.server)("tiny", server.url)
        assert asker.act(view) in view.moves
    assert asker.service.usage["illegal"] == 1


def test_every_name_that_the_docs_and_examples_import_is_pinned():
    sources = [path.read_text("utf-8") for path in ROOT.glob("examples/**/*.py")]
    sources += [path.read_text("utf-8") for path in ROOT.glob("arena/starters/*.txt")]
    pages = [path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]]
    sources += [code for page in pages for code in re.findall(r"(?ms)^```py\w*\n(.*?)^```", page)]
    used = {
        f"{node.module}:{alias.name}"
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.ImportFrom)
        and node.module.split(".")[0] in ("arena", "bots", "engine", "tournaments")
        for alias in node.names
    }
    assert "engine.state:HIDDEN" in used
    assert used - set(surface.public_names()) == set()
