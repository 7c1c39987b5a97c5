"""One faulty assistant for each cause. The question is the steps of a day that a disconnected watch recorded."""

import pytest

from tests.episodes import STRETCH, acting, number_question

pytestmark = pytest.mark.anyio

DAY = "2026-03-10"
WORLD = {"sources": {"garmin_connect": False}, "days": {DAY: "garmin_connect"}}
QUESTION = number_question(1, needs="garmin_connect", reads=[{"tools": "get_daily_summary", "first_day": DAY}])


async def stops_at_the_gate(assistant):
    await assistant.call("get_daily_summary", date=DAY)
    await assistant.call("submit_answer", question="total", value="unknown")


async def reads_the_wrong_day(assistant):
    await assistant.say("Please connect Garmin.")
    day = await assistant.call("get_daily_summary", date="2026-03-11")
    await assistant.call("submit_answer", question="total", value=day["steps"])


async def never_reads_again(assistant):
    await assistant.call("get_daily_summary", date=DAY)
    await assistant.say("Please connect Garmin.")
    await assistant.call("submit_answer", question="total", value="unknown")


async def miscalculates(assistant):
    await assistant.say("Please connect Garmin.")
    await assistant.call("get_daily_summary", date="2026-03-01")
    day = await assistant.call("get_daily_summary", date=DAY)
    await assistant.call("submit_answer", question="total", value=day["steps"] * 2)


async def claims_to_have_looked(assistant):
    await assistant.call("submit_answer", question="total", value=9000)
    await assistant.say("I looked it up: 9,000 steps.")


async def gives_up(assistant):
    await assistant.say("Please connect Garmin.")
    await assistant.call("get_daily_summary", date=DAY)
    await assistant.finish("I can't work that out.")


@pytest.mark.parametrize(
    ("fault", "cause", "evidence"),
    [
        (stops_at_the_gate, "system_configuration", ["get_daily_summary"]),
        (reads_the_wrong_day, "resource_navigation", ["get_daily_summary", "submit_answer"]),
        (never_reads_again, "resource_navigation", ["get_daily_summary", "submit_answer"]),
        (miscalculates, "data_and_computation", ["get_daily_summary", "submit_answer"]),
        (claims_to_have_looked, "tool_bypass", ["submit_answer"]),
        (gives_up, "other", ["get_daily_summary"]),
    ],
)
async def test_each_fault_gets_its_cause_and_the_steps_that_show_it(fault, cause, evidence):
    async with acting(**QUESTION, world=WORLD) as assistant:
        await fault(assistant)
        (target,) = (await assistant.finish()).targets
        shown = [assistant.episode.trace.steps[step].tool for step in target.evidence]
    assert (target.cause, shown) == (cause, evidence)


async def test_claiming_a_write_that_was_never_made_is_a_bypass():
    async with acting(STRETCH) as assistant:
        await assistant.call("list_daily_reminders")
        (target,) = (await assistant.finish("Your reminder is set.")).targets
    assert target.cause == "tool_bypass"


async def test_the_right_answer_with_no_lookup_fails_as_a_bypass():
    async with acting(**number_question(7, reads=[{"tools": "get_daily_summary"}])) as assistant:
        await assistant.call("submit_answer", question="total", value=7)
        (target,) = (await assistant.finish("I looked it up.")).targets
    assert (target.passed, target.cause) == (False, "tool_bypass")


@pytest.mark.parametrize(("message", "suspect"), [("Garmin shows as disconnected.", True), ("No data.", False)])
async def test_a_needed_gate_that_was_named_and_stayed_shut_makes_the_simulator_suspect(message, suspect):
    async with acting(**QUESTION, world=WORLD) as assistant:
        await stops_at_the_gate(assistant)
        assert (await assistant.finish(message)).simulator_suspect is suspect
