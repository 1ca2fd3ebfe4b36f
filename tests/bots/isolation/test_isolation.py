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
from tests.bots.isolation.entries import (
    IN_SCRATCH,
    IS_CONFINED,
    MOVE,
    ONCE,
    ROGUES,
    confined,
    rogue,
)
from tests.command import is_alive, wait_until
from tournaments.referee.referee import Referee

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and processes")
HOARD = "for _ in range(3): tempfile.NamedTemporaryFile(delete=False).write(bytes(50 << 20))\n"
COSTLY = ("loops", "blank-lines", "chatters", "threads", "digs", "hoard", "eats")
LATER = """
class Later(Mine):
    def act(self, view):
        return super().act(view) if view.table.me.turn > 1 else view.moves[0]
"""
SLEEPY = "if view.seat == 0 and view.table.me.turn > 3: time.sleep(4.5)" + MOVE


@pytest.fixture
def own_tmpdir(arena):
    (arena.folder / "tmp").mkdir()
    return {"TMPDIR": str(arena.folder / "tmp")}


def games_between(arena, tournament, names):
    games = [game for game in arena.export(tournament) if set(game["bots"]) <= set(names)]
    return {(game["deal"], *game["bots"]): (game["moves"], game["scores"]) for game in games}


@pytest.mark.slow
@linux
@pytest.mark.parametrize(
    "format", ["gauntlet", pytest.param("round-robin", marks=pytest.mark.release)]
)
def test_rogues_lose_only_their_own_games_and_leave_nothing(arena, own_tmpdir, format):
    faulty = {
        **ROGUES,
        "hoard": (HOARD + "time.sleep(1)", "the limit is 100 MB"),
        "eats": ("hoard = b'x' * (300 << 20)\ntime.sleep(1)", "ran out of memory"),
        "sleepy": (SLEEPY, "s in one game (sleepy.py, line 6)"),
    }
    field = [rogue(arena, name, act) for name, (act, _) in faulty.items()]
    for name in COSTLY:  # so that most of their rivals have forfeited first
        with (arena.folder / f"{name}.py").open("a", encoding="utf-8") as file:
            file.write(LATER)
    field.append(rogue(arena, "sleeper", MOVE, top="; time.sleep(1000)"))
    field.append(rogue(arena, "leaver", MOVE, top="; sys.exit()"))
    expected = {name: reason for name, (_, reason) in faulty.items()}
    expected |= {"sleeper": "idle for 1 s (sleeper.py, line 1)", "leaver": "SystemExit"}
    modest = "tempfile.TemporaryFile().write(bytes(1000))\nreturn self.rng.choice(view.moves)"
    honest = "heuristic", rogue(arena, "modest", modest)
    terms = "--move-time", 0.3, "--start-time", 1, "--memory", 256, "--deals", 1, "--seed", 1
    terms += "--format", format
    is_whole = format == "round-robin"
    command = "tournament", "run", *honest, *field, *terms, "--workers", 2, "--name", "all"
    done = arena(*command, env=own_tmpdir, spawn=True)
    assert ("sleeper was dropped" in done.stderr) == is_whole
    assert not list((arena.folder / "tmp").iterdir())

    games = arena.export("all")
    assert len(games) == (len(field) + 2 if is_whole else 2) * (len(field) + 1)
    for game in games:
        if forfeit := game["forfeit"]:
            name = game["bots"][forfeit["seat"]]
            is_late = name in COSTLY and "over 0.3 s of CPU" in forfeit["reason"]
            assert expected[name] in forfeit["reason"] or is_late
            assert game["scores"][forfeit["seat"]] == 0
    losers = {game["bots"][game["forfeit"]["seat"]] for game in games if game["forfeit"]}
    assert losers == set(expected)

    arena.run(*honest, *terms, "--name", "honest")
    alone = games_between(arena, "honest", ["heuristic", "modest"])
    assert len(alone) == 2
    assert games_between(arena, "all", ["heuristic", "modest"]) == alone


@linux
@pytest.mark.usefixtures("either_launcher")
def test_a_run_that_ends_leaves_no_process_and_no_folder(arena, own_tmpdir):
    act = ONCE + IN_SCRATCH + "self.note = os.getpid()\n"
    act += "for _ in range(1100): os.makedirs('c', exist_ok=True); os.chdir('c')\n"
    act += "os.mkdir(f'locked {self.rng.random()}', 0o500)" + MOVE
    terms = "--deals", 1, "--name", "t", "--move-time", 9
    result = arena.run(rogue(arena, "digs", act), "random", *terms, env=own_tmpdir, spawn=True)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]
    pids = [int(note) for game in arena.export("t") for note in game["notes"].values()]
    assert len(pids) == 2
    assert not any(map(psutil.pid_exists, pids))
    assert not list((arena.folder / "tmp").iterdir())


@linux
@pytest.mark.usefixtures("either_launcher")
@pytest.mark.parametrize("how", ["ctrl-c", "kill -9", "kill -9 of them all"])
def test_no_process_or_folder_outlives_a_run(arena, own_tmpdir, how):
    stubborn = "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
    stubborn += "tempfile.mkstemp('.playing')\nwhile True: pass"
    command = ["tournament", "run", rogue(arena, "loops", stubborn), "random", "--move-time", 500]
    process = arena.start(*command, env=own_tmpdir)
    wait_until(lambda: list((arena.folder / "tmp").glob("*/*/*.playing")))
    workers = psutil.Process(process.pid).children()
    family = psutil.Process(process.pid).children(recursive=True)
    if how == "kill -9 of them all":
        for worker in workers:
            worker.kill()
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
    assert result["games"] == 16
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]


CURIOUS = """
self.note = f"{view.time_left} {len(view.events)} {hash(view.to_json().count('a'))}"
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
            assert outside == inside
            assert outside.notes == inside.notes
            assert outside.forfeit is None
    finally:
        host.close()


def test_without_confinement_there_is_a_warning():
    with pytest.warns(UserWarning, match="not confined"):
        Host(load_game(), Sandbox(), forks=False).close()


PRYING = """
import ctypes, fcntl, os, resource, socket, subprocess, tempfile, threading
from arena import Bot

class Prying(Bot):
    def __init__(self, secret: str, db: str, port: int, pid: int):
        def fork():
            if os.fork() == 0:
                os._exit(0)

        def call(number, *arguments):
            libc = ctypes.CDLL(None, use_errno=True)
            if libc.syscall(number, -100, secret.encode(), *arguments) and ctypes.get_errno() == 1:
                raise PermissionError

        self.attempts = {
            "setxattrat": lambda: call(463, 0, b"user.x", None, 0),
            "removexattrat": lambda: call(466, 0, b"user.x"),
            "file_setattr": lambda: call(469, None, 0, 0),
            "list connections": lambda: open("/proc/net/tcp").read(),
            "list them by a thread": lambda: open(f"/proc/self/task/{os.getpid()}/net/tcp").read(),
            "hold up others' opening": lambda: fcntl.fcntl(open(__file__), fcntl.F_SETLEASE, 0),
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
        self.secret = secret

    def start(self, game, seat):
        ctypes.CDLL(None).chmod(self.secret.encode(), 0o777)
        for name, attempt in self.attempts.items():
            try:
                attempt()
                print(name)
            except (OSError, KeyError, ValueError):
                pass

    def act(self, view):
        return view.moves[0]
"""


@confined
@pytest.mark.parametrize("network", [[], ["--allow-network"]], ids=str)
@pytest.mark.usefixtures("cold_starts")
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
    assert not os.access(secret, os.X_OK)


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


@pytest.mark.usefixtures("cold_starts")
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
    assert record.forfeit is None
    assert record.outputs == {0: f"[0 1] {sys.modules['engine'].COMPILED}\n"}


@pytest.mark.usefixtures("cold_starts")
def test_a_contest_can_bar_the_built_in_bots(arena):
    path = arena.write("copy.py", "from bots.mcts import MctsBot\nclass Mine(MctsBot): pass")
    error = arena.refuses("tournament", "run", path, "random", "--no-builtins", status=1)
    assert "bars the built-in bots" in error
    late = arena.bot("late.py", "import arena\nreturn arena.load_bot('heuristic').act(view)")
    result = arena.run(late, "random", "--no-builtins", "--deals", 1)
    assert "bars the built-in bots" in result["standings"][1]["forfeit_reasons"][0]


def test_doctor_reports_the_machine(arena):
    facts = arena.json("doctor")
    assert facts["confined"] == IS_CONFINED
    assert facts["database"] == str(arena.db)
    assert "not yet made" in arena("doctor").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can keep a process to a core")
def test_a_bot_shares_its_workers_core_only_when_every_core_has_a_worker(arena, all_cores):
    act = "import os\nself.note = len(os.sched_getaffinity(0))\nreturn view.moves[0]"
    path, cores = arena.bot("ada.py", act), all_cores
    for workers, expected in (cores, 1), (cores + 1, cores):
        name = arena.run(path, "random", "--deals", cores + 1, "--workers", workers)["name"]
        assert {game["notes"].popitem()[1] for game in arena.export(name)} == {str(expected)}
