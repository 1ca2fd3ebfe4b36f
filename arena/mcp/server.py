"""The MCP server: it offers the tools, keeps their results short, and words their failures."""

import json
import logging
import re
import threading
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from inspect import getdoc
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import BaseModel, ValidationError

from arena.mcp.tools import INSTRUCTIONS, Tools
from arena.service.workspace import Workspace
from engine.errors import ArenaError, IllegalMove, MachineError, quote

LOG = logging.getLogger(__name__)
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
PLAYS = ToolAnnotations(destructive_hint=False, open_world_hint=False)
ENDS = ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False)
FAULT = (
    "The server could not do that, through no fault in the call. Its log has the cause, for "
    "whoever runs it. Games are kept as they were."
)
A_PATH = re.compile(r"[^\s'\"]*[/\\][^\s'\"]*\w")


class ArenaServer(MCPServer):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            "academia-arena",
            title="Academia Arena",
            instructions=INSTRUCTIONS,
            version=version("academia-arena"),
            log_level=None,
        )
        self._tools = tools = Tools(workspace)
        offered: list[tuple[Callable[..., BaseModel], ToolAnnotations]] = [
            (tools.list_games, READS),
            (tools.rules, READS),
            (tools.new_game, PLAYS),
            (tools.view, READS),
            (tools.move, PLAYS),
            (tools.resign, ENDS),
            (tools.review, READS),
        ]
        for tool, hints in offered:
            self.add_tool(briefly(tool), description=getdoc(tool), annotations=hints)

    async def list_tools(self) -> list[Tool]:
        """The service takes most of a second to load, and does so while the model reads these."""
        tools = await super().list_tools()
        threading.Thread(target=self._tools.open_room).start()
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            result = await super().call_tool(name, arguments, context)
        except ToolError as error:
            if error.__cause__ is None:  # there is no such tool
                raise
            sentence = sentence_for(error.__cause__, arguments)
            return CallToolResult(content=[TextContent(text=sentence)], is_error=True)
        known = (self._tool_input_schema(name) or {}).get("properties", {})
        if isinstance(result, CallToolResult) and (ignored := arguments.keys() - known.keys()):
            sentence = f"Ignored {quote(sorted(ignored))}: `{name}` takes {', '.join(known)}."
            result.content.append(TextContent(text=sentence))
        return result


def briefly(tool: Callable[..., BaseModel]) -> Callable[..., CallToolResult]:
    """Have a tool's result sent with no empty field, and no indentation in its text."""

    @wraps(tool)
    def call(**arguments: Any) -> CallToolResult:
        fields = tool(**arguments).model_dump(mode="json", exclude_defaults=True)
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        return CallToolResult(content=[TextContent(text=text)], structured_content=fields)

    return call


def sentence_for(error: BaseException, arguments: dict[str, Any]) -> str:
    """Return what an agent is told of a failure. What concerns the machine goes to the log."""
    if isinstance(error, ValidationError) and error.title.endswith("Arguments"):
        faults = {each["loc"][0]: each["msg"] for each in reversed(error.errors())}
        return " ".join(f"`{field}`: {fault}." for field, fault in faults.items())
    if not isinstance(error, ArenaError):
        LOG.error("A tool failed.", exc_info=error)
        return FAULT
    if isinstance(error, MachineError) or tells_of_a_file(error, arguments):
        LOG.error("%s", error)
        return FAULT
    return str(error)


def tells_of_a_file(error: ArenaError, arguments: dict[str, Any]) -> bool:
    """Whether a sentence has a path that the agent did not send, as a broken plug-in's may."""
    if isinstance(error, IllegalMove):  # a game may write its moves with slashes
        return False
    sent = repr(arguments).casefold()
    return any(path.casefold() not in sent for path in A_PATH.findall(str(error)))
