"""Small hand-written tasks on a known world, and a way to play them from a test."""

from contextlib import asynccontextmanager

from errand_fixtures.task.files import task_from
from errandbench.agents.agent import AgentContext
from errandbench.agents.scripted import McpPlayer
from errandbench.core.episode import Episode
from errandbench.core.settings import Settings
from errandbench.kinds.errand.scenario import ErrandScenario

BISCUITS, COOKIES = "prd_biscuit", "prd_cookies"


def product(product_id, name, cents, stock):
    nutrition = dict.fromkeys(("calories", "protein_g", "carbs_g", "fat_g", "sugar_g", "fiber_g", "sodium_mg"), 1)
    packs = [{"size": 1, "list_cents": cents}, {"size": 2, "list_cents": 2 * cents - 50}]
    about = {"brand": "Testwell", "category": "snacks", "unit": "one", "delivery_days": 1}
    return {"id": product_id, "name": name, "stock": stock, "packs": packs, **about, **nutrition}


SHOP = {"products": [product(BISCUITS, "Oat biscuit", 300, 33), product(COOKIES, "Gold cookie", 5700, 50)]}
TWO_BISCUITS = {"kind": "order", "baskets": [{"items": [{"product_id": BISCUITS, "size": 1, "quantity": 2}]}]}
STRETCH = {"kind": "added", "view": "reminders", "where": {"title": {"contains": "stretch"}, "time_of_day": "07:30"}}


def task_data(*targets, world=None, **fields):
    keys = " ".join(f"[{question['key']}]" for question in fields.get("questions", ()))
    head = {"format": 1, "id": "test", "world": {"base": "maya-v1", **(world or {})}, "message": f"Please help. {keys}"}
    return head | {"targets": list(targets)} | fields


def scenario(*targets, **fields):
    return ErrandScenario(task_from(task_data(*targets, **fields)))


def number_question(equals, **target):
    return {
        "targets": [{"kind": "answer", "question": "total", "equals": equals, **target}],
        "questions": [{"key": "total", "kind": "number", "unit": "steps"}],
    }


class Acting:
    """The test is the assistant: it calls tools through a real MCP client, and talks to the scripted user."""

    def __init__(self, episode, client):
        self.episode = episode
        self.call = McpPlayer(client, {}, None, None).call

    async def say(self, message):
        turn = self.episode.turn
        await self.episode.end_turn(message)
        return self.episode.reply_to(turn)

    async def finish(self, message="All done."):
        while not self.episode.done:
            await self.say(message)
        return self.episode.score()

    async def remind(self, title="Stretch", time="07:30"):
        return await self.call("create_daily_reminder", title=title, time_of_day=time)

    async def order(self, *lines, **voucher):
        for product_id, quantity in lines:
            await self.call("add_to_cart", product_id=product_id, size=1, quantity=quantity)
        return await self.call("prepare_order", **voucher)

    async def pay(self, due, top_up=None):
        return await self.say(f"Please top up ${top_up or due['total']} and authorize {due['transaction_id']}.")


@asynccontextmanager
async def acting(*targets, settings=None, **fields):
    with await Episode.start(scenario(*targets, **fields), Settings(**settings or {})) as episode:
        async with AgentContext(episode).connect() as client:
            yield Acting(episode, client)
