"""The requests that claude.ai's and ChatGPT's connectors are reported to send, as a tunnel would pass them on."""

from contextlib import asynccontextmanager

import httpx
import pytest
from starlette.responses import Response
from starlette.routing import Route

from errandbench.core.episode import Episode
from errandbench.kinds import suites
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.server import Address, serving

pytestmark = pytest.mark.anyio
PUBLIC = "https://sandbox.example"
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_wallet"}}


@asynccontextmanager
async def behind(public_url, origin):
    address = Address("127.0.0.1", 0, public_url)
    with address.listen() as listener, await Episode.start(suites.by_id("playground")) as episode:
        endpoints = Endpoints(address.url)
        path = f"/mcp/{endpoints.open(episode.toolset('assistant')).secret}"
        headers = {"Origin": origin, "Host": httpx.URL(address.url).host}
        async with (
            serving(listener, address, endpoints, Route("/api/page", Response())),
            httpx.AsyncClient(base_url=address.local_url, headers=headers, trust_env=False, timeout=60) as http,
        ):
            yield http, path


@pytest.mark.parametrize("origin", ["https://claude.ai", "https://chatgpt.com"])
async def test_a_connector_reaches_the_tools_and_nothing_else(origin):
    async with behind(PUBLIC, origin) as (http, path):
        for accept in ("application/json, text/event-stream", "application/json", "*/*"):
            called = await http.post(path, json=CALL, headers={"Accept": accept})
            assert "balance" in called.json()["result"]["structuredContent"]
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "mcp-protocol-version"}
        assert (await http.options(path, headers=asked)).headers["access-control-allow-origin"] == origin
        assert (await http.post("/mcp/a-wrong-secret", json=CALL)).status_code == 404
        assert (await http.get("/api/page")).status_code == 403
        # Anything but 404 here would send a connector looking for a login.
        assert (await http.get(f"/.well-known/oauth-protected-resource{path}")).status_code == 404


@pytest.mark.parametrize(
    ("public_url", "origin"), [(None, "https://claude.ai"), (PUBLIC, "https://claude.ai.example"), (PUBLIC, "null")]
)
async def test_other_origins_and_servers_with_no_public_url_stay_shut(public_url, origin):
    async with behind(public_url, origin) as (http, path):
        assert (await http.post(path, json=CALL)).status_code == 403
