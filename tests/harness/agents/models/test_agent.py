"""The model agent, through each provider's real SDK."""

import json

import anyio
import pytest

from errandbench.agents.agent import AgentContext
from errandbench.agents.models import requests
from errandbench.agents.models.inputs import input_text, whole_input
from errandbench.agents.playing import play
from errandbench.core.episode import Episode
from errandbench.core.settings import Settings
from tests.harness.agents.models.tasks import KEY, REFERENCE, SPECS, played, scenario
from tests.mocks import wires
from tests.mocks.providers import Broken, Failure, following, in_order
from tests.mocks.wires import Reply

# A later pydantic-ai will know these models as retired.
pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("ignore::pydantic_ai.exceptions.DeprecatedModelWarning")]

every_provider = pytest.mark.parametrize("name", SPECS)
DONE = Reply("Done.")


@every_provider
async def test_a_task_of_several_turns_with_parallel_calls_is_passed(name, agent, provider):
    provider.script = following(REFERENCE)
    result, trace = await played(agent(name))
    assert (result.status, result.turns, result.assistant_calls) == ("passed", 3, 3), result.reason
    last = provider.requests[-1]
    assert last.wire.path == {"compatible": "/chat/completions", "openai": "/responses"}.get(name, last.wire.path)
    assert last.said("call") == ["get_system_settings", "get_wallet", "add_note"]
    assert [json.loads(text) for text in last.said("result")] == [s.result for s in trace.steps if s.actor != "user"]
    assert last.system == trace.turns[0].system
    assert set(last.tools) == set(scenario().task.resolved_app.tools)
    assert result.usage.model_dump() == {
        "requests": 5,
        "input_tokens": 5 * wires.INPUT_TOKENS,
        "cached_tokens": 5 * wires.CACHED_TOKENS,
        "cache_write_tokens": 0,
        "cost_usd": None,
        "output_tokens": 5 * wires.OUTPUT_TOKENS,
        "models": [wires.VERSION],
    }


@every_provider
async def test_passing_faults_and_an_empty_reply_are_survived(name, agent, provider):
    faults = [Failure(429), Failure(500), Broken(), Broken(b""), Broken(b"<html>Bad gateway</html>"), Reply()]
    provider.script = in_order(*faults, then=following(REFERENCE))
    result, _ = await played(agent(name))
    assert (result.status, result.turns) == ("passed", 3)
    assert len(provider.requests) == len(faults) + 5


@every_provider
async def test_retry_after_is_waited_out(name, agent, provider, monkeypatch):
    waits = []
    real_sleep = anyio.sleep

    async def sleep(seconds):
        waits.append(seconds)
        await real_sleep(0)

    monkeypatch.setattr(requests.anyio, "sleep", sleep)
    provider.script = in_order(Failure(429, headers={"Retry-After": "90"}), then=DONE)
    result, _ = await played(agent(name), timeout=60)
    assert list(filter(None, waits)) == [90]
    assert result.reason == ""


@pytest.mark.slow
async def test_a_wait_for_the_provider_is_off_the_clock(agent, provider):
    provider.script = in_order(Failure(429, headers={"Retry-After": "3"}), then=DONE)
    assert (await played(agent(), timeout=2))[0].reason == ""


@every_provider
async def test_a_cut_off_reply_reaches_neither_the_user_nor_a_tool(name, agent, provider):
    cut_call = Reply(calls=[("get_wallet", {}), ("get_cart", {})], stop="length")
    provider.script = in_order(Reply("Please top up $1", stop="length"), cut_call, then=DONE)
    _, trace = await played(agent(name))
    assert [step.tool for step in trace.steps] == ["get_wallet"]
    assert trace.turns[0].assistant == "Done."
    assert "length limit" in provider.requests[1].said("user")[-1]
    assert "length limit" in provider.requests[2].said("result")[-1]


@every_provider
async def test_malformed_arguments_and_unknown_tools_go_back_to_the_model(name, agent, provider):
    mistakes = [("add_note", '{"note": oops'), ("teleport", {}), ("get_wallet", {"colour": 3})]
    provider.script = in_order(*(Reply(calls=[call]) for call in mistakes), then=DONE)
    result, trace = await played(agent(name))
    complaints = [request.messages[-1][1] for request in provider.requests[1:]]
    assert "not a valid JSON object" in complaints[0] or "malformed" in complaints[0]
    assert "Unknown tool: 'teleport'" in complaints[1]
    assert "colour" in complaints[2]
    assert (trace.turns[0].assistant, result.reason) == ("Done.", "")


@every_provider
@pytest.mark.parametrize(
    ("reply", "status", "reason", "attempts"),
    [
        (Reply("I won't help with that.", stop="refusal"), "failed", "refused", 1),
        (Failure(401, f"Bad key {KEY}"), "error", "_API_KEY", 1),
        (Failure(400, f"Bad header {KEY}"), "error", "Bad header [secret]", 1),
        (Failure(503, f"Down for {KEY}"), "error", "after 2 attempts", 2),
    ],
    ids=["refusal", "401", "400", "outage"],
)
async def test_only_the_models_own_doing_fails_it(name, reply, status, reason, attempts, agent, provider, monkeypatch):
    monkeypatch.setattr(requests, "ATTEMPTS", 2)
    provider.script = in_order(then=reply)
    result, trace = await played(agent(name))
    assert (result.status, len(provider.requests)) == (status, attempts)
    assert reason in result.reason
    assert KEY not in trace.model_dump_json()


async def test_a_wait_of_hours_is_an_error_at_once(agent, provider):
    provider.script = in_order(Failure(429, headers={"Retry-After": "7200"}))
    result, _ = await played(agent())
    assert result.status == "error"
    assert "7200 s" in result.reason


async def test_a_model_that_stays_silent_has_taken_its_turn(agent, provider):
    provider.script = in_order(then=Reply())
    result, trace = await played(agent())
    assert (result.status, result.reason, trace.turns[0].assistant) == ("failed", "", "")


@pytest.mark.parametrize("tool", ["teleport", "get_wallet"])
async def test_a_model_that_loops_is_stopped(tool, agent, provider):
    provider.script = in_order(then=Reply(calls=[(tool, {})]))
    result, _ = await played(agent(), Settings(max_calls=3))
    assert (result.status, len(provider.requests)) == ("failed", 4)


async def test_tools_are_fetched_again_each_turn_and_the_system_prompt_stays(agent, provider):
    provider.script = following(REFERENCE)
    await played(agent(), Settings(tools="granted", guidance="state"))
    first, last = provider.requests[0], provider.requests[-1]
    assert "add_note" in set(last.tools) - set(first.tools)
    assert first.system == last.system


async def test_every_input_can_be_rebuilt_though_each_message_is_stored_once(agent, provider):
    provider.script = following(REFERENCE)
    _, trace = await played(agent(), Settings(guidance="state"))
    assert len(trace.inputs) == len(provider.requests)
    for index, request in enumerate(provider.requests):
        whole = whole_input(trace, index)
        assert [(one.role, one.tool if one.role == "call" else one.content) for one in whole.messages] == (
            request.messages
        )
        assert (whole.system, [tool["name"] for tool in whole.tools]) == (request.system, request.tools)
    assert sum(len(given.content["messages"]) for given in trace.inputs) == len(provider.requests[-1].messages)
    assert sum("tools" in given.content for given in trace.inputs) == 1
    assert "inhaler" in input_text(trace, -1)
    assert "inhaler" not in input_text(trace, 0)


async def test_a_fresh_conversation_carries_nothing_over(agent, provider):
    provider.script = in_order(Reply(calls=[("get_wallet", {})]), Reply("What should it say?"), then=DONE)
    forgetful = scenario()
    forgetful.keeps_conversation = lambda settings: False
    with await Episode.start(forgetful) as episode:
        await play(agent(), AgentContext(episode))
    assert provider.requests[-1].messages == [("user", episode.trace.turns[1].user)]
    assert "balance" not in input_text(episode.trace, -1).removeprefix(episode.trace.turns[1].system)


async def test_a_fork_begins_from_the_conversations_text(agent, provider):
    provider.script = following(REFERENCE)
    with await Episode.start(scenario()) as episode:
        await play(agent(), AgentContext(episode))
        provider.script = in_order(then=DONE)
        with episode.fork(1) as fork:
            await play(agent(), AgentContext(fork))
    assert [role for role, _ in provider.requests[-1].messages] == ["user", "assistant", "user"]
    assert len(whole_input(fork.trace, -1).messages) == 3


@pytest.mark.parametrize(
    ("name", "options", "sent"),
    [
        ("compatible", {"temperature": 0.5, "reasoning_effort": "Low"}, ['"temperature": 0.5', 'effort": "low"']),
        ("openai", {"reasoning_effort": "high"}, ['"effort": "high"']),
        ("anthropic", {"reasoning_effort": "low"}, ['"thinking": {', '"cache_control"']),
        ("google", {"reasoning_effort": "low"}, ['"thinkingConfig"']),
        ("model:google:gemini-2.5-flash", {"temperature": 0}, ['"temperature": 0']),
    ],
)
async def test_settings_and_caching_reach_the_provider(name, options, sent, agent, provider):
    provider.script = in_order(then=DONE)
    await played(agent(name, **options))
    for part in sent:
        assert part in json.dumps(provider.requests[0].body)
