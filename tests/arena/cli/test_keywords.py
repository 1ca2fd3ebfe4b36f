"""The service names an option by its keyword. The command line shows its flag instead."""

import socket

from arena.cli.output import with_flags
from engine.errors import MachineError
from tests.bots.llm.server import Scripted, fails


def test_any_option_is_shown_as_its_flag_and_other_words_are_left():
    assert "fewer --workers." in with_flags(str(MachineError.short_of("memory")))
    assert with_flags("`move_time`, `from_`, `human`") == "--move-time, --from, `human`"


def test_a_port_that_is_taken(arena):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = arena.refuses("serve", "--port", taken.getsockname()[1], status=1)
    assert "Give another --host or --port." in error


def test_a_verdict_on_an_entry(arena):
    arena.bot("heuristic.py")
    printed = arena("bot", "submit", "heuristic.py", "--dry-run", status=1).stdout
    assert "Give another with --name." in printed


def test_the_advice_on_an_exam_that_stopped(arena):
    advice = "with --positions in place of --make"
    with Scripted() as server:
        exam = "exam", server.spec("reconnects=0"), "--size", 1, "--seed", 1, "--workers", 1
        assert advice in arena(*exam, "--make", "a.json", "--max-calls", 0).stderr
        server.usual = fails(503)
        assert advice in arena.refuses(*exam, "--make", "b.json", status=1)
