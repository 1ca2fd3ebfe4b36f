"""The site with 200 live tables, beside a bare WebSocket echo on the same stack.

Each table is a browser's: made by the front page's form, and played over its socket to the end.
"""

import asyncio
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode

import psutil
from websockets.asyncio.client import connect

from benchmarks.figures import ARENA, Figure, at_most

TABLES = 200
EXPERTS = 20
IN_FLIGHT = 16  # moves that await an answer, at most
ROUNDS = 3
THINK = 1.0  # seconds between a table's moves on average, when they are paced
PACED_MOVES = 12
BUTTONS = [
    re.compile(f'{before}data-do="move" data-value="([0-9 ]+)"')
    for before in ('class="piece card [a-z ]+ playable".*?', 'class="action usual main"[^>]*', "")
]
ECHO = """
import socket, uvicorn
from fastapi import FastAPI, WebSocket

app = FastAPI()

@app.websocket("/")
async def echo(peer: WebSocket):
    await peer.accept()
    async for text in peer.iter_text():
        await peer.send_text(text)

listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
options = {"ws": "websockets-sansio", "ws_per_message_deflate": False, "log_config": None}
uvicorn.Server(uvicorn.Config(app, **options)).run([listener])
"""


@contextmanager
def served(command):
    """Yield a server's process and its address."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield psutil.Process(process.pid), re.search(r"//(\S+)", process.stdout.readline())[1]
        finally:
            process.terminate()


@contextmanager
def site():
    with tempfile.TemporaryDirectory() as folder:
        command = [*ARENA, "serve", "--port", "0", "--db", str(Path(folder, "arena.db"))]
        with served(command) as (process, address):
            asyncio.run(warm_up(address))
            yield process, address


def cpu(process):
    return sum(process.cpu_times()[:2])


class Player:
    """Plays a card if it can, and otherwise ends its turn."""

    async def sit(self, address, opponent):
        form = urlencode({"game": "mmoist", "others": opponent})
        http = HTTPConnection(address)
        http.request("POST", "/tables", form, {"Content-Type": "application/x-www-form-urlencoded"})
        response = http.getresponse()
        cookie = {"Cookie": response.getheader("Set-Cookie").partition(";")[0]}
        http.close()
        url = f"ws://{address}{response.getheader('Location')}/socket"
        self.socket = await connect(url, additional_headers=cookie, proxy=None)
        await self.receive()
        return self

    async def receive(self):
        facts, _, board = (await self.socket.recv()).partition("\n")
        self.frame = json.loads(facts) | {"html": board}

    async def play(self, gate, most=1000, think=0.0):
        """Return the seconds that each move took to be acknowledged."""
        waits = []
        while len(waits) < most and 'id="result"' not in self.frame["html"]:
            if not self.frame["is_deciding"]:
                await self.receive()
                continue
            await asyncio.sleep(random.uniform(0, 2 * think))
            number = self.frame["number"]
            value = next(found[1] for each in BUTTONS if (found := each.search(self.frame["html"])))
            async with gate:
                began = perf_counter()
                await self.socket.send(json.dumps({"do": "move", "number": number, "value": value}))
                await self.receive()
                waits.append(perf_counter() - began)
            assert self.frame["number"] > number, self.frame
        return waits


async def seated(address, opponents):
    return [await Player().sit(address, opponent) for opponent in opponents]


async def played(players, **pace):
    gate = asyncio.Semaphore(IN_FLIGHT)
    waits = await asyncio.gather(*(each.play(gate, **pace) for each in players))
    return [wait for each in waits for wait in each]


async def leave(players):
    await asyncio.gather(*(each.socket.close() for each in players))


async def warm_up(address):
    """Play a few games, so that templates are compiled and the pool has started."""
    players = await seated(address, ["expert"] + ["heuristic"] * 10)
    await played(players)
    await leave(players)


async def echo_cpu(process, address, messages=100, think=0.0):
    sockets = [await connect(f"ws://{address}/", proxy=None) for _ in range(TABLES)]
    gate = asyncio.Semaphore(IN_FLIGHT)
    began = cpu(process)

    async def chat(socket):
        for number in range(messages):
            await asyncio.sleep(random.uniform(0, 2 * think))
            async with gate:
                await socket.send(json.dumps({"do": "move", "number": number, "value": "12"}))
                json.loads(await socket.recv())

    await asyncio.gather(*map(chat, sockets))
    spent = cpu(process) - began
    await asyncio.gather(*(socket.close() for socket in sockets))
    return spent / (messages * TABLES)


async def move_cpu(process, address, **pace):
    """Return the server's CPU seconds for a move, and each move's wait."""
    players = await seated(address, ["heuristic"] * TABLES)
    began = cpu(process)
    waits = await played(players, **pace)
    spent = cpu(process) - began
    await leave(players)
    return spent / len(waits), waits


async def memory(process, address):
    """Return what the server grows by for each table in mid-game, with its connection."""
    before = process.memory_info().rss
    players = await seated(address, ["heuristic"] * TABLES)
    await played(players, most=15)
    grown = process.memory_info().rss - before
    await leave(players)
    return grown / TABLES


async def waits_beside_experts(address):
    players = await seated(address, ["expert"] * EXPERTS + ["heuristic"] * (TABLES - EXPERTS))
    waits = await played(players, most=PACED_MOVES, think=THINK)
    await leave(players)
    return waits


def p95(waits):
    return statistics.quantiles(waits, n=20)[-1]


def cpu_figure(what, moves, echoes):
    move = statistics.median(moves)
    echo = statistics.median(echoes)
    detail = f"({move * 1e6:.0f} us against {echo * 1e6:.0f} us)"
    return at_most(what, move / echo, 8, "{:.1f}x", detail)


def measure():
    with site() as ours:
        yield at_most(
            "Memory for a live table", asyncio.run(memory(*ours)) / 1000, 200, "{:.0f} kB"
        )

    quick = []
    quick_echoes = []
    paced = []
    paced_echoes = []
    plain = []
    beside = []
    for _ in range(ROUNDS):
        with site() as ours, served([sys.executable, "-c", ECHO]) as echo:
            quick.append(asyncio.run(move_cpu(*ours))[0])
            quick_echoes.append(asyncio.run(echo_cpu(*echo)))
            move, waits = asyncio.run(move_cpu(*ours, most=PACED_MOVES, think=THINK))
            paced.append(move)
            paced_echoes.append(asyncio.run(echo_cpu(*echo, PACED_MOVES, THINK)))
            plain += waits
            beside += asyncio.run(waits_beside_experts(ours[1]))
    yield cpu_figure("CPU for a move, over an echo: flat out", quick, quick_echoes)
    yield cpu_figure("The same, at a move a second a table", paced, paced_echoes)
    yield Figure("Acknowledgement at that pace, 95th percentile", f"{p95(plain) * 1000:.1f} ms")
    slower = p95(beside) / p95(plain)
    detail = f"({p95(beside) * 1000:.1f} ms)"
    yield at_most(f"The same, with {EXPERTS} tables facing expert", slower, 2, "{:.1f}x", detail)
