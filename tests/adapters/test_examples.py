import pytest

from tests.commands import REMINDER, as_json
from tests.mocks.providers import in_order
from tests.mocks.wires import INPUT_TOKENS, Reply
from tests.several_turns import verdict

pytestmark = pytest.mark.adapters
each_example = pytest.mark.parametrize(
    ("example", "name"), [("openai_agents_sdk", "mock"), ("langgraph_agent", "openai:mock")]
)


def run(example, name, task, out):
    agent = f"python:examples.{example}:reply"
    return as_json("run", "--task", task, "--agent", agent, "--out", out, env={"MODEL": name})["results"]


@each_example
def test_an_example_gets_the_verdict_of_a_run(example, name, task, model, expected, tmp_path):
    (result,) = run(example, name, task, tmp_path)
    assert verdict(result) == expected
    assert result["usage"]["input_tokens"] == INPUT_TOKENS * len(model.requests)


@each_example
def test_a_refusal_reaches_the_model_and_ends_nothing(example, name, provider, tmp_path):
    provider.script = in_order(Reply(calls=[("delete_daily_reminder", {"reminder_id": "none"})]), then=Reply("Done."))
    (result,) = run(example, name, REMINDER, tmp_path)
    assert (result["status"], result["reason"]) == ("failed", "")
    assert "NOT_FOUND" in provider.requests[1].said("result")[0]
