"""Each wait has a deadline, and each resource has a limit for each bot."""

import re
import time

import pytest

from arena import Bot, load_game, play_game
from bots.isolation import clock
from tests.bots.isolation.entries import (
    IN_SCRATCH,
    MOVE,
    ONCE,
    ROGUES,
    c_program,
    confined,
    rogue,
)

either_launcher = pytest.mark.usefixtures("either_launcher")


class Dawdler(Bot):
    def act(self, view):
        if not hasattr(self, "has_dawdled"):
            self.has_dawdled = True
            time.sleep(1)
        return view.moves[0]


@pytest.fixture
def impatient(monkeypatch):
    """With a move time of 0.1 s, a bot may then idle for 0.3 s, and not for 5."""
    monkeypatch.setattr(clock, "LEAST_PATIENCE", 0.1)


@either_launcher
@pytest.mark.parametrize("name", ROGUES)
def test_a_rogue_forfeits_with_its_reason(arena, bench, name):
    act, reason = ROGUES[name]
    move_time = 0.3 if "0.3" in reason else 5
    assert reason in bench.reason(rogue(arena, name, act), move_time=move_time)


@either_launcher
def test_meddling_with_its_view_or_its_streams_does_a_bot_no_harm(arena, bench):
    act = "view._stand_in.lab.impact = 30\nview._moves += (None,)\nassert sys.stdin.read() == ''\n"
    act += ONCE + "print('a' * 10**7)\nprint('b' * 10**7, file=sys.stderr)" + MOVE
    record = bench.play(rogue(arena, "meddles", act))
    assert record.forfeit is None
    assert 2000 < len(record.outputs[0]) < 4100
    assert re.fullmatch(r"a+\n\[19,99[\d,]+ bytes left out\]\nb+\n", record.outputs[0])


@either_launcher
@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("act", "reason"),
    [
        ("time.sleep(999)", r"idle for 0.3 s \(nap.py, line 6\), which is the limit"),
        ("time.sleep(0.24)" + MOVE, r"idle for [\d.]+ s in one game .*where [\d.]+ s was allowed"),
        (
            """while True: time.sleep(0.03); os.write(4, b'{"request": 1}\\n')""",
            "idle for 0.3 s",
        ),
    ],
    ids=["a move", "a game", "between requests"],
)
def test_a_sleeper_runs_out_of_time(arena, bench, act, reason):
    assert re.search(reason, bench.reason(rogue(arena, "nap", act), move_time=0.1))


@either_launcher
@pytest.mark.usefixtures("impatient")
def test_a_bot_may_wait_for_as_long_as_it_may_think(arena, bench):
    assert bench.play(rogue(arena, "nap", "time.sleep(0.06)" + MOVE), move_time=0.1).forfeit is None


@confined
@pytest.mark.usefixtures("impatient")
def test_a_wait_that_never_looks_idle_has_a_deadline_too(arena, bench, monkeypatch):
    monkeypatch.setattr("bots.isolation.forked.has_running_thread", lambda pid: True)  # a bad disk
    monkeypatch.setattr(clock, "WALL_FACTOR", 1)
    reason = bench.reason(rogue(arena, "stuck", "time.sleep(999)"), move_time=0.1)
    assert "no answer in 0.3 s (stuck.py, line 6)" in reason


@either_launcher
def test_a_time_out_shows_the_students_own_lines_and_none_of_ours(arena, bench):
    act = "print('thinking')\ndef search():\n    while True: view.sample(1)\nsearch()"
    record = bench.play(rogue(arena, "Zoë", act), move_time=0.2)
    assert re.search(
        r"over 0.2 s of CPU \(Zoë.py, line 8\), having used 0.\d+ s", record.forfeit.reason
    )
    assert record.outputs[0].splitlines() == [
        "thinking",
        "Stopped here (most recent call last):",
        '  File "Zoë.py", line 9, in act',
        '  File "Zoë.py", line 8, in search',
    ]


def test_a_traceback_has_none_of_our_frames(arena, bench):
    output = bench.play(rogue(arena, "ada", "view.sample(1).play('fly')")).outputs[0]
    assert re.findall(r'File "(.*?)"', output) == ["ada.py"]


@pytest.mark.parametrize("isolated", [True, False])
def test_a_move_that_ends_a_little_late_names_its_act(arena, isolated):
    act = "until = time.process_time() + 0.02\nwhile time.process_time() < until: pass" + MOVE
    record = play_game(load_game(), [rogue(arena, "late", act), "random"], 1, 0.005, isolated)
    assert re.search(
        r"over 0.005 s of CPU \(late.py, line [57]\), having used 0.0", record.forfeit.reason
    )


COUNTDOWN = """
readings = {view.time_left}
while view.time_left > 0.46: readings.add(view.time_left)
self.note = sorted(readings | {view.time_left}, reverse=True)
"""


@pytest.mark.parametrize("isolated", [True, False])
def test_time_left_counts_down_from_the_whole_allowance(arena, isolated):
    game, path = load_game(turn_cap=1), rogue(arena, "timed", COUNTDOWN + MOVE)
    record = play_game(game, [path, "random"], 1, 0.5, isolated)
    assert record.forfeit is None
    assert "[0.5, 0.49, 0.48, 0.47, 0.46]" in list(record.notes.values())[1:]


@either_launcher
def test_a_bot_cannot_spin_through_its_rivals_turn(arena, bench):
    spin = "def spin():\n    while True: pass\n"
    act = (
        spin
        + "if view.table.me.turn == 1 and (done := [m for m in view.moves if m.kind == 'done']):\n"
    )
    act += "    threading.Timer(0.1, spin).start()\n    return done[0]" + MOVE
    record = bench.play(rogue(arena, "spins", act), move_time=0.1, rival=Dawdler())
    assert "over 0.1 s of CPU between moves" in record.forfeit.reason


FILL = "for _ in range({}): KEPT.append(tempfile.{}); KEPT[-1].write(bytes({})); KEPT[-1].flush()"


@either_launcher
def test_scratch_bytes_are_limited_over_all_a_processs_games(arena, bench):
    act = ONCE + FILL.format(6, "NamedTemporaryFile(delete=False)", 10 << 20) + MOVE
    hoard = rogue(arena, "hoard", act, top="; KEPT = []")
    assert bench.play(hoard, seed=1).forfeit is None
    assert re.search(
        r"kept 1\d\d MB in TMPDIR, and the limit is 100 MB", bench.reason(hoard, seed=2)
    )
    assert bench.play(hoard, seed=3).forfeit is None


@either_launcher
def test_scratch_files_are_limited(arena, bench):
    act = ONCE + IN_SCRATCH + "open('a', 'w')\nfor n in range(11000): os.link('a', str(n))" + MOVE
    assert "limit of 10,000 files and folders" in bench.reason(rogue(arena, "many", act))


@confined
@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (FILL.format(12, "TemporaryFile()", 10 << 20), "in TMPDIR, and the limit is 100 MB"),
        (FILL.format(1, "TemporaryFile()", 70 << 20), "The limit for one file is 64 MB"),
        (FILL.format(300, "TemporaryFile()", 1), "The limit is 256 open files"),
        ("while True: KEPT.append(bytes(10**8))", "ran out of memory, with 1024 MB allowed"),
        (
            IN_SCRATCH + "for _ in range(99): os.mkdir('c' * 99); os.chdir('c' * 99)",
            "cannot be measured",
        ),
    ],
    ids=["deleted files", "one file", "open files", "memory", "long paths"],
)
def test_greed_forfeits_with_the_figure(arena, bench, act, reason):
    assert reason in bench.reason(rogue(arena, "greedy", ONCE + act + MOVE, top="; KEPT = []"))


@either_launcher
def test_memory_is_limited(arena, bench):
    path = rogue(arena, "eats", "hoard = b'x' * (200 << 20)\ntime.sleep(3)")
    assert "ran out of memory, with 128 MB allowed" in bench.reason(path, memory=128)


SHARE = """if (!turn) for (int n = 0; n < 20; n++) {
    char *region = mmap(0, 32 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    memset(region, 1, 32 << 20);
    %s;
}"""


@confined
@pytest.mark.external
@pytest.mark.parametrize(
    "hiding", ["madvise(region, 32 << 20, MADV_DONTNEED)", "munmap(region + 4096, 8191 * 4096)"]
)
def test_shared_memory_counts_though_its_pages_are_dropped(arena, bench, hiding):
    reason = bench.reason(c_program(arena, "shares", SHARE % hiding), memory=128)
    assert re.search(r"ran out of memory, with 128 MB allowed: it held \d+ MB", reason)


@either_launcher
@pytest.mark.external
def test_a_bot_that_answers_without_reading_cannot_fill_our_memory(arena, bench, monkeypatch):
    monkeypatch.setattr("bots.isolation.process.MOST_UNREAD", 10_000)
    blind = r"""while (1) puts("{\"request\": 1}");"""
    monkeypatch.setattr("bots.isolation.remote.MOST_REQUESTS", 10**6)
    assert "does not read the messages" in bench.reason(c_program(arena, "blind", blind))
