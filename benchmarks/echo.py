"""The baseline: a bare echo tool on the same SDK. As a program, it makes N calls in memory and prints their time."""

import sys
import time

import anyio
import mcp_types as types
from mcp import Client
from mcp.server.lowlevel import Server

ARGUMENTS = {"text": "hello"}


async def _list(context, params):
    return types.ListToolsResult(tools=[types.Tool(name="echo", input_schema={"type": "object"})])


async def _echo(context, params):
    text = types.TextContent(text=params.arguments["text"])
    return types.CallToolResult(content=[text], structured_content=params.arguments)


def server():
    return Server("echo", on_list_tools=_list, on_call_tool=_echo, get_tool_input_schema=lambda _: None)


def client(to):
    """With the options of the client that errandbench's own agents use."""
    return Client(to, validate_tool_results=False, cache=None)


async def _main(count):
    async with client(server()) as echo:
        started = time.perf_counter()
        for _ in range(count):
            await echo.call_tool("echo", ARGUMENTS)
        print(time.perf_counter() - started)


if __name__ == "__main__":
    anyio.run(_main, int(sys.argv[1]))
