"""The one adapter from tools to MCP."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, Literal, Protocol, runtime_checkable

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from pydantic_core import to_json

from errand_servers import requesting
from errand_servers.apps import app_of
from errand_servers.errors import Refusal
from errand_servers.registry import Tool
from errand_servers.world import World

Context = ServerRequestContext[Any]


class Toolset(Protocol):
    """What one role can do in one world."""

    @property
    def tools(self) -> Mapping[str, Tool]:
        """Every tool that may be called here."""

    async def listed(self) -> Iterable[Tool]:
        """The tools to show now."""

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        """Run the tool, or raise `Refusal`."""


@runtime_checkable
class Recorder(Protocol):
    """A toolset that keeps a trace."""

    async def note_unknown(self, name: str, arguments: dict[str, Any]) -> None:
        """Record a call to a tool that isn't here, and count it towards any limit."""


@dataclass
class WorldToolset:
    """Tools on a world, with no episode around them."""

    world: World
    role: Literal["assistant", "user"] = "assistant"

    @property
    def tools(self) -> Mapping[str, Tool]:
        # Looked up each time, as the world may have been reset to a task with other services.
        app = app_of(self.world)
        if self.role == "user":
            return app.user_tools
        return {**app.tools, requesting.NAME: requesting.request_tool(app)} if app.takes_requests else app.tools

    async def listed(self) -> Iterable[Tool]:
        return self.tools.values()

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        return tool.call(self.world, arguments)


def mcp_server(toolset_for: Callable[[Context], Toolset], service: str | None = None, **options: Any) -> Server[Any]:
    """Serve one service's tools, or all of a toolset. The toolset is looked up anew for each request."""

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        tools = [listing(tool) for tool in await toolset_for(context).listed() if service in (None, tool.service)]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        toolset = toolset_for(context)
        if params.name not in toolset.tools:
            # A toolset that is still being made knows its tools once it has listed them.
            await toolset.listed()
        tool = toolset.tools.get(params.name)
        if tool is None or service not in (None, tool.service):
            if isinstance(toolset, Recorder):
                await toolset.note_unknown(params.name, params.arguments or {})
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name[:80]!a}")
        try:
            result = await toolset.call(tool, params.arguments or {})
        except Refusal as refusal:
            # No structured content here: clients check it against the success shape and hide the real error.
            return types.CallToolResult(content=[_as_text({"error": refusal.as_json()})], is_error=True)
        return types.CallToolResult(content=[_as_text(result)], structured_content=result)

    name = f"errandbench-{service}" if service else "errandbench"
    # No tool mirrors an argument into a header. Unless told so, the SDK lists all tools at each call to find out.
    options["get_tool_input_schema"] = lambda _: None
    return Server(name, version=_version(), on_list_tools=list_tools, on_call_tool=call_tool, **options)


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


@cache
def listing(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        title=tool.title,
        read_only_hint=not tool.writes,
        destructive_hint=tool.effect in ("replaces", "deletes"),
        open_world_hint=False,
    )
    return types.Tool(
        name=tool.name, title=tool.title, description=tool.description, input_schema=tool.schema, annotations=hints
    )


def _as_text(value: dict[str, Any]) -> types.TextContent:
    return types.TextContent(text=to_json(value).decode())


@cache
def _version() -> str:
    return version("errandbench")
