"""The docs' Python runs, their commands print what they show, and their links lead somewhere."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import arena as package
import engine.catalog
from arena import load_game
from tests.command import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_works_as_written(arena, page):
    text = page.read_text(encoding="utf-8")
    shutil.copy(ROOT / "examples/eager.py", arena.folder)
    for language, code in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text):
        if named := re.match(r"# (\S+\.\w+)\n", code):  # a file for the commands below it
            arena.write(named[1], code)
        elif language == "python":
            subprocess.run([sys.executable, "-c", code], cwd=arena.folder, check=True)
        elif language == "diff":  # an edit that the reader is to make
            name, *lines = code.removeprefix("--- ").splitlines()
            old, new = ("\n".join(s[1:] for s in lines if s[0] != sign) for sign in "+-")
            before = (arena.folder / name).read_text(encoding="utf-8")
            assert old in before
            arena.write(name, before.replace(old, new))
        elif language == "console":
            for command, excerpts in re.findall(r"(?m)^\$ arena (.*)\n((?:[^$\n].*\n)*)", code):
                shown = " ".join(arena(*shlex.split(command, comments=True)).stdout.split())
                assert "First reasons" not in shown
                for excerpt in excerpts.splitlines():
                    assert " ".join(excerpt.split()) in shown
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists()


def test_the_readmes_bot_is_the_example():
    assert (ROOT / "examples/eager.py").read_text() in PAGES[0].read_text(encoding="utf-8")


def test_the_documented_moves_are_moves():
    sections = (ROOT / "docs/reference/games.md").read_text(encoding="utf-8").split("\n## ")[1:]
    games = [load_game("mmoist", "expansion"), load_game("open-science")]
    for game, section in zip(games, sections, strict=True):
        rows = section.split("| Step | Moves |")[1].split("\n\n")[0].splitlines()[2:]
        moves = [move for row in rows for move in re.findall("`(.*?)`", row.split("|")[2])]
        assert {game.parse_move(move).kind for move in moves} == {m.kind for m in game.all_moves}


@pytest.mark.parametrize("module", [package, engine.catalog])
def test_docstring_examples(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted > outcome.failed == 0
