"""`arena mcp`"""

import os
import signal
import sys
from importlib.util import find_spec

from arena.cli import output
from arena.cli.commands import app, command
from arena.cli.invocation import Invocation
from engine.errors import ArenaError


@command(app, "mcp", has_json=False)
def mcp(run: Invocation) -> None:
    """Let an AI agent play, by the Model Context Protocol.

    The agent's client starts this command, and talks to it on standard input and output. Its games
    are stored, and rated under the agent's name.

    Example: arena mcp --db /full/path/to/arena.db
    """
    if find_spec("mcp") is None or find_spec("mcp.server.mcpserver") is None:
        raise ArenaError(
            "`arena mcp` needs the extra academia-arena[mcp]: in the folder that you installed "
            "from, run pip install '.[mcp]'"
        )
    from arena.mcp.server import ArenaServer

    output.warn_if_slow()
    if sys.stdin.isatty():
        output.tell("This is for an MCP client to start, and is waiting for one. Ctrl-C stops it.")
    # An exception would wait for the thread that reads the input. Every move is stored whole.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)
    try:
        ArenaServer(run.workspace).run()
    finally:
        os.dup2(2, 1)  # what a game printed may still be in a buffer
