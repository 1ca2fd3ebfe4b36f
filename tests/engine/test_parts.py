"""A game names its own parts, and nothing else knows one game from another."""

import ast
import re
import sys

import pytest

from engine.catalog import BUILT_IN, game_class
from engine.plugins import installed
from tests.command import ROOT

PACKAGES = ("arena", "bots", "engine", "tournaments")
FOLDERS = "|".join(name.replace("-", "_") for name in BUILT_IN)
OWN_FOLDER = re.compile(rf"(engine|bots/heuristic|arena/games)/({FOLDERS})(\b|_)")
NAMES = "|".join(name.replace("-", "[-_]") for name in BUILT_IN)
# A name alone, or as a part of a path, a module or a selector. A sentence may mention one.
AS_DATA = re.compile(rf"""^({NAMES})\b(?! )|[./#"']({NAMES})\b""")
MAY_NAME_GAMES = {
    "arena/__init__.py",  # offers the types of their views
    "engine/catalog.py",  # lists the built-in games
    "tournaments/defaults.py",  # has the default game
}


def words_in_code(source):
    """Yield what a module imports, and each string that is not a docstring."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{each.name}" for each in node.names)
        elif isinstance(node, ast.Constant) and node not in docstrings:
            yield str(node.value)


def games_named(source, suffix):
    if suffix == ".py":
        return [words for words in words_in_code(source) if AS_DATA.search(words)]
    return re.findall(NAMES, source)


@pytest.mark.parametrize(
    ("source", "suffix"),
    [
        ("if game.name == 'mmoist': pass", ".py"),
        ("from engine.open_science.guide import StudyGuide", ".py"),
        ("from engine import mmoist", ".py"),
        ("redirect('/puzzles/open-science/1')", ".py"),
        ("{% if game.name == 'mmoist' %}", ".html"),
        (".open-science .side { order: 4; }", ".css"),
    ],
)
def test_each_way_of_naming_a_game_is_noticed(source, suffix):
    assert games_named(source, suffix)


def test_no_code_outside_a_games_own_folders_names_it():
    found = {}
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*")):
        name = path.relative_to(ROOT).as_posix()
        if path.suffix not in (".py", ".html", ".css", ".js") or OWN_FOLDER.match(name):
            continue
        source = path.read_text("utf-8")
        if re.search(NAMES, source) and (named := games_named(source, path.suffix)):
            found[name] = named
    assert found.keys() == MAY_NAME_GAMES


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_game_finds_its_data(name):
    parts = game_class(name).parts
    assert parts.models()
    assert parts.judges()
    assert parts.exam()


def test_packages_are_scanned_again_only_when_the_path_changes(monkeypatch, tmp_path):
    assert installed("arena.games") is installed("arena.games")
    (tmp_path / "new-1.dist-info").mkdir()
    (tmp_path / "new-1.dist-info/entry_points.txt").write_text("[arena.games]\nnew = new:New\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    assert "new" in installed("arena.games")
