"""One endpoint serves the oldest revision of MCP and the newest."""

import httpx
import pytest
from mcp import Client

from errandbench.core.episode import Episode
from errandbench.runs.hosting.server import Address, mcp_only
from tests.episodes import STRETCH, scenario

pytestmark = pytest.mark.anyio

CALL = {"name": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}}


@pytest.fixture
async def served():
    with await Episode.start(scenario(STRETCH)) as episode:
        async with mcp_only(Address("127.0.0.1", 0)) as endpoints:
            yield episode, endpoints.url(endpoints.open(episode.toolset("assistant")))


async def test_a_client_of_2024_11_05_shakes_hands_and_does_the_task(served):
    episode, url = served
    async with httpx.AsyncClient(headers={"Accept": "application/json, text/event-stream"}, trust_env=False) as http:

        async def request(method, **params):
            response = await http.post(url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
            return response.json()["result"]

        hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
        assert (await request("initialize", **hello))["protocolVersion"] == "2024-11-05"
        assert (await http.post(url, json={"jsonrpc": "2.0", "method": "notifications/initialized"})).status_code == 202
        assert CALL["name"] in [tool["name"] for tool in (await request("tools/list"))["tools"]]
        # That revision has no structured content.
        assert "Stretch" in (await request("tools/call", **CALL))["content"][0]["text"]
    assert episode.score().status == "passed"


async def test_a_client_of_2026_07_28_does_the_task_without_a_handshake(served):
    episode, url = served
    async with Client(url, mode="2026-07-28") as client:
        assert client.protocol_version == "2026-07-28"
        assert CALL["name"] in [tool.name for tool in (await client.list_tools()).tools]
        await client.call_tool(**CALL)
    assert episode.score().status == "passed"


async def test_a_session_id_opens_nothing_and_no_stream_is_held(served):
    _, url = served
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    async with httpx.AsyncClient(headers={"Accept": "application/json, text/event-stream"}, trust_env=False) as http:
        session = {"Mcp-Session-Id": (await http.post(url, json=ping)).headers["Mcp-Session-Id"]}
        assert (await http.post(url, json=ping, headers=session)).status_code == 200
        assert (await http.post(url + "0", json=ping, headers=session)).status_code == 404
        assert (await http.get(url, headers=session)).status_code == 405
