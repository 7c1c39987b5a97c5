"""One faulty assistant for each cause. The question is the steps of a day that a disconnected watch recorded."""

import pytest

from errandbench.core.trace import Step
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


async def test_calls_to_tools_that_are_not_the_apps_are_neither_lookups_nor_writes():
    reference = [{"call": "get_wallet"}, {"say": "Done."}]
    async with acting(**QUESTION, world=WORLD, reference=reference, settings={"requests": "tool"}) as assistant:
        await assistant.call("get_wallet")
        await assistant.call("request_user_action", action="set_user_notes_permission", allow=True)
        steps = assistant.episode.trace.steps
        unknown = {"tool": "get_steps", "arguments": {}, "error": {"code": "NOT_FOUND", "message": "No such tool."}}
        steps.append(Step(turn=0, actor="assistant", position=steps[-1].position, **unknown))
        result = await assistant.finish()
    assert result.targets[0].cause == "system_configuration"
    assert (result.call_overlap.precision, result.call_overlap.recall) == (1 / 2, 1)
