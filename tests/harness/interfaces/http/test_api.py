# ruff: noqa: F811
import sqlite3
from contextlib import closing

import anyio
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError

from errandbench.runs.hosting.errors import BODY_LIMIT
from tests.harness.interfaces.http.serving import NO_TOKEN, call, create, http, rpc, server  # noqa: F401

pytestmark = pytest.mark.anyio

REMIND = {"title": "Stretch", "time_of_day": "07:30"}


async def test_an_episode_is_played_and_scored_over_http(http):
    episode = await create(http)
    assert (await http.get(episode["path"] + "/score")).json()["status"] == "failed"
    async with Client(episode["mcp_url"]) as client:
        assert len((await client.list_tools()).tools) == 52
        await client.call_tool("create_daily_reminder", REMIND)
    assert (await http.post(episode["path"] + "/turns", json={"message": "Done."})).json()["done"]
    score = (await http.get(episode["path"] + "/score")).json()
    assert (score["status"], score["done"], score["assistant_calls"]) == ("passed", True, 1)
    assert (await http.post(episode["path"] + "/turns", json={"message": "More."})).status_code == 409


@pytest.mark.parametrize(("path", "count"), [("/health", 37), ("/shopping/", 6), ("/wallet", 4), ("/permissions", 3)])
async def test_each_service_is_a_server_of_its_own(http, path, count):
    async with Client((await create(http))["mcp_url"] + path, mode="legacy") as client:
        assert len((await client.list_tools()).tools) == count
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("get_current_time")


async def test_an_assistants_url_reaches_no_user_tool_no_other_episode_and_no_api(http):
    mine, other = await create(http), await create(http)
    url = mine["mcp_url"]
    assert (await rpc(http, url, "top_up_wallet", amount=5)).json()["error"]["code"] == -32602
    assert (await rpc(http, url + "/user", "top_up_wallet", amount=5)).status_code == 404
    assert (await rpc(http, f"/mcp/{other['id']}", "get_wallet")).status_code == 404
    assert (
        await http.get(mine["path"] + "/score", headers={"Authorization": f"Bearer {url[-32:]}"})
    ).status_code == 401
    await call(http, url, "create_daily_reminder", **REMIND)
    assert (await http.get(other["path"] + "/score")).json()["assistant_calls"] == 0


async def test_the_users_url_has_only_the_users_tools(http):
    episode = await create(http)
    async with Client(episode["user_mcp_url"]) as client:
        assert len((await client.list_tools()).tools) == 7
        await client.call_tool("top_up_wallet", {"amount": 5})
    assert (await call(http, episode["mcp_url"], "get_wallet"))["balance"] == 5


async def test_repeating_a_turn_returns_the_stored_reply_and_acts_once(http):
    episode = await create(http)
    turn = {"message": "Please add $5 to your wallet.", "turn": 0}
    first = (await http.post(episode["path"] + "/turns", json=turn)).json()
    await rpc(http, episode["user_mcp_url"], "authorize_checkout", transaction_id="txn_none")
    assert (await http.post(episode["path"] + "/turns", json=turn)).json() == first
    assert first["user_actions"] == [{"tool": "top_up_wallet", "arguments": {"amount": 5}}]
    assert (await call(http, episode["mcp_url"], "get_wallet"))["balance"] == 5
    assert (await http.post(episode["path"] + "/turns", json=turn | {"turn": 7})).status_code == 409


async def test_snapshots_are_sqlite_files_with_the_public_views(http, tmp_path):
    episode = await create(http)
    await call(http, episode["mcp_url"], "create_daily_reminder", **REMIND)
    assert (await http.get(episode["path"] + "/snapshots/0/after")).status_code == 404
    await http.post(episode["path"] + "/turns", json={"message": "Please add $5 to your wallet."})
    seen = []
    for place in ("0/before", "0/after", "1/before"):
        file = tmp_path / place.replace("/", "-")
        file.write_bytes((await http.get(f"{episode['path']}/snapshots/{place}")).content)
        with closing(sqlite3.connect(file)) as snapshot:
            query = "SELECT (SELECT count(*) FROM reminders WHERE title = 'Stretch'), balance FROM wallet"
            seen.append(snapshot.execute(query).fetchone())
    assert seen == [(0, 0), (1, 0), (1, 5)]


async def test_reset_starts_afresh_and_shuts_the_old_urls(http):
    episode = await create(http)
    made = await call(http, episode["mcp_url"], "create_daily_reminder", **REMIND)
    await http.post(episode["path"] + "/turns", json={"message": "Done."})
    fresh = (await http.post(episode["path"] + "/reset")).json()
    assert (fresh["id"], fresh["message"]) == (episode["id"], episode["message"])
    assert (await rpc(http, episode["mcp_url"], "get_wallet")).status_code == 404
    assert await call(http, fresh["mcp_url"], "create_daily_reminder", **REMIND) == made
    assert (await http.get(episode["path"] + "/score")).json()["status"] == "passed"


async def test_a_fork_has_the_world_and_transcript_of_its_turn(http):
    episode = await create(http)
    for _ in range(2):
        await http.post(episode["path"] + "/turns", json={"message": "Please add $5 to your wallet."})
    fork = (await http.post(episode["path"] + "/fork", json={"turn": 1})).json()
    assert len(fork["messages"]) == 3
    assert (await call(http, fork["mcp_url"], "get_wallet"))["balance"] == 5
    assert (await http.post(episode["path"] + "/fork", json={"turn": 9})).status_code == 400


async def test_a_deleted_episode_answers_404_everywhere(http):
    episode = await create(http, "playground")
    assert (await http.delete(episode["path"])).status_code == 204
    assert (await http.get(episode["path"] + "/score")).status_code == 404
    assert (await rpc(http, episode["user_mcp_url"], "top_up_wallet", amount=1)).status_code == 404


async def test_fifty_clients_paying_one_transaction_pay_it_once(http):
    episode = await create(http, "playground")
    due = await call(http, episode["mcp_url"], "upgrade_membership_request", vip_duration="1_month")
    await call(http, episode["user_mcp_url"], "top_up_wallet", amount=1000)
    outcomes = []

    async def pay():
        outcomes.append(
            await call(http, episode["user_mcp_url"], "authorize_checkout", transaction_id=due["transaction_id"])
        )

    async with anyio.create_task_group() as group:
        for _ in range(50):
            group.start_soon(pay)
    assert sum(outcome is not None for outcome in outcomes) == 1
    assert (await call(http, episode["mcp_url"], "get_wallet"))["balance"] == 980


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {"task": "playground"}, "headers": NO_TOKEN}, 401, "token"),
        ({"json": {"task": "playground"}, "headers": {"Host": "evil.example"}}, 421, "Host"),
        ({"json": {"task": "playground"}, "headers": {"Origin": "http://evil.example"}}, 403, "Origin"),
        ({"json": {"task": "examples/reminder.yaml"}}, 404, "unknown task"),
        ({"json": {"task": {"format": 1}}}, 400, "id: missing"),
        ({"json": {"task": "playground", "seed": "x"}}, 400, "seed"),
        ({"content": b"{"}, 400, "Invalid JSON"),
        ({"content": b"[" * 100_000}, 400, "Invalid JSON"),
        ({"content": b" " * (BODY_LIMIT + 1)}, 413, "at most"),
    ],
)
async def test_a_bad_request_gets_an_error_that_names_its_cause(http, request_, status, cause):
    response = await http.post("/api/episodes", **request_)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]


async def test_too_long_a_message_is_refused_and_the_turn_stays_open(http):
    episode = await create(http)
    assert (await http.post(episode["path"] + "/turns", json={"message": "x" * 100_001})).status_code == 400
    assert (await http.post(episode["path"] + "/turns", json={"message": "All done.", "turn": 0})).json()["done"]


async def test_a_full_server_refuses_more_until_an_episode_has_been_idle_too_long(http, server):
    first, *_ = [await create(http) for _ in range(5)]
    assert (await http.post("/api/episodes", json={"task": "playground"})).status_code == 429
    live = server[1].get(first["id"])
    live.user.last_used = live.assistant.last_used = live.last_used - 3601
    await create(http)
    assert (await http.get(first["path"] + "/score")).status_code == 404
