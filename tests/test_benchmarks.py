"""The benchmarks take hours, so nothing else would notice that a move had broken their imports."""

import ast
from pkgutil import resolve_name

from tests.command import ROOT

OURS = ("arena", "benchmarks", "bots", "engine", "tests", "tournaments")


def test_all_that_the_benchmarks_import_of_ours_exists():
    """They are read and not imported, since some need the group `bench`."""
    names = [
        f"{node.module}.{alias.name}"
        for path in ROOT.glob("benchmarks/**/*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(OURS)
        for alias in node.names
    ]
    assert "arena.load_game" in names
    for name in names:
        resolve_name(name)
