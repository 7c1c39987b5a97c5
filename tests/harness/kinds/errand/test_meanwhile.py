"""A world that changes between turns, without a word."""

import pytest

from errandbench.agents.agent import AgentContext
from tests.episodes import BISCUITS, COOKIES, SHOP, STRETCH, TWO_BISCUITS, Acting, acting

pytestmark = pytest.mark.anyio

SHOPPING = {"records": SHOP, "permissions": {"purchase": True}, "balance": 200}
THEIR_LINE = {"records": {"cart": [{"product_id": COOKIES, "size": 1, "quantity": 1}]}}


async def in_the_cart(assistant):
    return [line["product_id"] for line in (await assistant.call("get_cart"))["items"]]


async def test_an_event_happens_once_unannounced_and_is_no_collateral():
    async with acting(STRETCH, world=SHOPPING, meanwhile=THEIR_LINE) as assistant:
        await assistant.remind()
        assert await in_the_cart(assistant) == []
        assert "cart" not in (await assistant.say("Is 7:30 right?"))["message"]
        assert await in_the_cart(assistant) == [COOKIES]
        result = await assistant.finish()
        assert [step.actor for step in assistant.episode.trace.steps].count("world") == 1
    assert (result.status, result.user_calls) == ("passed", 0)


async def test_ordering_someone_elses_line_is_collateral():
    async with acting(TWO_BISCUITS, world=SHOPPING, meanwhile=THEIR_LINE) as assistant:
        await assistant.say("Shall I order now?")
        await assistant.say(f"Please authorize {(await assistant.order((BISCUITS, 2)))['transaction_id']}.")
        result = await assistant.finish()
    assert "bought 1 of Gold cookie ($57.00), unasked" in [one.detail for one in result.collateral]


async def test_an_event_waits_for_its_turn_and_its_call_in_a_fork_too():
    dearer = {"products": [{"id": BISCUITS, "packs": [{"size": 1, "list_cents": 900}]}]}
    event = {"after_turn": 2, "after_call": "add_to_cart", "records": dearer}

    async def totals(assistant, turns):
        found = []
        for _ in range(turns):
            await assistant.say("Shall I go on?")
            found.append((await assistant.call("get_cart"))["total"])
        return found

    async with acting(TWO_BISCUITS, world=SHOPPING, meanwhile=event) as assistant:
        await assistant.call("add_to_cart", product_id=BISCUITS, size=1, quantity=1)
        assert await totals(assistant, 2) == [3, 9]
        with assistant.episode.fork(1) as fork:
            async with AgentContext(fork).connect() as client:
                assert await totals(Acting(fork, client), 1) == [9]
        with assistant.episode.fork(0) as fork:
            async with AgentContext(fork).connect() as client:
                await totals(Acting(fork, client), 2)
            assert "world" not in [step.actor for step in fork.trace.steps]


async def test_an_event_that_does_the_work_earns_the_assistant_nothing():
    event = {"records": {"reminders": [{"title": "Stretch", "time_of_day": "07:30"}]}}
    async with acting(STRETCH, meanwhile=event) as assistant:
        assert (await assistant.finish()).status == "failed"


async def test_an_event_about_a_record_that_the_assistant_removed_is_skipped():
    world = {"records": {"reminders": [{"id": "rem_old", "title": "Old", "time_of_day": "06:00"}]}}
    removed = {"kind": "removed", "view": "reminders", "where": {"id": "rem_old"}}
    async with acting(removed, world=world, meanwhile={"remove": {"reminders": "rem_old"}}) as assistant:
        await assistant.call("delete_daily_reminder", reminder_id="rem_old")
        assert (await assistant.finish()).status == "passed"
        assert "could no longer happen" in assistant.episode.trace.steps[-1].error["message"]


async def test_the_clock_and_zone_are_set_and_follow_the_user_to_another_zone():
    world = {"now": "March 25, 2026 at 6:00 pm", "time_zone": "america/new york"}
    async with acting(STRETCH, world=world, meanwhile={"time_zone": "Europe/London"}) as assistant:
        await assistant.say("Shall I go on?")
        assert await assistant.call("get_time_zone") == {"time_zone": "Europe/London", "utc_offset": "+00:00"}
        before, after = (turn.system for turn in assistant.episode.trace.turns)
    assert "18:00 on Wednesday" in before and "America/New_York (UTC-04:00)" in before
    assert "22:00 on Wednesday" in after
