"""The docs' Python runs, their commands print what they show, and their links lead somewhere."""

import doctest
import inspect
import pkgutil
import re
import runpy
import shlex
import shutil
import sqlite3
from contextlib import chdir, closing
from importlib import import_module
from typing import get_args

import pytest

import arena as package
import engine.catalog
from arena import documents, load_game
from bots.catalog import default_line_up
from tests.command import ROOT
from tournaments.document import Document

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))


def page_id(page):
    return page.relative_to(ROOT).as_posix()


RUNNABLE = [page for page in PAGES if {"console", "python"} & dict(blocks(page)).keys()]


def test_the_pages_that_teach_are_among_those_that_are_run():
    names = {page.name for page in RUNNABLE}
    assert {"README.md", "first-bot.md", "python.md", "tournaments.md"} <= names


@pytest.mark.slow
@pytest.mark.parametrize("page", RUNNABLE, ids=page_id)
def test_a_page_works_as_written(arena, page):
    shutil.copy(ROOT / "examples/eager.py", arena.folder)
    for language, code in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", code):  # a file for the commands below it
            arena.write(named[1], code)
        elif language == "python":
            with chdir(arena.folder):
                runpy.run_path(arena.write("example.py", code), run_name="__main__")
        elif language == "diff":  # an edit that the reader is to make
            name, *lines = code.removeprefix("--- ").splitlines()
            old, new = ("\n".join(s[1:] for s in lines if s[0] != sign) for sign in "+-")
            before = (arena.folder / name).read_text(encoding="utf-8")
            assert old in before
            arena.write(name, before.replace(old, new))
        elif language == "console":
            commands = re.findall(r"(?m)^\$ arena (.*)\n((?:[^$\n].*\n)*)", code)
            assert commands, code
            for command, excerpts in commands:
                shown = " ".join(arena(*shlex.split(command, comments=True)).stdout.split())
                for excerpt in excerpts.splitlines():
                    assert " ".join(excerpt.split()) in shown
    assert stored_forfeits(arena.folder) == []


def stored_forfeits(folder):
    found = []
    for path in folder.glob("*.db"):
        with closing(sqlite3.connect(path)) as connection:
            found += connection.execute("SELECT forfeits FROM game WHERE forfeits != '[]'")
    return found


def test_a_forfeit_on_a_page_would_be_found(arena):
    arena.run(arena.bot("rude.py", "return None"), "random", "--deals", 1)
    assert len(stored_forfeits(arena.folder)) == 2


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def reference(name):
    return (ROOT / "docs/reference" / name).read_text(encoding="utf-8")


def test_the_command_reference_is_current():
    page = runpy.run_path(ROOT / "docs/write_commands.py")["page"]()
    assert reference("commands.md") == page, "Run: python docs/write_commands.py"


def methods():
    found = inspect.getmembers(package.Arena, callable)
    return {name: method for name, method in found if not name.startswith("_")}


def test_the_python_reference_has_every_public_name():
    named = set(re.findall(r"`(\w+)[`(]", reference("python-api.md")))
    assert {*package.__all__, "Arena", "Table", "evaluate", *methods()} - named == set()


def keys_in(kind):
    """Return the keys of a document's type, and of all the documents within it."""
    keys = set(getattr(kind, "model_computed_fields", ()))
    for key, field in getattr(kind, "model_fields", {}).items():
        if not field.exclude:
            keys |= {field.serialization_alias or key, *keys_in(field.annotation)}
    return keys.union(*map(keys_in, get_args(kind)))


def subclasses(cls):
    return [each for child in cls.__subclasses__() for each in (child, *subclasses(child))]


def test_the_json_reference_has_the_keys_of_every_result():
    for module in pkgutil.walk_packages(documents.__path__, f"{documents.__name__}."):
        import_module(module.name)
    # The methods name their results in annotations that only a type checker imports.
    returned = " ".join(str(each.__annotations__["return"]) for each in methods().values())
    names = set(re.findall(r"\w+", returned))
    results = [each for each in subclasses(Document) if each.__name__ in names]
    keys = set().union(*map(keys_in, results))
    assert {"crosstable", "more_deals", "win_effect"} <= keys  # at three depths
    named = set(re.findall(r"`(\w+)`", reference("json.md")))
    assert keys - named == set()


def test_the_map_of_the_modules_is_true():
    named = {ROOT / path for path in re.findall(r"`(\w+/[\w/.]+)`", reference("modules.md"))}
    assert [path for path in named if not path.exists()] == []
    for name in ("arena", "tournaments", "bots", "engine"):
        assert {path.parent for path in (ROOT / name).glob("*/__init__.py")} <= named


@pytest.mark.slow
def test_the_readmes_five_lines_rate_the_built_in_bots(capsys):
    """With fewer games than the default, to be quick."""
    (code,) = re.findall(r"(?ms)^```py\n(.*?)^```", PAGES[0].read_text(encoding="utf-8"))
    assert len(code.splitlines()) == 5
    exec(code.replace("run_tournament()", "run_tournament(deals=1, seed=1)"), {})
    rated = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert sorted(rated) == sorted(default_line_up(load_game()))


def test_the_readme_gives_the_guides_win_rates_and_says_that_roles_were_chosen():
    readme = " ".join(PAGES[0].read_text(encoding="utf-8").split())
    guide = (ROOT / "docs/guides/playing.md").read_text(encoding="utf-8")
    first, last = (
        round(float(re.search(rf"\| `{preset}` (?:\|[^|]*){{3}}\| ([\d.]+)%", guide)[1]))
        for preset in ("steady", "heroic")
    )
    assert f"who choose their Roles win {first}% of" in readme
    assert f"and {last}% at the last" in readme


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
