"""The ladder: how well it spends its games, and what it costs the people at the site's tables."""

import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack
from itertools import repeat
from pathlib import Path
from time import perf_counter

import httpx2

from arena import Arena
from arena.starters import python_starter
from benchmarks import planted, site
from benchmarks.figures import ARENA, Figure, at_most
from tournaments.schedule.pairing import PLACING_DEALS

FIELDS = 10
STUDENTS = 60
GAMES_A_LOOK = 100


def share_of_a_round_robin(sizes):
    """For each number of deals, the share of its games by which the ladder has ordered as well."""
    fields = [planted.planted(seed) for seed in range(FIELDS)]
    ladders = [planted.ladder_of(seed, truth) for seed, truth in enumerate(fields)]
    games = 0
    for deals in sizes:
        whole = deals * STUDENTS * (STUDENTS - 1)
        # A round robin is quick, so each field plays it several times.
        wanted = statistics.fmean(
            planted.disorder(planted.round_robin(f"{seed} {again}", truth, deals), truth)
            for seed, truth in enumerate(fields)
            for again in range(5)
        )
        reached = 1.0
        while reached > wanted and games < whole:
            games += GAMES_A_LOOK
            for ladder in ladders:
                ladder.play(lambda: ladder.games >= games)  # noqa: B023
            if games > STUDENTS * 10:  # by when everyone has a rating
                pairs = zip(ladders, fields, strict=True)
                reached = statistics.fmean(planted.disorder(a.fit(), truth) for a, truth in pairs)
        detail = f"({games:,} of {whole:,} games; {wanted:.1%} of pairs misordered)"
        what = f"Games to order as a round robin of {deals} deal(s) does"
        yield at_most(what, games / whole, 0.7, "{:.0%}", detail)


def newcomers():
    """Uploads arrive on a ladder that is still busy with all the others."""
    games = []
    errors = []
    for seed in range(FIELDS):
        ladder = planted.ladder_of(seed, planted.planted(seed))
        rng = random.Random(seed)
        ladder.play(lambda: ladder.games >= 4000)  # noqa: B023
        for number in range(10):
            strength = rng.gauss(1500, 300)
            before = ladder.games
            key = ladder.upload(f"entry {number}", strength)
            ladder.play(lambda: ladder.tally.deals_of(key) >= PLACING_DEALS)  # noqa: B023
            games.append(ladder.games - before)
            elos = ladder.fit()
            shift = statistics.fmean(
                elos[o] - ladder.strengths[p] for o, p in ladder.places.items()
            )
            errors.append(elos[f"entry {number}"] - shift - strength)
    error = statistics.fmean(each**2 for each in errors) ** 0.5
    detail = f"(median {statistics.median(games):.0f}; its own: {2 * PLACING_DEALS})"
    yield at_most(
        "The ladder's games until an upload is rated, at most", max(games), 100, "{}", detail
    )
    yield Figure("That rating's error, root mean square", f"{error:.0f} Elo")


async def upload(client, token, mark):
    """Upload a bot, and wait for its verdict as its page does. Return the seconds to each."""
    source = f"{python_starter('mmoist')}\nMARK = {mark!r}\n"
    headers = {"Authorization": f"Bearer {token}"}
    began = perf_counter()
    sent = await client.post("/submissions", files={"file": ("bot.py", source)}, headers=headers)
    found = sent.raise_for_status().json()
    stored = perf_counter() - began
    while found["status"] == "checking":
        found = (await client.get(f"/submissions/{found['id']}?wait=true", headers=headers)).json()
    assert found["status"] == "accepted", found
    return stored, perf_counter() - began


async def all_upload(url, mark, tokens):
    """Each student has a connection of their own. All begin when a line is typed."""
    async with AsyncExitStack() as stack:
        options = {"base_url": f"{url}/api/v1", "timeout": 600, "verify": False, "trust_env": False}
        clients = [await stack.enter_async_context(httpx2.AsyncClient(**options)) for _ in tokens]
        await clients[0].get("/health")
        print(flush=True)
        input()
        times = await asyncio.gather(*map(upload, clients, tokens, repeat(mark)))
    print(*map(max, zip(*times, strict=True)))


def start_uploads(address, mark, tokens):
    """In a process of their own, so that they do not hold up the players' clocks."""
    command = [sys.executable, "-m", __name__, f"http://{address}", str(mark), *tokens]
    uploads = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    uploads.stdout.readline()
    return uploads


async def waits(address, tables, uploads=None):
    players = await site.seated(address, ["heuristic"] * tables)
    if uploads:
        print(file=uploads.stdin, flush=True)
    found = await site.played(players, most=site.PACED_MOVES, think=site.THINK)
    await site.leave(players)
    return found


def tables_beside_a_contest(tables, rounds):
    """Quiet and busy spells take turns. Together they must keep within the limit on new tables."""
    quiet = []
    busy = []
    stored = []
    checked = []
    games = 0
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder, "arena.db")) as arena:
        arena.init_contest(paused=True)
        tokens = [arena.add_user(f"student {number}").token for number in range(STUDENTS)]
        command = [*ARENA, "serve", "--port", "0", "--db", str(Path(folder, "arena.db"))]
        with site.served(command) as (_, address):
            asyncio.run(site.warm_up(address))
            start_uploads(address, "first", tokens).communicate("\n")
            for number in range(rounds):
                quiet += asyncio.run(waits(address, tables))
                arena.set_contest(paused=False)
                uploads = start_uploads(address, number, tokens)
                before = arena.ladder().games
                busy += asyncio.run(waits(address, tables, uploads))
                games += arena.ladder().games - before
                slowest = uploads.communicate()[0].split()
                stored.append(float(slowest[0]))
                checked.append(float(slowest[1]))
                arena.set_contest(paused=True)
                asyncio.run(asyncio.sleep(2))
    assert games, "the ladder did not run"
    slow = site.p95(busy)
    usual = site.p95(quiet)
    detail = f"({slow * 1000:.1f} ms against {usual * 1000:.1f} ms; {games:,} ladder games)"
    yield at_most(
        f"Moves at {tables} tables beside 60 uploads, 95th percentile",
        slow / usual,
        2,
        "{:.1f}x",
        detail,
    )
    yield Figure(
        "The last of those uploads",
        f"stored in {max(stored):.1f} s, checked in {max(checked):.0f} s",
    )


def measure():
    yield from share_of_a_round_robin([1, 2, 4])
    yield from newcomers()
    yield from tables_beside_a_contest(STUDENTS, rounds=6)
    yield from tables_beside_a_contest(site.TABLES, rounds=2)


if __name__ == "__main__":
    asyncio.run(all_upload(sys.argv[1], sys.argv[2], sys.argv[3:]))
