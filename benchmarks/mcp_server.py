"""`arena mcp` through the official client, beside a server of the same SDK that does nothing."""

import json
import random
import statistics
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path
from time import perf_counter

import anyio
import psutil
from mcp import ClientSession, StdioServerParameters, stdio_client

from benchmarks.figures import ARENA, Figure, at_most

IDLE_SERVER = """
from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel

class Answer(BaseModel):
    id: int

server = MCPServer("idle", log_level=None)

@server.tool()
def nothing(id: int) -> Answer:
    return Answer(id=id)

server.run()
"""
STARTS = 5
THINKING = 3  # seconds, before a model's first call
MOVES = 400


class Timed:
    """A client, with the CPU time that its server has used."""

    def __init__(self, session, process):
        self.session = session
        self.process = process

    @property
    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    async def call(self, tool, **arguments):
        """Return a result, and its seconds on the wall."""
        began = perf_counter()
        result = await self.session.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content, perf_counter() - began


@asynccontextmanager
async def connected(command):
    before = psutil.Process().children()
    server = StdioServerParameters(command=command[0], args=command[1:])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        await session.list_tools()
        (process,) = (each for each in psutil.Process().children() if each not in before)
        yield Timed(session, process)


async def starting(ours, idle):
    times = []
    for _ in range(STARTS):
        async with connected(idle) as client:
            theirs = client.cpu
        async with connected(ours) as client:
            ready = client.cpu
            await anyio.sleep(THINKING)
            thought = client.cpu
            await client.call("new_game")
            times.append((theirs, ready, client.cpu - thought))
    theirs, ready, first = map(statistics.median, zip(*times, strict=True))
    detail = f"({ready:.2f} s of CPU, and {theirs:.2f} s)"
    return [
        at_most("MCP: start, over an idle server's", ready / theirs, 1.5, "{:.2f}x", detail),
        Figure("MCP: the first new_game", f"{first:.2f} s of CPU"),
    ]


async def moving(ours, idle, game):
    """Random moves against `heuristic`, or beside it. Each is stored, with the bots' answers."""
    rng = random.Random(1)
    waits = []
    idle_waits = []
    sizes = []
    async with connected(ours) as client, connected(idle) as other:
        position = {"is_over": True}
        while len(waits) < MOVES:
            if position["is_over"]:
                position, _ = await client.call("new_game", game=game, against="heuristic")
            move = rng.choice(position["moves"])
            position, wait = await client.call("move", id=position["id"], move=move)
            waits.append(wait)
            sizes.append(len(json.dumps(position, separators=(",", ":"))))
            idle_waits.append((await other.call("nothing", id=1))[1])
    wait = statistics.median(waits) * 1000
    idle_wait = statistics.median(idle_waits) * 1000
    detail = f"({wait:.1f} ms, and {idle_wait:.1f} ms)"
    return [
        at_most(
            f"MCP: a move in {game}, over an idle tool", wait / idle_wait, 5, "{:.1f}x", detail
        ),
        Figure(f"MCP: its result in {game}", f"{statistics.median(sizes):,.0f} characters"),
    ]


def measure():
    idle = [sys.executable, "-c", IDLE_SERVER]
    with tempfile.TemporaryDirectory() as folder:
        ours = [*ARENA, "mcp", "--db", str(Path(folder, "arena.db"))]
        yield from anyio.run(starting, ours, idle)
        for game in ("mmoist", "open-science"):
            yield from anyio.run(moving, ours, idle, game)
