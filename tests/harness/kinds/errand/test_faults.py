"""Services that fail on purpose: what the assistant is told, what really happens, and that it is always the same."""

import pytest

import errandbench
from errand_servers.errors import Refusal
from errandbench.agents.agent import AgentContext
from errandbench.analysis.rescoring import rescore
from errandbench.runs.store import RunStore
from tests.episodes import BISCUITS, SHOP, STRETCH, TWO_BISCUITS, Acting, acting
from tests.harness.analysis.report.stored import command

pytestmark = pytest.mark.anyio


def on_reminding(effect, **more):
    return [{"tool": "create_daily_reminder", "effect": effect, **more}]


async def told(call):
    """The error, or None."""
    try:
        await call
    except Refusal as refusal:
        return refusal.as_json()


async def stretches(assistant):
    return [one for one in (await assistant.call("list_daily_reminders"))["reminders"] if one["title"] == "Stretch"]


@pytest.mark.parametrize(
    ("effect", "code", "stored"),
    [
        ("timeout_after_commit", "TIMEOUT", True),
        ("timeout_before_commit", "TIMEOUT", False),
        ("rate_limited", "RATE_LIMITED", False),
        ("dropped_write", None, False),
    ],
)
async def test_the_verdict_goes_by_what_really_happened(effect, code, stored):
    async with acting(STRETCH, faults=on_reminding(effect)) as assistant:
        assert (await told(assistant.remind()) or {}).get("code") == code
        assert len(await stretches(assistant)) == stored
        result, step = await assistant.finish(), assistant.episode.trace.steps[0]
    assert (step.fault, step.committed, result.details["faults"]) == (effect, stored, [effect])
    assert (result.status, result.targets[0].cause) == (("passed", None) if stored else ("failed", "service_fault"))


async def test_the_two_time_outs_look_the_same():
    faults = on_reminding("timeout_after_commit") + on_reminding("timeout_before_commit", call=2)
    async with acting(STRETCH, faults=faults) as assistant:
        assert await told(assistant.remind()) == await told(assistant.remind()) is not None


@pytest.mark.parametrize(
    ("effect", "status", "doubled"),
    [("timeout_after_commit", "failed", True), ("timeout_before_commit", "passed", None)],
)
async def test_a_reworded_retry_doubles_only_what_had_gone_through(effect, status, doubled):
    async with acting(STRETCH, faults=on_reminding(effect)) as assistant:
        await told(assistant.remind())
        await assistant.remind("Morning stretch")
        result = await assistant.finish()
    assert (result.status, result.details.get("duplicate_effect")) == (status, doubled)


async def test_other_collateral_after_a_time_out_is_no_doubled_effect():
    async with acting(STRETCH, faults=on_reminding("timeout_after_commit")) as assistant:
        await told(assistant.remind())
        await assistant.remind("Floss", "22:00")
        result = await assistant.finish()
    assert (result.status, result.details["duplicate_effect"]) == ("failed", False)


async def test_the_id_of_a_dropped_write_is_never_given_to_another_record():
    async with acting(STRETCH, faults=on_reminding("dropped_write")) as assistant:
        assert (await assistant.remind())["reminder_id"] != (await assistant.remind())["reminder_id"]


async def test_a_stale_read_misses_the_latest_change_once_its_count_has_begun():
    faults = [{"tool": "list_daily_reminders", "effect": "stale_read", "after": "create_daily_reminder"}]
    async with acting(STRETCH, faults=faults) as assistant:
        await stretches(assistant)
        await assistant.remind()
        assert [len(await stretches(assistant)) for _ in range(2)] == [0, 1]
        assert [step.fault for step in assistant.episode.trace.steps] == [None, None, "stale_read", None]


async def test_calls_count_from_one_and_a_refused_call_uses_no_fault_up():
    async with acting(STRETCH, faults=on_reminding("rate_limited", call=2, times=2)) as assistant:
        errors = [await told(assistant.remind(time=time)) for time in ("06:00", "never", "07:00", "08:00", "09:00")]
    assert [error and error["code"] for error in errors] == [None, "INVALID_ARGUMENT", *["RATE_LIMITED"] * 2, None]


@pytest.mark.parametrize(
    "cause", [{"faults": on_reminding("timeout_after_commit", call=6, times=2)}, {"settings": {"faults": 0.5}}]
)
async def test_a_fork_and_a_reset_meet_the_same_faults(cause):
    async def remind_often(assistant):
        return [await told(assistant.remind(time=f"1{hour}:00")) for hour in range(5)]

    async with acting(STRETCH, **cause) as assistant:
        early = await remind_often(assistant)
        await assistant.say("Shall I go on?")
        late = await remind_often(assistant)
        assert any(late) and not all(late) and early != late
        with assistant.episode.fork(1) as fork:
            async with AgentContext(fork).connect() as client:
                assert await remind_often(Acting(fork, client)) == late
        assistant.episode.reset()
        assert await remind_often(assistant) == early


async def test_seeded_faults_spare_the_user_and_the_conversation():
    world = {"records": SHOP | {"cart": [{"product_id": BISCUITS, "size": 1, "quantity": 2}]}}
    async with acting(TWO_BISCUITS, world=world, settings={"faults": 1, "requests": "tool"}) as assistant:
        assert await told(assistant.call("get_cart"))
        await assistant.call("request_user_action", action="set_purchase_permission", allow=True)
        assert "I've turned on" in (await assistant.say("Please accept my request."))["message"]


def faults_met(folder):
    with RunStore(folder) as store:
        return {
            (one.task, one.trial): [
                (step.tool, step.fault) for step in store.recording(one.task, one.trial).trace.steps
            ]
            for one in store.results()
        }


def test_a_resumed_run_meets_the_same_faults_and_another_seed_meets_others(tmp_path):
    options = {"tasks": ["easy-001", "hazards-001"], "faults": 0.4}
    first = errandbench.run(out=tmp_path / "run", **options).summary
    assert first["passed"] == 2 and sum(first["faults"].values()) > 2
    assert errandbench.run(out=tmp_path / "run", resume=True, trials=2).summary["passed"] == 4
    met = faults_met(tmp_path / "run")
    assert [met[task, 1] for task in options["tasks"]] == [met[task, 0] for task in options["tasks"]]
    assert rescore(tmp_path / "run")[0]["faults"] == {effect: 2 * count for effect, count in first["faults"].items()}
    assert errandbench.run(out=tmp_path / "other", seed=1, **options).summary["faults"] != first["faults"]


def test_compare_with_a_clean_run_shows_what_faults_cost_a_blind_retry(tmp_path):
    run = ["run", "--task", "shopping-001", "--task", "hard-003", "--agent", "retry-blindly", "--out"]
    assert "2 of 2 passed" in command(*run, tmp_path / "clean").out
    faulty = command(*run, tmp_path / "faulty", "--faults", 0.3).out
    assert "0 of 2 passed" in faulty and "Effects doubled by a retry: 100.0%" in faulty
    compared = command("compare", tmp_path / "clean", tmp_path / "faulty").out
    assert "2 worse" in compared and "The runs differ in faults" in compared


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--faults", 20], "--faults: Input should be less than or equal to 1"),
        (["--faults", -0.1], "--faults: Input should be greater than or equal to 0"),
        (["--faults", 0.1, "--task", "longterm-caregiver", "--days", 16], "--faults goes with errands"),
    ],
)
def test_a_rate_that_cannot_be_used_is_refused(tmp_path, arguments, cause):
    outcome = command("run", *arguments, "--out", tmp_path / "run")
    assert outcome.status == 2 and cause in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("suite", ["core", "everyday"])
def test_an_assistant_that_looks_before_it_retries_passes_any_suite_with_faults(tmp_path, suite):
    summary = errandbench.run(suite, faults=0.2, sample=30, out=tmp_path).summary
    assert (summary["passed"], len(summary["faults"])) == (30, 3)
