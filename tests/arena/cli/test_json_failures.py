"""With `--json`, every way of failing prints one JSON document, and nobody is asked anything."""

import errno
import io
import json
import signal
import sys
from unittest.mock import patch

import pytest

from arena import cli
from arena.cli.failures import KINDS
from arena.cli.invocation import Invocation
from engine import errors
from tests.arena.cli.test_help import COMMANDS
from tests.command import ROOT

WITH_JSON = {
    name: command
    for name, command in COMMANDS.items()
    if any("--json" in each.opts for each in command.params)
}
FAULTS = [
    (errors.UsageError("Leave `force` out."), "usage", 2),
    (errors.NotFound("None."), "not_found", 2),
    (errors.AlreadyExists("a.py"), "already_exists", 2),
    (errors.LastingConflict("Taken."), "conflict", 2),
    (errors.Conflict("Running."), "conflict", 1),
    (errors.Forbidden("Secret."), "forbidden", 1),
    (errors.TooMany("Wait."), "too_many", 1),
    (errors.SiteError("Down."), "site", 1),
    (errors.DeckError("One.", "Two."), "failed", 1),
    (errors.MachineError.short_of("memory"), "system", 1),
    (OSError(errno.EACCES, "Permission denied", "a.py"), "system", 1),
    (ZeroDivisionError("\x1b[2J"), "internal", 1),
    (EOFError(), "failed", 1),
    (SystemExit(3), "failed", 3),
    (KeyboardInterrupt(), "interrupted", 130),
]


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def readline(self, *size):
        raise AssertionError("a question was asked")


@pytest.fixture
def fails(capsys, monkeypatch, tmp_path):
    """Runs a command at a terminal. Returns its status, and its error's kind and message."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        with patch.object(sys, "stdin", Terminal()), patch.object(sys, "stderr", Terminal()):
            status = cli.run([*map(str, words), "--json"])
        ((key, error),) = json.loads(capsys.readouterr().out).items()
        assert (key, list(error)) == ("error", ["kind", "message"])
        assert error["message"]
        return status, error["kind"], error["message"]

    return run


def least_words(name):
    needed = [each for each in COMMANDS[name].params if each.required]
    words = [[each.opts[0], "1"] if each.opts[0].startswith("-") else ["1"] for each in needed]
    return [*name.split()[1:], *(word for each in words for word in each)]


def test_only_the_commands_that_go_on_talking_lack_json():
    leaves = {name for name, each in COMMANDS.items() if not hasattr(each, "commands")}
    assert leaves - WITH_JSON.keys() == {"arena mcp", "arena play", "arena serve"}


def test_what_the_parser_refuses(fails):
    for name, command in COMMANDS.items():
        words = name.split()[1:]
        status, kind, message = fails(*words, "--nonsense")
        assert (status, kind) == (2, "usage"), name
        assert "--nonsense" in message
        if hasattr(command, "commands"):
            assert "No such command" in fails(*words, "nonsense")[2]
        if name not in WITH_JSON:
            assert "--json" in fails(*words)[2]
        elif any(each.required for each in command.params):
            assert "Missing" in fails(*words)[2], name
    assert fails("tournament", "run", "--deals", "many")[:2] == (2, "usage")


@pytest.mark.parametrize(("fault", "kind", "status"), FAULTS, ids=lambda each: type(each).__name__)
def test_every_command_gives_every_kind_of_fault_as_json(fails, fault, kind, status):
    with patch.object(Invocation, "__enter__", side_effect=fault):
        for name in WITH_JSON:
            assert fails(*least_words(name))[:2] == (status, kind), name
        assert cli.run(["games"]) == status


def test_the_kinds_are_documented():
    page = (ROOT / "docs/guides/your-entry.md").read_text(encoding="utf-8")
    assert {kind for _, kind, _ in FAULTS} == set(KINDS.values())
    assert [kind for kind in KINDS.values() if f"| `{kind}` |" not in page] == []


def test_the_message_is_the_sentence_that_a_person_gets(arena, fails):
    config = arena.write("bad.toml", "deels = 3")
    for words, status in (["tournament", "run", "--config", config], 1), (["replay", 7], 2):
        returned, _, message = fails(*words)
        assert returned == status
        assert arena.refuses(*words, status=status) == f"Error: {message}\n"


def test_nobody_is_asked_and_nothing_is_lost(arena, api, fails):
    mine = arena.write("mine.py", "my own work")
    assert fails("bot", "new", mine)[:2] == (2, "already_exists")
    assert mine.read_text() == "my own work"
    api.run_tournament(["random", "heuristic"], deals=1, name="t", workers=1)
    assert "give --yes" in fails("tournament", "delete", "t")[2]
    assert arena.json("tournament", "delete", "t", "--yes")["games"] == 2


def test_an_export_that_breaks_off_leaves_only_the_error(api, fails):
    def write(rows, stream):
        stream.write('{"games": [')
        raise OSError(errno.EIO, "Input/output error")

    api.run_tournament(["random", "heuristic"], deals=1, name="t", workers=1)
    with patch.object(type(api.export("t")), "write", write):
        assert fails("export", "t")[:2] == (1, "system")


def test_a_result_that_was_printed_stands_alone(arena):
    arena.bot("heuristic.py")
    verdicts = arena.json("bot", "submit", "heuristic.py", "--dry-run", status=1)
    assert verdicts["entries"][0]["status"] == "rejected"
    with patch.object(Invocation, "__exit__", side_effect=KeyboardInterrupt):
        assert "games" in arena.json("games", status=130)


def test_a_traceback_is_still_to_be_had(capsys, monkeypatch):
    monkeypatch.setenv("ARENA_DEBUG", "1")
    with pytest.raises(errors.NotFound):
        cli.run(["rules", "chess", "--json"])
    assert json.loads(capsys.readouterr().out)["error"]["kind"] == "not_found"


def test_ctrl_c_while_libraries_load(arena):
    arena.write("slow/typer.py", "raise KeyboardInterrupt")
    env = {"PYTHONPATH": str(arena.folder / "slow")}
    assert arena.json("games", env=env, status=130, spawn=True)["error"]["kind"] == "interrupted"


@pytest.mark.release
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_in_a_run_says_how_to_go_on(arena):
    run = arena.start("tournament", "run", "mcts", "random", "--deals", 9000, "--json")
    while not arena.stored_games():
        run.stderr.readline()
    run.send_signal(signal.SIGINT)
    error = json.loads(run.communicate(timeout=60)[0])["error"]
    assert (run.returncode, error["kind"]) == (130, "interrupted")
    assert "arena tournament resume" in error["message"]


def test_what_a_bots_library_writes_stays_out_of_the_document(arena):
    arena.bot("loud.py", "import os; os.write(1, b'hi'); return view.moves[0]")
    done = arena("match", "loud.py", "random", "--isolation", "none", "--json")
    assert json.loads(done.stdout)["forfeits"] == []
    assert "hi" in done.stderr
