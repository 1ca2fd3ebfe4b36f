"""The command as a process: its locale, its streams and Ctrl-C."""

import os
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_replay_sent_from_a_terminal_to_a_file_asks_nothing(arena):
    arena("match", "heuristic")
    ours, theirs = os.openpty()
    assert "Scores:" in arena.start("replay", stdin=theirs).communicate(timeout=30)[0]
    os.close(ours)
    os.close(theirs)


def test_an_export_sent_to_a_file_is_utf_8_in_any_locale(arena):
    arena.run("Zoë=heuristic", "random", "--deals", 1, "--name", "t")
    assert "Zoë" in arena("export", "t", env={"PYTHONIOENCODING": "ascii"}, spawn=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs the C locale")
def test_a_locale_without_utf_8_gets_ascii(arena):
    env = {"LC_ALL": "C", "PYTHONIOENCODING": ""}
    for words in (
        ["match", "heuristic", "random", "--boards"],
        ["review", "last", "--guesses", 10],
        ["balance", "--deals", 20],
    ):
        assert arena(*words, env=env, spawn=True).stdout.isascii()


@pytest.mark.skipif(sys.platform == "win32", reason="closes a descriptor")
def test_a_closed_input_is_an_ended_one(arena):
    process = arena.start("play", "--vs", "easy", preexec_fn=lambda: os.close(0))
    assert "is saved" in process.communicate()[0]


def test_ctrl_c_while_libraries_load_is_quiet(arena):
    arena.write("slow/typer.py", "raise KeyboardInterrupt")
    assert (
        arena(
            "games", env={"PYTHONPATH": str(arena.folder / "slow")}, status=130, spawn=True
        ).stderr
        == ""
    )


def test_a_run_whose_reader_leaves_keeps_its_ratings(arena):
    run = arena.start("tournament", "run", "random", "heuristic", "--deals", 100)
    run.stderr.readline()
    run.stderr.close()
    run.wait()
    assert arena.sql("SELECT count(elo) FROM entrant") == [(2 * bool(arena.stored_games()),)]


def test_commands_that_rate_nothing_do_not_wait_for_numpy(arena):
    arena.run("heuristic", "random", "--deals", 1, "--name", "t")
    for words in (["tournament", "list"], ["export", "t"]):
        imports = arena(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}, spawn=True).stderr
        assert "sqlmodel" in imports
        assert "numpy" not in imports
