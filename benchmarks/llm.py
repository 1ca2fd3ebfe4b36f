"""How well games overlap while they wait for a slow server."""

import tempfile
from pathlib import Path
from threading import Event

from arena import Arena
from benchmarks.figures import at_least, seconds
from tests.bots.llm.server import Scripted

DELAY = 0.25
STOPPED = Event()
STOPPED.set()


def calls_a_second(concurrency, deals):
    with (
        Scripted(DELAY) as server,
        tempfile.TemporaryDirectory() as folder,
        Arena(Path(folder, "db")) as arena,
    ):
        bots = [server.spec(), "heuristic"]
        short = {"turn_cap": 3}
        # Stopped at once, so that the start of the database and the client is not timed.
        arena.run_tournament(bots, set=short, deals=deals, seed=1, name="t", stop=STOPPED)
        spent = seconds(lambda: arena.resume("t", concurrency=concurrency))
        return len(server.requests) / spent


def measure():
    one = calls_a_second(1, 2)
    many = calls_a_second(16, 40)
    detail = f"({many:.1f} against {one:.1f} calls/s)"
    yield at_least("16 games at once / one, on a slow server", many / one, 10, "{:.1f}x", detail)
