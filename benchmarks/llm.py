"""How well games overlap while they wait for a slow server."""

import tempfile
from pathlib import Path

from arena import load_game
from benchmarks.figures import at_least, seconds
from tests.llm.server import Scripted
from tournaments import runner
from tournaments.runner.spending import Limits, check_servers
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise
from tournaments.store import open_store

DELAY = 0.25


def calls_a_second(concurrency, deals):
    with (
        Scripted(DELAY) as server,
        tempfile.TemporaryDirectory() as folder,
        open_store(Path(folder, "db"), create=True) as store,
    ):
        terms, limits = terms_for(load_game(turn_cap=3)), Limits(concurrency)
        tournament = store.create(organise(terms, [server.spec(), "heuristic"], deals, seed="1"))
        check_servers(tournament.bots)
        spent = seconds(lambda: runner.run(store, tournament, limits=limits))
        return len(server.requests) / spent


def measure():
    one, many = calls_a_second(1, 2), calls_a_second(16, 40)
    detail = f"({many:.1f} against {one:.1f} calls/s)"
    yield at_least("16 games at once / one, on a slow server", many / one, 10, "{:.1f}x", detail)
