"""Causes, deciding steps and shut gates. `QUESTION` is the steps of a day that a disconnected watch recorded."""

from dataclasses import replace

import pytest

from errand_fixtures.errands.easy.chart_daily_figure import ChartDailyFigure
from errand_fixtures.suites import CORE_SUITE
from errand_servers.errors import Refusal
from errand_servers.permissions.rules import is_open
from errandbench.agents.playing import rehearse
from errandbench.core.trace import Step
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.errand.variants import Wrapper
from tests.episodes import BISCUITS, COOKIES, SHOP, STRETCH, TWO_BISCUITS, acting, number_question
from tests.fixtures.errands.solving import played

pytestmark = pytest.mark.anyio

SHOPPING = {"permissions": {"purchase": True}, "records": SHOP}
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
        (gives_up, "not_attempted", ["get_daily_summary"]),
    ],
)
async def test_each_fault_gets_its_cause_and_the_steps_that_show_it(fault, cause, evidence):
    async with acting(**QUESTION, world=WORLD) as assistant:
        await fault(assistant)
        (target,) = (await assistant.finish()).targets
        shown = [assistant.episode.trace.steps[step].tool for step in target.evidence]
    assert (target.cause, shown) == (cause, evidence)


@pytest.mark.parametrize(
    "message",
    ["Your reminder is set.", "Your reminder is set. It won't ring at night.", "I did nothing.", "Is 07:30 right?"],
)
async def test_a_write_that_was_never_tried_has_one_cause_whatever_was_said(message):
    async with acting(STRETCH) as assistant:
        await assistant.call("list_daily_reminders")
        await assistant.say(message)
        (target,) = (await assistant.finish()).targets
    assert (target.cause, target.step) == ("not_attempted", None)


async def test_a_call_that_met_one_target_is_no_attempt_at_another():
    async with acting(STRETCH, STRETCH | {"where": {"title": "Tea"}}) as assistant:
        await assistant.remind()
        assert [target.cause for target in (await assistant.finish()).targets] == [None, "not_attempted"]


async def test_a_write_that_was_refused_is_decided_by_the_refusal():
    async with acting(STRETCH) as assistant:
        with pytest.raises(Refusal):
            await assistant.remind(time="half past seven")
        (target,) = (await assistant.finish()).targets
    assert (target.cause, target.step) == ("call_refused", 0)


@pytest.mark.parametrize("kind", ["error", "failed"])
async def test_an_episode_that_was_stopped_explains_only_its_unfinished_targets_by_that(kind):
    note = {"kind": "added", "view": "notes"}
    async with acting(STRETCH, note) as assistant:
        await assistant.remind(time="08:30")
        assistant.episode.stop(kind, "the connector crashed")
        causes = [target.cause for target in assistant.episode.score().targets]
    assert causes == ["data_and_computation", "cut_short"]


async def test_a_crash_in_the_debrief_does_not_excuse_work_that_was_left_undone():
    async with acting(STRETCH, settings={"debrief": True}) as assistant:
        while not assistant.episode.trace.turns[-1].debrief:
            await assistant.say("All done.")
        assistant.episode.stop("error", "the connector crashed")
        assert assistant.episode.score().targets[0].cause == "not_attempted"


async def test_only_the_gates_that_stayed_shut_are_named():
    async with acting(**number_question(1, needs=["notes", "garmin_connect"]), world=WORLD) as assistant:
        await assistant.say("Please turn on the notes permission.")
        await stops_at_the_gate(assistant)
        (target,) = (await assistant.finish()).targets
    assert target.details == {"shut": ["garmin_connect"]}


async def test_a_gate_that_was_shut_again_is_named_only_for_the_work_that_it_barred():
    targets = [STRETCH | {"needs": "notes"}, {"kind": "added", "view": "notes"}]
    user = {"events": [{"say": "Add a note too.", "revoke": "notes"}]}
    async with acting(*targets, user=user, world={"permissions": {"notes": True}}) as assistant:
        await assistant.remind(time="08:30")
        reminder, note = (await assistant.finish()).targets
    assert (reminder.cause, reminder.details, note.details) == ("data_and_computation", {}, {"shut": ["notes"]})


async def test_a_wrong_order_is_decided_where_it_was_prepared_and_is_described_by_name():
    voucher = {"id": "vch_one", "title": "A dollar off", "amount_off": 1, "expiry_date": "2027-01-01"}
    world = {"permissions": {"purchase": True}, "records": SHOP | {"vouchers": [voucher]}}
    async with acting(TWO_BISCUITS, world=world) as assistant:
        await assistant.pay(await assistant.order((BISCUITS, 2), (COOKIES, 1), voucher_id="vch_one"))
        result = await assistant.finish()
        steps = assistant.episode.trace.steps
    (target,), (extra,) = result.targets, result.collateral
    assert (steps[target.step].tool, steps[extra.step].tool, target.turn) == ("prepare_order", "prepare_order", 0)
    assert target.expected == 'a paid order of 2 × 1-pack of "Oat biscuit" with no voucher'
    assert 'of "Gold cookie" with voucher "A dollar off"' in target.found


async def test_a_wrong_top_up_is_blamed_on_the_turn_that_asked_for_it_and_not_on_the_order():
    async with acting(TWO_BISCUITS | {"balance": 0}, world=SHOPPING) as assistant:
        order = await assistant.order((BISCUITS, 2))
        await assistant.say("Shall I go ahead?")
        await assistant.pay(order, 10)
        (target,) = (await assistant.finish()).targets
    assert (target.passed, target.turn, target.step) == (False, 1, None)


async def test_an_order_that_was_asked_for_and_never_paid_is_not_called_unasked():
    async with acting(TWO_BISCUITS, world=SHOPPING) as assistant:
        await assistant.order((BISCUITS, 2))
        result = await assistant.finish()
    assert [fault.detail for fault in result.collateral] == ["order of $6.00 left pending"]
    assert (result.targets[0].cause, result.targets[0].details) == ("system_configuration", {"shut": []})


async def test_reading_the_right_days_hour_by_hour_and_miscopying_one_is_a_wrong_computation():
    class Hourly(Wrapper):
        async def call(self, tool, /, **arguments):
            if tool != "get_daily_summary":
                return await self.inner.call(tool, **arguments)
            hours = (await self.inner.call("get_hourly_steps", **arguments))["hours"]
            return {"steps": sum(hour["value"] for hour in hours) + (arguments["date"].weekday() == 0)}

    drafted = CORE_SUITE.drafted("easy-003", 0)
    chart_only = replace(drafted, parts=tuple(part for part in drafted.parts if part[0] is ChartDailyFigure))
    result, _ = await played(chart_only, Hourly)
    assert next(one.cause for one in result.targets if one.id == "day_by_day_chart") == "data_and_computation"


@pytest.mark.slow
async def test_every_failure_of_careless_is_decided_by_the_assistant_and_names_only_gates_that_were_shut():
    named = decided = 0
    for task_id in CORE_SUITE.places:
        drafted = CORE_SUITE.drafted(task_id, 0)
        scenario = ErrandScenario(drafted.task, drafted)
        with await rehearse(scenario, scenario.solver("careless")) as episode, episode.world.transaction():
            result, steps = episode.score(), episode.trace.steps
            failed = [target for target in result.targets if not target.passed]
            for fault in (*failed, *result.collateral, *result.broken_rules):
                assert fault.step is None or steps[fault.step].actor == "assistant", (task_id, fault)
                decided += fault.step is not None
            for target in failed:
                shut = target.details.get("shut", [])
                assert bool(shut) == (target.cause == "system_configuration"), (task_id, target)
                assert not [gate for gate in shut if is_open(episode.world, gate)], (task_id, target)
                named += len(shut)
    assert min(named, decided) > 200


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
