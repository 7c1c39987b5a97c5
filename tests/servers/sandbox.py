"""The playground with a few records of known value, and a real MCP client on it."""

import datetime as dt
import json
from contextlib import asynccontextmanager
from functools import cache

from mcp import Client

from errand_fixtures.playground import playground_image
from errand_servers.adapter import WorldToolset, mcp_server
from errand_servers.cards.tables import Card
from errand_servers.core_app import CORE
from errand_servers.health.medical_tables import Provider
from errand_servers.shopping.tables import Product
from errand_servers.wallet.tables import Voucher
from errand_servers.world import World

TOOLS = CORE.tools | CORE.user_tools
TODAY = dt.date(2026, 3, 18)
RESULT_CHARACTERS = 20_000
SLOTS = ["2026-03-18T09:00:00", "2026-03-21T06:00:00", "2026-03-21T06:30:00", "2026-03-22T06:00:00"]


def _product(key, brand, **details):
    nutrition = dict.fromkeys(("calories", "protein_g", "carbs_g", "fat_g", "sugar_g", "fiber_g", "sodium_mg"), 1)
    packs = [{"size": 1, "list_cents": 200}, {"size": 6, "list_cents": 1000}]
    plain = {"category": "snacks", "unit": "bar", "delivery_days": 2, "packs": packs}
    return Product(id=key, name=key, brand=brand, **plain, **nutrition, **details)


@cache
def start_image():
    world = World.from_image(playground_image())
    with world.transaction():
        world.add(_product("bar", "Acme", stock=33))
        world.add(_product("tea", "Brew", stock=500, discount_percent=25, discount_vip_only=True))
        vouchers = {
            "tenth": {"percent_off": 10},
            "huge": {"amount_off_cents": 99_00},
            "acme": {"percent_off": 50, "brand": "Acme", "min_spend_cents": 20_00},
            "members": {"amount_off_cents": 1_00, "vip_only": True},
            "stale": {"percent_off": 90, "expiry_date": dt.date(2021, 3, 18)},
        }
        for key, terms in vouchers.items():
            world.add(Voucher(id=key, title=key, **{"expiry_date": TODAY} | terms))
        for key in ("doc", "dentist"):
            world.add(
                Provider(id=key, name=key, specialty=key, clinic=key, fee_cents=4000, slot_minutes=45, slots=SLOTS)
            )
        world.add(Card(id="total_steps", kind="number", unit="steps"))
        world.add(Card(id="rest_days", kind="dates"))
    return world.seal()


def open_gates(world):
    """All permissions, VIP for 30 days, and $100 left in the wallet."""
    for name in (CORE.gates[gate].tool for gate in CORE.permissions):
        TOOLS[name].call(world, {"allow": True})
    TOOLS["top_up_wallet"].call(world, {"amount": 120})
    request = TOOLS["upgrade_membership_request"].call(world, {"vip_duration": "1_month"})
    TOOLS["authorize_checkout"].call(world, {"transaction_id": request["transaction_id"]})


def wait(world, **time):
    with world.transaction():
        world.set_clock(world.now + dt.timedelta(**time))


class Sandbox:
    """Every call also checks the conventions that all results keep."""

    def __init__(self, world, client):
        self.world = world
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert not result.is_error, content.text
        assert json.loads(content.text) == result.structured_content
        assert len(content.text) < RESULT_CHARACTERS
        return result.structured_content

    async def refused(self, code, tool, **arguments):
        position = self.world.position
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        assert result.structured_content is None
        assert self.world.position == position
        error = json.loads(result.content[0].text)["error"]
        assert error["code"] == code, error
        return error["message"]

    async def every_page(self, tool, field, **arguments):
        pages = (await self(tool, **arguments))["pages"]
        return [row for page in range(1, pages + 1) for row in (await self(tool, page=page, **arguments))[field]]

    async def pay(self, pending):
        return await self("authorize_checkout", transaction_id=pending["transaction_id"])

    async def cannot_pay(self, code, pending):
        return await self.refused(code, "authorize_checkout", transaction_id=pending["transaction_id"])


@asynccontextmanager
async def sandbox(tools=TOOLS, service=None):
    with World.from_image(start_image()) as world:
        toolset = type("Chosen", (WorldToolset,), {"tools": tools})(world)
        async with Client(mcp_server(lambda _: toolset, service)) as client:
            yield Sandbox(world, client)
