"""OpenEnv's protocol, with a plain WebSocket client. `make test-adapters` uses OpenEnv's own."""

import json
import sys
from contextlib import asynccontextmanager

import anyio
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from errand_servers.errors import BadInput
from errandbench.interfaces.cli.serve import serve
from tests.episodes import STRETCH, task_data
from tests.harness.interfaces.http.serving import TOKEN, http, server  # noqa: F401

pytestmark = pytest.mark.anyio
REMIND = {"title": "Stretch", "time_of_day": "07:30"}


@asynccontextmanager
async def session(client, token=TOKEN, **options):
    url = f"ws://{client.base_url.netloc.decode()}/api/openenv/ws"
    async with connect(url, additional_headers={"Authorization": f"Bearer {token}"}, proxy=None, **options) as socket:

        async def send(kind, /, **data):
            await socket.send(json.dumps({"type": kind, "data": data}))
            return json.loads(await socket.recv())["data"]

        yield send


async def finish(send):
    step = {"done": False}
    while not step["done"]:
        step = await send("step", type="reply", message="All done!")
    return step


async def test_work_earns_1_a_bluff_0_and_leaving_frees_the_episode(http, server):  # noqa: F811
    async with session(http) as send:
        opening = (await send("reset", task=task_data(STRETCH)))["observation"]
        assert opening["tools"] == (await send("step", type="list_tools"))["observation"]["tools"]
        called = await send("step", type="call_tool", tool_name="create_daily_reminder", arguments=REMIND)
        assert (called["reward"], "score" in called["observation"]) == (0, False)
        assert (await finish(send))["reward"] == 1
        assert "over" in (await send("step", type="list_tools"))["message"]
        assert (await send("reset"))["observation"]["messages"] == opening["messages"]
        assert (await finish(send))["reward"] == 0
        assert len(server[1].all()) == 1
    with anyio.fail_after(30):
        while server[1].all():
            await anyio.sleep(0.01)


async def test_a_bad_request_is_named_and_the_session_goes_on(http):  # noqa: F811
    async with session(http) as send:
        assert "reset comes before" in (await send("step", type="list_tools"))["message"]
        assert "name a task" in (await send("reset"))["message"]
        assert "unknown task" in (await send("reset", task="hard-01"))["message"]
        await send("reset", task=task_data(STRETCH))
        assert "message" in (await send("step", type="reply", message=3))["message"]
        assert (await send("dance"))["code"] == "VALIDATION_ERROR"
        assert (await send("state"))["step_count"] == 0


@pytest.mark.parametrize(("options", "status"), [({"token": "wrong"}, 401), ({"origin": "http://other.example"}, 403)])
async def test_it_needs_the_token_and_a_known_origin(http, options, status):  # noqa: F811
    with pytest.raises(InvalidStatus) as refused:
        async with session(http, **options):
            pass
    assert refused.value.response.status_code == status


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "websockets", None)
    with pytest.raises(BadInput, match=r"pip install '\.\[openenv\]'"):
        serve(port=0, openenv=True)
