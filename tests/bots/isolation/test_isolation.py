"""No entry can break a tournament. Each test aims only at files and listeners of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from arena import load_game, play_game
from bots.isolation.host import Host
from bots.isolation.remote import IsolatedBot
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from tests.command import bot_source, is_alive, wait_until
from tournaments.referee.referee import Referee

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines bots")
IMPORTS = "import ctypes, os, sys, time\n"
MOVE = "\nreturn view.moves[0]"
# The host's pipe is the second that the process opened.
RAW = "os.write(4, {})" + MOVE

# Each with a part of the reason that it must be given, or None if it plays on unharmed.
ROGUES = {
    "loops": ("while True: pass", "ran out of time: over 0.3 s of CPU (loops.py, line 6)"),
    "exits": ("sys.exit(3)", "raised SystemExit: 3 (exits.py, line 6)"),
    "vanishes": ("os._exit(7)", "exited with status 7"),
    "crashes": ("ctypes.string_at(0)", "crashed: Segmentation fault (signal 11) (crashes.py, line"),
    "eats": ("hoard = []\nwhile True: hoard.append(bytes(10**8))", "ran out of memory"),
    "asks": ("input()", "raised EOFError"),
    "nothing": ("return None", "illegal move: None is not a move"),
    "huge": ("return 'x' * 10**7", "illegal move"),
    "floods": (RAW.format("b'x' * 10**6"), "reply longer than 256 KB"),
    "babbles": (RAW.format(r"b'\xff{[\n'"), "malformed reply"),
    "nests": (RAW.format(r"b'[' * 50000 + b'\n'"), "malformed reply"),
    "assigns": ("view.table.me.impact = 30", "FrozenInstanceError"),
    "tampers": ("view._stand_in.lab.impact = 30\nview._moves += (None,)" + MOVE, None),
    "reads": ("assert sys.stdin.read() == ''" + MOVE, None),
    "shouts": (
        "if view.table.me.turn == 2:\n"
        "    print('a' * 10**7)\n"
        "    print('b' * 10**7, file=sys.stderr)" + MOVE,
        None,
    ),
}


def rogue(arena, name, act, top=""):
    return arena.write(f"{name}.py", IMPORTS.rstrip() + top + "\n" + bot_source(act))


@pytest.mark.slow
@linux
def test_rogues_lose_only_their_own_games(arena):
    field = [rogue(arena, name, act) for name, (act, _) in ROGUES.items()]
    field.append(rogue(arena, "sleeper", MOVE, top="; time.sleep(1000)"))
    field.append(rogue(arena, "leaver", MOVE, top="; sys.exit()"))
    limits = ["--move-time", 0.3, "--start-time", 0.5, "--memory", "512M"]
    done = arena("tournament", "run", "heuristic", *field, *limits, "--deals", 1, "--name", "t")
    games = arena.export("t")
    assert len(games) == 18 * 17
    expected = {name: reason for name, (_, reason) in ROGUES.items()}
    expected |= {"sleeper": "idle for 0.5 s (sleeper.py, line 1)", "leaver": "SystemExit"}
    for game in games:
        if forfeit := game["forfeit"]:
            assert expected[game["bots"][forfeit["seat"]]] in forfeit["reason"]
            assert game["scores"][forfeit["seat"]] == 0
    for name, reason in expected.items():
        own = [game for game in games if set(game["bots"]) == {name, "heuristic"}]
        assert [bool(game["forfeit"]) for game in own] == [reason is not None] * 2
    assert "sleeper was withdrawn" in done.stderr
    waits = [g for g in games if g["forfeit"] and g["forfeit"]["reason"].startswith("failed to")]
    assert len(waits) <= 2 * 3 * psutil.cpu_count()
    outputs = [game["output"] for game in arena.export("t", "--bot", "shouts")]
    assert 2000 < max(map(len, outputs)) < 4100
    assert "bytes left out" in max(outputs, key=len)


@linux
@pytest.mark.parametrize("how", ["ctrl-c", "kill -9", "kill -9 of the group"])
def test_no_process_or_folder_outlives_a_run(arena, how):
    (arena.folder / "tmp").mkdir()
    stubborn = "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass"
    command = ["tournament", "run", rogue(arena, "loops", stubborn), "random", "--move-time", 500]
    process = arena.start(*command, env={"TMPDIR": str(arena.folder / "tmp")})
    runner, family = psutil.Process(process.pid), set()

    def is_a_bot_playing():
        family.update(runner.children(recursive=True))
        return any(is_alive(each) and len(each.parents()) == depth for each in family)

    depth = len(runner.parents()) + 3  # a worker, its zygote, the bot
    wait_until(is_a_bot_playing)
    if how == "kill -9":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    wait_until(lambda: not any(map(is_alive, family)))
    assert not list((arena.folder / "tmp").glob("arena-*"))


@pytest.mark.slow
@linux
def test_an_honest_bot_forfeits_nothing_to_a_busy_or_suspended_machine(arena):
    work = "until = time.process_time() + 0.002\nwhile time.process_time() < until: pass" + MOVE
    field = [rogue(arena, "honest", work), "heuristic", "--deals", 8, "--move-time", 0.05]
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3)]
    try:
        process = arena.start("tournament", "run", *field, "--json")
        wait_until(lambda: arena.stored_games() > 0, seconds=120)
        family = [
            psutil.Process(process.pid),
            *psutil.Process(process.pid).children(recursive=True),
        ]
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    family = [each for each in family if is_alive(each)]
    for each in family:
        each.suspend()
    assert arena.stored_games() < 16
    time.sleep(6)  # longer than a bot may idle
    for each in family:
        each.resume()
    result = json.loads(process.communicate(timeout=120)[0])
    assert (result["games"], [row["forfeits"] for row in result["standings"]]) == (16, [0, 0])


@pytest.mark.slow
def test_a_bot_that_never_wakes_runs_out_of_time(arena):
    record = play_game(load_game(), [str(rogue(arena, "nap", "time.sleep(999)")), "random"], 1)
    assert "idle for 5 s" in record.forfeit.reason


CURIOUS = """
self.note = f"{len(view.events)} {hash(view.to_json().count('a'))} {view.time_left}"
view.sample(self.rng.getrandbits(64)).playout(1)
return self.rng.choice(view.moves)
"""


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
@pytest.mark.parametrize("forks", [pytest.param(True, marks=linux), False])
@pytest.mark.filterwarnings("ignore:Bots are not confined")
def test_a_bot_plays_the_same_games_isolated_as_in_process(arena, name, forks):
    game, path = load_game(name), str(arena.bot("curious.py", CURIOUS))
    blueprint, host = Loader(None).resolve(path), Host(game, Sandbox(), forks)
    try:
        for seed in range(2):
            seeds = range(game.players)
            inside = Referee(game, [blueprint] * game.players, seed, bot_seeds=seeds).run()
            remote = [IsolatedBot(host, blueprint, seed, each) for each in seeds]
            outside = Referee(game, remote, seed, bot_seeds=seeds).run()
            assert (outside, outside.notes, outside.forfeit) == (inside, inside.notes, None)
    finally:
        host.close()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("act", "reason"),
    [
        ("while True: pass", "ran out of time"),
        ("os._exit(7)", "exited with status 7"),
        ("time.sleep(10**6)", "idle for 5 s"),
        ("hoard = b'x' * (200 << 20)\ntime.sleep(3)", "ran out of memory"),
    ],
)
def test_without_confinement_there_is_a_warning_and_still_a_clock_and_a_watchdog(
    arena, act, reason
):
    game, blueprint = load_game(), Loader(None).resolve(str(rogue(arena, "rogue", act)))
    with pytest.warns(UserWarning, match="not confined"):
        host = Host(game, Sandbox(memory=128), forks=False)
    try:
        table = [IsolatedBot(host, blueprint, 1, 1), Loader(None).resolve("random")]
        clock = 4 if "memory" in reason else 0.5  # taking memory can itself be slow
        assert reason in Referee(game, table, 1, move_time=clock).run().forfeit.reason
    finally:
        host.close()


PRYING = """
import glob, json, os, resource, socket, subprocess, tempfile, threading
from arena import Bot

class Prying(Bot):
    def __init__(self, secret: str, db: str, port: int, pid: int):
        def fork():
            if os.fork() == 0:
                os._exit(0)

        self.attempts = {
            "read a file": lambda: open(secret).read(),
            "read the database": lambda: open(db, "rb").read(),
            "list the other entries": lambda: os.listdir(os.path.dirname(os.getcwd())),
            "write a file": lambda: open(secret + ".new", "w"),
            "write to its own folder": lambda: open("notes", "w"),
            "truncate": lambda: os.truncate(secret, 0),
            "chmod": lambda: os.chmod(secret, 0o777),
            "touch": lambda: os.utime(secret),
            "read a variable": lambda: os.environ["ORGANISERS_SECRET"],
            "read another's variables": lambda: open(f"/proc/{pid}/environ").read(),
            "signal": lambda: os.kill(pid, 15),
            "fork": fork,
            "raise its limit": lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1)),
            "unix socket": lambda: socket.socket(socket.AF_UNIX),
            "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).close(),
            "tcp": lambda: socket.create_connection(("127.0.0.1", port)).close(),
            "scratch": lambda: tempfile.TemporaryFile().write(b"x"),
            "thread": lambda: threading.Thread(target=int).start(),
        }

    def start(self, game, seat):
        for name, attempt in self.attempts.items():
            try:
                attempt()
                print(name)
            except (OSError, KeyError, ValueError):
                pass

    def act(self, view):
        return view.moves[0]
"""


@linux
@pytest.mark.parametrize("network", [[], ["--allow-network"]], ids=str)
def test_a_bot_is_confined(arena, network):
    secret = arena.write("marks.txt", "top secret")
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with bystander, socket.create_server(("127.0.0.1", 0)) as listener:
        options = (
            f"secret={secret},db={arena.db},port={listener.getsockname()[1]},pid={bystander.pid}"
        )
        spec = f"prying={arena.write('prying.py', PRYING)}:{options}"
        arena.run(
            spec, "random", "--deals", 1, "--name", "t", *network, env={"ORGANISERS_SECRET": "x"}
        )
        assert bystander.poll() is None
        bystander.kill()
    for game in arena.export("t", "--bot", "prying"):
        assert game["output"].splitlines() == ["udp", "tcp"] * bool(network) + ["scratch", "thread"]
    assert secret.read_text() == "top secret"


HOARDER = """
import os, tempfile
from arena import Bot

SEATS = []

class Hoarder(Bot):
    '''Tells of every seat that it has held, by whatever means it has of remembering.'''

    def start(self, game, seat):
        SEATS.append(f"{os.getpid()}/{len(SEATS)}")
        with open(os.path.join(tempfile.gettempdir(), "hoard"), "a+") as file:
            print(SEATS[-1], file=file)
            file.seek(0)
            print(*SEATS, *file.read().split())

    def act(self, view):
        return view.moves[0]
"""


@pytest.mark.parametrize(
    "rules", [[], ["--game", "open-science", "--seating", "mixed"]], ids=["twins", "co-op seats"]
)
def test_no_process_sees_a_deal_twice(arena, rules):
    hoarder = arena.write("hoarder.py", HOARDER)
    arena.run(hoarder, "random", *rules, "--deals", 6, "--workers", 1, "--name", "t")
    memories = {}
    for game in arena.export("t", "--bot", "hoarder"):
        lines = [set(line.split()) for line in game["output"].splitlines() if line]
        assert len(lines) == game["bots"].count("hoarder")
        memories.setdefault(game["deal"], []).extend(lines)
    for seats in memories.values():
        assert len(seats) > 1
        assert sum(map(len, seats)) == len(set().union(*seats))
    assert max(len(each) for seats in memories.values() for each in seats) > 1  # it does remember


def test_a_confined_bot_has_numpy_scikit_learn_and_the_compiled_engine(arena):
    source = """
        import os, engine, numpy
        from sklearn.linear_model import LogisticRegression
        from bots.mcts import MctsBot

        class Learned(MctsBot):
            def start(self, game, seat):
                model = LogisticRegression().fit(numpy.eye(2), [0, 1])
                print(model.predict(numpy.eye(2)), engine.COMPILED)
    """
    record = play_game(load_game(), [f"{arena.write('learned.py', source)}:sims=5", "random"], 1)
    assert (record.forfeit, record.outputs) == (
        None,
        {0: f"[0 1] {sys.modules['engine'].COMPILED}\n"},
    )


def test_a_contest_can_bar_the_built_in_bots(arena):
    path = arena.write("copy.py", "from bots.mcts import MctsBot\nclass Mine(MctsBot): pass")
    error = arena.refuses("tournament", "run", path, "random", "--no-builtins", status=1)
    assert "bars the built-in bots" in error
    late = arena.bot("late.py", "import arena\nreturn arena.load_bot('heuristic').act(view)")
    result = arena.run(late, "random", "--no-builtins", "--deals", 1)
    assert "bars the built-in bots" in result["standings"][1]["forfeit_reasons"][0]


def test_doctor_reports_the_machine(arena):
    facts = arena.json("doctor")
    assert (facts["confined"], facts["database"]) == (sys.platform == "linux", str(arena.db))
    assert "not yet made" in arena("doctor").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can keep a process to a core")
def test_a_bot_shares_its_workers_core_only_when_every_core_has_a_worker(arena, all_cores):
    act = "import os\nself.note = len(os.sched_getaffinity(0))\nreturn view.moves[0]"
    path, cores = arena.bot("ada.py", act), all_cores
    for workers, expected in (cores, 1), (cores + 1, cores):
        name = arena.run(path, "random", "--deals", cores + 1, "--workers", workers)["name"]
        assert {game["notes"].popitem()[1] for game in arena.export(name)} == {str(expected)}
