"""Where there is no sandbox, as on macOS and Windows, no command runs an entry unasked."""

import sys

import pytest

from arena import Arena, ArenaError
from tests.command import ROOT

NO_SANDBOX = {"ARENA_SPAWN": "1"}
SHORT = "--set", "turn_cap=1"
COMMANDS = [
    ("bot", "submit", "in", "--each", *SHORT),
    ("bot", "check", "ada", "--deals", 1, *SHORT),
    ("tournament", "run", "--submitted", "random", "--deals", 1, *SHORT),
    ("tournament", "run", "ada", "random", "--deals", 1, *SHORT),
    ("tournament", "extend", "t", "--deals", 1),
    ("tournament", "add", "t", "casual"),
    ("tournament", "add", "plain", "ada"),
    ("match", "ada", "random", *SHORT),
    ("play", "--vs", "ada", *SHORT),
    ("play", "--resume"),
    ("sprt", "ada", "random", "--deals", 1, *SHORT),
    ("exam", "ada", "--size", 1),
    ("balance", "--bot", "ada", "--deals", 2, *SHORT),
]


@pytest.fixture
def trace(arena):
    """Enters a bot that leaves this file behind whenever it is imported unconfined."""
    path = arena.folder / "trace"
    source = arena.bot("in/ada.py")
    touching = f"try:\n    open({str(path)!r}, 'w').close()\nexcept OSError:\n    pass\n"
    source.write_text(touching + source.read_text())
    return path


@pytest.mark.slow
def test_each_command_refuses_an_entry_until_it_is_allowed(arena, trace):
    allowed = "--allow-unconfined"
    arena("bot", "submit", "in", "--each", *SHORT, allowed)
    arena.run("--submitted", "random", "--deals", 1, "--name", "t", *SHORT, allowed)
    arena.run("casual", "random", "--deals", 1, "--name", "plain", *SHORT)
    moved_first = next(each["id"] for each in arena.export("t") if each["bots"][0] == "ada")
    for command in [*COMMANDS, ("bot", "debug", "ada", moved_first, "--move", 1)]:
        trace.unlink(missing_ok=True)
        assert allowed in arena(*command, env=NO_SANDBOX, status=1).stderr, command
        assert not trace.exists(), command
        arena(*command, allowed, env=NO_SANDBOX)
        assert trace.exists(), command


def test_a_refused_download_changes_nothing_and_ones_own_file_still_plays(arena, trace):
    arena.write("class.csv", "name\nada\n")
    submitting = "bot", "submit", "in", "--each", "--roster", "class.csv"
    assert "--allow-unconfined" in arena(*submitting, env=NO_SANDBOX, status=1).stderr
    assert not trace.exists()
    assert arena.json("bot", "list")["bots"] == []
    assert "not confined" in arena("match", "in/ada.py", "random", *SHORT, env=NO_SANDBOX).stderr


def test_a_contests_terms_can_allow_it(arena, trace):
    arena("contest", "init", "--allow-unconfined", *SHORT)
    arena("bot", "submit", "in", "--each", env=NO_SANDBOX)
    arena.run("--submitted", "random", "--deals", 1, "--name", "t", env=NO_SANDBOX)
    assert arena.json("tournament", "extend", "t", "--deals", 1, env=NO_SANDBOX)["games"] == 4
    arena("contest", "set", "--confined")
    arena("tournament", "extend", "t", "--deals", 1, env=NO_SANDBOX, status=1)


def test_the_debugger_takes_an_entry_only_when_that_is_allowed(arena, trace):
    arena("bot", "submit", "in", "--each", *SHORT, "--allow-unconfined")
    arena("match", "ada", *SHORT, "--allow-unconfined")
    trace.unlink(missing_ok=True)
    error = arena.refuses("bot", "debug", "ada", 1, "--move", 1, "--pdb", status=1)
    assert "--allow-unconfined" in error
    assert not trace.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs the sandbox")
def test_a_database_that_entries_could_read_takes_none(arena, trace):
    folder = ROOT / "bots" / "a database"
    with Arena(folder / "contest.db") as api, pytest.raises(ArenaError, match="move it out"):
        api.submit(arena.folder / "in/ada.py")
    assert not folder.exists()
