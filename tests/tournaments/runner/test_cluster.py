"""A real Dask scheduler and workers on loopback, each in a folder of its own."""

import json
import os
import signal
import subprocess
import sys

import pytest

from engine.mmoist.game import Mmoist
from tests.command import wait_until

pytestmark = pytest.mark.external
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.start(
            "scheduler", "--port", "0", "--scheduler-file", "address.json", until="dashboard at"
        )
        file = folder / "address.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, kind, *arguments, until):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *arguments, *LOOPBACK]
        log = self.folder / f"{len(self.processes)}.log"
        env = {key: value for key, value in os.environ.items() if key != "ARENA_DB"}
        with log.open("w") as file:
            self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=file, env=env))
        wait_until(lambda: until in log.read_text())
        return self.processes[-1]

    def worker(self, *more):
        return self.start(
            "worker", self.address, "--nthreads", "1", "--no-nanny", *more, until="Registered to"
        )


@pytest.fixture
def dask(tmp_path_factory):
    cluster = Dask(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


CURIOUS = """
import os
try:
    os.listdir(os.path.dirname(os.getcwd()))
except PermissionError:
    return self.rng.choice(view.moves)
"""


@pytest.mark.release
def test_a_cluster_plays_the_local_games_even_if_a_worker_is_killed(arena, dask):
    victim, _ = dask.worker(), dask.worker()
    arena("rules", "--export-deck", "deck.toml")
    model = arena.write("m.npz", "")
    model.write_bytes((Mmoist.parts.data / "models/mmoist.npz").read_bytes())
    field = arena.bot("curious.py", CURIOUS), "ml:model=m.npz", "mcts:sims=5", "--deck", "deck.toml"
    terms = "--deals", 60, "--seed", 1, "--name", "t"
    run = arena.start("tournament", "run", *field, *terms, "--cluster", dask.address, "--json")
    wait_until(lambda: arena.stored_games() > 20)
    victim.kill()
    assert arena.stored_games() < 360
    result = json.loads(run.communicate(timeout=200)[0])
    assert [row["forfeits"] for row in result["standings"]] == [0] * 3
    arena.run(*field, *terms, "--db", "local.db")
    assert arena.export("t") == arena.export("t", "--db", "local.db")


def test_a_cluster_plays_to_a_margin_and_by_the_clock(arena, dask):
    dask.worker()
    terms = "heuristic", "ml", "casual:whims=0.1", "--margin", 40, "--seed", 1, "--name", "t"
    rated = arena.run(*terms, "--cluster", dask.address)
    arena.run(*terms, "--db", "local.db")
    assert arena.export("t") == arena.export("t", "--db", "local.db")
    longer = arena.json("tournament", "extend", "t", "--within", "3s", "--cluster", dask.address)
    assert longer["games"] == longer["scheduled"] > rated["games"]


def test_a_cluster_that_cannot_serve_gets_a_sentence(arena, dask):
    command = "tournament", "run", "random", "heuristic", "--cluster", dask.address
    assert "no workers" in arena.refuses(*command, status=1)
    newer = "from engine.mmoist.game import Mmoist\nMmoist.version = 2\n"
    (dask.folder / "newer.py").write_text(newer)
    odd = dask.worker("--preload", "newer.py")
    assert "is refused. These games were played under version 1" in arena.refuses(
        *command, status=1
    )
    odd.terminate()
    odd.wait()
    assert arena.stored_games() == 0

    dask.worker()
    run = arena.start(*command, "--deals", 10**6)
    wait_until(arena.stored_games)
    dask.processes[0].kill()
    error = run.communicate(timeout=100)[1]
    assert "Error: The cluster failed" in error
    assert run.returncode == 1
    assert "Traceback" not in error


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_ends_a_run_even_while_results_are_arriving(arena, dask):
    dask.worker()
    for _ in range(5):
        before = arena.stored_games()
        table = "heuristic", "casual", "--deals", 100_000, "--cluster", dask.address
        run = arena.start("tournament", "run", *table)
        wait_until(lambda before=before: arena.stored_games() > before)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130


def test_a_ladder_and_its_final_are_played_on_a_cluster(arena, dask):
    dask.worker()
    arena("contest", "init", "--house-bot", "heuristic", "--deadline", "now")
    arena("bot", "submit", arena.bot("ada.py"))
    done = arena("contest", "play", "--cluster", dask.address, "--json")
    assert "must wait" not in done.stderr
    ladder = json.loads(done.stdout)
    assert ladder["state"] == "resting"
    assert ladder["games"] >= 100
    assert arena.json("contest", "final", "--deals", 2, "--cluster", dask.address)["games"] == 4
    dask.processes[-1].terminate()
    dask.processes[-1].wait()
    arena("bot", "submit", arena.bot("bob.py"))
    assert "no workers" in arena.refuses("contest", "play", "--cluster", dask.address, status=1)


def test_tuning_on_a_cluster_finds_what_it_finds_here(arena, dask):
    dask.worker()
    command = "tune", "casual", "--param", "whims=0:1", "--games", 64, "--seed", 1
    assert arena.json(*command, "--cluster", dask.address) == arena.json(*command)


@pytest.mark.release
def test_a_worker_needs_the_contests_libraries_and_keeps_entries_to_them(arena, dask):
    arena("contest", "init", "--house-bot", "heuristic", "--package", "mdurl", "--deadline", "now")
    act = "import mdurl\ntry:\n    import rich\nexcept ImportError:\n    return view.moves[0]"
    arena("bot", "submit", arena.bot("ada.py", act))
    older = dask.folder / "older/mdurl-0.0.1.dist-info"
    older.mkdir(parents=True)
    (older / "METADATA").write_text("Name: mdurl\nVersion: 0.0.1\n")
    (dask.folder / "first.py").write_text(f"import sys\nsys.path.insert(0, {str(older.parent)!r})")
    odd = dask.worker("--preload", "first.py")
    run = "tournament", "run", "--submitted", "random", "--deals", 2, "--cluster", dask.address
    assert "and it has 0.0.1" in arena.refuses(*run, status=1)
    odd.terminate()
    odd.wait()
    dask.worker()
    assert [row["forfeits"] for row in arena.json(*run)["standings"]] == [0, 0]
