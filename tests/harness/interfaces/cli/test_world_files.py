"""Several stdio servers, and the user, on one world file."""

import sqlite3
from contextlib import AsyncExitStack, closing

import anyio
import pytest
from mcp import Client, StdioServerParameters

from errand_servers.errors import BadInput
from errandbench.interfaces.world_files import open_world
from tests.commands import ERRANDBENCH, errandbench

pytestmark = pytest.mark.anyio


def stdio(world, *service):
    return Client(
        StdioServerParameters(command=ERRANDBENCH[0], args=[*ERRANDBENCH[1:], "mcp", *service, "--world", str(world)])
    )


async def call(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content


async def test_four_servers_see_each_others_changes_and_the_user_and_a_reset(tmp_path):
    world = tmp_path / "world.sqlite"
    async with AsyncExitStack() as stack:
        health, shopping, wallet, permissions = [
            await stack.enter_async_context(stdio(world, name))
            for name in ("health", "shopping", "wallet", "permissions")
        ]
        assert len((await health.list_tools()).tools) == 37
        errandbench("user", "set_purchase_permission", "allow=true", "--world", world)
        assert (await call(permissions, "get_system_settings"))["permissions"]["purchase"]
        product = (await call(shopping, "browse_items"))["items"][0]["product_id"]
        await call(shopping, "add_to_cart", product_id=product, size=1, quantity=1)
        order = (await call(shopping, "prepare_order"))["transaction_id"]
        assert order in str(await call(wallet, "get_transactions"))

        errandbench("reset", "--world", world)
        assert not (await call(permissions, "get_system_settings"))["permissions"]["purchase"]
        assert "pending" not in str(await call(wallet, "get_transactions"))


@pytest.mark.slow
async def test_eight_processes_that_create_and_write_one_file_at_once_lose_nothing(tmp_path):
    world, made, ready, everyone = tmp_path / "world.sqlite", [], [], anyio.Event()

    async def write(writer):
        async with stdio(world) as client:
            ready.append(writer)
            if len(ready) == 8:
                everyone.set()
            await everyone.wait()
            for number in range(20):
                meal = {"timestamp": "2026-01-01T12:00:00", "items": [{"name": f"dish {writer}-{number}"}]}
                made.append((await call(client, "create_meal_record", **meal))["record_id"])

    async with anyio.create_task_group() as group:
        for writer in range(8):
            group.start_soon(write, writer)
    with closing(sqlite3.connect(world)) as file:
        stored = [key for (key,) in file.execute("SELECT id FROM meals WHERE timestamp = '2026-01-01T12:00:00'")]
    assert len(set(made)) == 160
    assert sorted(stored) == sorted(made)


def from_the_future(content):
    return content[:60] + (99).to_bytes(4) + content[64:]


@pytest.mark.parametrize(
    ("harm", "complaint"),
    [
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: b"my shopping list", "not a world file"),
        (from_the_future, "format 99"),
    ],
)
def test_a_damaged_or_newer_world_is_named_and_left_alone(tmp_path, harm, complaint):
    world = tmp_path / "world.sqlite"
    open_world(world).close()
    world.write_bytes(harmed := harm(world.read_bytes()))
    with pytest.raises(BadInput, match=complaint):
        open_world(world)
    assert world.read_bytes() == harmed
