"""A deployed product that replays the reference over MCP, and sleeps a second before each call. It prints its URL."""

import json
import sys
from pathlib import Path

import anyio
import httpx2
import uvicorn
from mcp.client.streamable_http import streamable_http_client
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from benchmarks import echo
from errandbench.runs.hosting.server import Address

TURNS = json.loads(Path(sys.argv[1]).read_text())
"""For each opening message, the reference's steps, turn by turn."""
HTTP = httpx2.AsyncClient(timeout=60, limits=httpx2.Limits(max_connections=None))


async def take_turn(request):
    turn = await request.json()
    *calls, say = TURNS[turn["messages"][0]["content"]][turn["turn"]]
    async with echo.client(streamable_http_client(turn["mcp_url"], http_client=HTTP)) as client:
        for step in calls:
            await anyio.sleep(1)
            await client.call_tool(step["call"], step["arguments"])
    return JSONResponse({"message": say["say"]})


address = Address("127.0.0.1", 0)
with address.listen() as listener:
    print(address.url, flush=True)
    app = Starlette(routes=[Route("/", take_turn, methods=["POST"])])
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="error")).run([listener])
