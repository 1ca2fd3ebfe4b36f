"""The official MCP client, for tests that are not asynchronous."""

import json
from contextlib import ExitStack, closing, contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from arena.mcp.server import ArenaServer
from arena.service.workspace import Workspace


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def send(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.send(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refused(self, tool, **arguments):
        result = self.send(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def step(self, position, **more):
        return self("move", id=position["id"], move=position["moves"][0], **more)

    def finish(self, position):
        while not position["is_over"]:
            position = self.step(position)
        assert position["moves"] == []
        return position


@contextmanager
def connected(server, client_name="test-client", **options):
    client = Client(server, client_info=Implementation(name=client_name, version="1"), **options)
    # It is closed with no word of a test's failure, which it would bury in groups of exceptions.
    with start_blocking_portal() as portal, closing(ExitStack()) as stack:
        stack.enter_context(portal.wrap_async_context_manager(client))
        yield Agent(portal, client)


@contextmanager
def in_process(db, client_name="test-client"):
    with Workspace(db) as workspace, connected(ArenaServer(workspace), client_name) as agent:
        yield agent


def over_stdio(command, db, **options):
    """Start a command as a client does: with a bare environment, and the usual handshake."""
    arguments = ["mcp", "--db", str(db)]
    server = StdioServerParameters(command=str(command), args=arguments, **options)
    return connected(server, mode="legacy")
