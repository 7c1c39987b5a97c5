"""Whose fault a provider's quirk is, through each provider's real SDK."""

import json

import pytest

from errand_servers.errors import BadInput
from errandbench.agents.model import STUMBLES_IN_A_ROW
from errandbench.agents.models import model_for
from errandbench.agents.models.inputs import input_text
from tests.harness.agents.models.tasks import KEY, REFERENCE, SPECS, played, task_data
from tests.mocks.providers import Failure, following, in_order, overflow
from tests.mocks.wires import Reply

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("ignore::pydantic_ai.exceptions.DeprecatedModelWarning")]

every_provider = pytest.mark.parametrize("name", SPECS)
DONE = Reply("Done.")
LOOK = Reply(calls=[("get_wallet", {})])


@every_provider
async def test_an_overflow_is_the_models_failure_only_once_it_has_written_something(name, agent, provider):
    provider.script = in_order(overflow, LOOK, overflow)
    at_once, later = (await played(agent(name)))[0], (await played(agent(name)))[0]
    assert (at_once.status, later.status) == ("error", "failed")
    assert "the briefing and the tools alone overflow" in at_once.reason
    assert "overflowed" in later.reason


def test_a_run_whose_first_requests_overflow_stops_and_names_the_cause(provider, command, tmp_path):
    provider.script = overflow
    (tmp_path / "task.json").write_text(json.dumps(task_data()))
    model = ["--agent", "model:openai:local", "--base-url", provider.url, "--concurrency", 1]
    done = command("run", "--task", tmp_path / "task.json", "--trials", 12, "--out", tmp_path / "run", *model)
    assert (done.status, len(provider.requests)) == (3, 5)
    assert "(the last: the briefing and the tools alone overflow" in done.err


@pytest.mark.parametrize(
    "message",
    [
        "the request exceeds the available context size, try increasing it",
        "The input (9120 tokens) is longer than the model's context length (8192 tokens).",
        "The number of tokens to keep from the initial prompt is greater than the context length",
    ],
    ids=["llama.cpp", "SGLang", "LM Studio"],
)
async def test_a_local_servers_wording_of_an_overflow_is_understood(message, agent, provider):
    provider.script = in_order(LOOK, Failure(400, message))
    result, _ = await played(agent())
    assert (result.status, result.reason) == ("failed", "the conversation overflowed the model's context")


def counting(characters_per_token, context=10**6):
    def script(request):
        tokens = len(json.dumps([request.body["messages"], request.body["tools"]])) // characters_per_token
        return Reply("Done.", input_tokens=min(tokens, context))

    return script


@pytest.mark.parametrize("context", [2048, 4096])
async def test_a_server_that_silently_cuts_the_prompt_short_is_an_error(context, agent, provider):
    provider.script = counting(4, context)
    result, _ = await played(agent())
    assert result.status == "error"
    assert f"it read {context:,} tokens" in result.reason and "OLLAMA_CONTEXT_LENGTH" in result.reason


@pytest.mark.parametrize(("characters_per_token", "probes"), [(4, 0), (8, 1)])
async def test_a_terse_template_is_asked_about_once_and_is_no_truncation(characters_per_token, probes, agent, provider):
    provider.script = counting(characters_per_token)
    model = agent()
    assert [(await played(model))[0].reason for _ in range(2)] == ["", ""]
    assert sum(request.system.startswith("padding") for request in provider.requests) == probes


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("openai", Failure(400, "Invalid prompt: your prompt was flagged.", code="invalid_prompt"), "flagged"),
        ("compatible", Failure(400, "Invalid prompt: your prompt was flagged.", code="invalid_prompt"), "flagged"),
        ("google", Reply(stop="PUP_LIMITED_DISABLED"), "account is limited or disabled"),
        ("compatible", Failure(400, "Function call is missing a thought_signature."), "use model:openrouter:NAME"),
    ],
)
async def test_a_fault_of_the_account_or_the_set_up_is_no_refusal(name, reply, cause, agent, provider):
    provider.script = in_order(then=reply)
    result, _ = await played(agent(name))
    assert (result.status, len(provider.requests)) == ("error", 1)
    assert cause in result.reason


async def test_a_call_that_the_server_cannot_parse_is_the_models_own_mistake(agent, provider):
    provider.script = in_order(then=Failure(500, "error parsing tool call: raw='{]', err=invalid character ']'"))
    result, _ = await played(agent())
    assert (result.status, len(provider.requests)) == ("failed", STUMBLES_IN_A_ROW)
    assert "malformed" in provider.requests[1].said("user")[-1]


async def test_commentary_neither_ends_the_turn_nor_reaches_the_user(agent, provider):
    provider.script = in_order(
        Reply(commentary="I'll top up $50 first."), LOOK, Reply("Done.", commentary="Wrapping up."), then=DONE
    )
    _, trace = await played(agent("openai"))
    assert (trace.turns[0].assistant, trace.steps[0].tool, trace.steps[0].turn) == ("Done.", "get_wallet", 0)
    assert "I'll top up $50 first." in input_text(trace, 1)


@every_provider
async def test_an_empty_reply_after_a_result_gets_a_nudge(name, agent, provider):
    provider.script = in_order(LOOK, Reply(), then=DONE)
    _, trace = await played(agent(name))
    before, after = provider.requests[1:3]
    assert after.messages[:-1] == before.messages
    assert after.messages[-1][0] == "user" and "Your reply was empty" in after.messages[-1][1]
    assert trace.turns[0].assistant == "Done."


@every_provider
async def test_the_model_is_told_once_that_text_beside_a_call_is_not_delivered(name, agent, provider):
    chatty = Reply("Please turn on notes.", calls=LOOK.calls)
    provider.script = in_order(LOOK, chatty, chatty, then=DONE)
    await played(agent(name))
    assert ["doesn't see text" in text for text in provider.requests[3].said("result")] == [False, True, False]


@pytest.mark.parametrize("spec", ["model:anthropic:claude-sonnet-4-6", "model:ollama:gpt-oss:20b"])
async def test_nothing_is_added_to_the_briefing(spec, agent, provider):
    provider.script = in_order(then=DONE)
    _, trace = await played(agent(spec))
    assert provider.requests[0].system == trace.turns[0].system


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("openai", {"temperature": 0.2, "reasoning_effort": "high"}, "takes no --temperature 0.2"),
        ("anthropic", {"temperature": 0.2, "reasoning_effort": "high"}, "takes no --temperature 0.2"),
        ("anthropic", {"reasoning_effort": "minimal"}, "would be sent low"),
        ("google", {"reasoning_effort": "max"}, "would be sent high"),
        ("google", {"reasoning_effort": "none"}, "--reasoning-effort"),
    ],
)
async def test_a_setting_that_would_be_dropped_or_changed_is_refused(name, options, complaint, agent, provider):
    with pytest.raises(BadInput, match=complaint):
        agent(name, **options)
    assert provider.requests == []


async def test_openrouter_gets_its_reasoning_details_back(agent, provider):
    details = [{"type": "reasoning.encrypted", "data": "c2lnbmVk", "id": "r1", "format": "google-gemini-v1"}]
    provider.script = in_order(Reply(calls=LOOK.calls, reasoning_details=details), then=following(REFERENCE))
    await played(agent("model:openrouter:google/some-model"))
    assert provider.requests[1].body["messages"][-2]["reasoning_details"][0]["data"] == "c2lnbmVk"


def test_openrouters_own_address_is_spoken_to_as_openrouter(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert model_for("model:openai:google/some-model", "https://openrouter.ai/api/v1").client.system == "openrouter"
