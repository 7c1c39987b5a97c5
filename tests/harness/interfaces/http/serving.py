"""The API on a loopback port, in the test's own event loop."""

import httpx
import pytest

from errandbench.core.settings import Settings
from errandbench.interfaces.http.api import Api
from errandbench.interfaces.http.episodes import LiveEpisodes
from errandbench.interfaces.http.openenv import openenv_route
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.server import Address, serving
from tests.episodes import STRETCH, task_data

TOKEN = "a-token-for-tests"
NO_TOKEN = {"Authorization": ""}


@pytest.fixture(scope="module")
async def server():
    address = Address("127.0.0.1", 0)
    with address.listen() as listener:
        episodes = LiveEpisodes(Endpoints(address.url), most=5, idle_seconds=3600)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        api = Api(episodes, Settings())
        async with (
            serving(listener, address, episodes.endpoints, *api.routes(TOKEN, openenv_route(api)), websockets=True),
            httpx.AsyncClient(base_url=address.url, headers=headers, trust_env=False, timeout=60) as http,
        ):
            yield http, episodes


@pytest.fixture
async def http(server):
    http, episodes = server
    yield http
    episodes.idle_seconds = 0
    episodes.free_idle()
    episodes.idle_seconds = 3600


async def create(http, task=None):
    response = await http.post("/api/episodes", json={"task": task or task_data(STRETCH)})
    assert response.status_code == 201, response.text
    return response.json() | {"path": f"/api/episodes/{response.json()['id']}"}


async def rpc(http, url, tool, **arguments):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return await http.post(url, json=body, headers={"Accept": "application/json, text/event-stream"} | NO_TOKEN)


async def call(http, url, tool, **arguments):
    return (await rpc(http, url, tool, **arguments)).json()["result"].get("structuredContent")
