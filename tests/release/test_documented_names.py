"""The Python names in `documented.txt` still exist, and take the arguments that the docs show."""

import ast
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

from tests.command import ROOT

STARTERS = [*ROOT.glob("arena/**/*.txt"), *ROOT.glob("engine/**/*.txt")]


def documented():
    """Return the parameters that are shown for each name, which is spelt for `resolve_name`."""
    found = {}
    text = Path(__file__).with_name("documented.txt").read_text("utf-8")
    for indent, name, shown in re.findall(r"(?m)^( *)([\w.:]+)(?:\((.*)\))?$", text):
        if not indent:
            owner = name
        found[f"{owner}.{name}" if indent else name] = shown.split(", ") if shown else []
    return found


def exists(name):
    """A field with no default is only an annotation on its class."""
    try:
        resolve_name(name)
    except AttributeError:
        owner, _, member = name.rpartition(".")
        return any(member in inspect.get_annotations(cls) for cls in resolve_name(owner).__mro__)
    return True


def takes(name, shown):
    parameters = inspect.signature(resolve_name(name)).parameters
    names = [each for each in parameters if each != "self"]
    in_order = shown[: shown.index("*")] if "*" in shown else shown
    return names[: len(in_order)] == in_order and set(shown) - {"*"} <= set(names)


def test_each_documented_name_exists():
    assert "arena:Table.play" in documented()
    assert [name for name in documented() if not exists(name)] == []


def test_each_takes_the_arguments_that_the_docs_show():
    signatures = {name: shown for name, shown in documented().items() if shown}
    assert signatures["arena:Table.play"] == ["seat", "move"]
    assert [name for name, shown in signatures.items() if not takes(name, shown)] == []


def test_every_name_that_the_docs_and_examples_import_is_listed():
    plugins = [*ROOT.glob("examples/**/*.py"), *ROOT.glob("arena_openspiel/*.py")]
    sources = [path.read_text("utf-8") for path in plugins]
    assert STARTERS
    sources += [path.read_text("utf-8") for path in STARTERS]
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
    assert used - set(documented()) == set()
