"""`chat:`, and what `a2a:` and spans do without their extras. `make test-adapters` has the rest."""

import json
import re
import sys

import pytest

import errandbench
from errandbench.runs import local, telemetry
from tests.commands import REMINDER
from tests.mocks.product import chat_product, fixed_url
from tests.mocks.providers import Broken, Failure, MockProvider, following
from tests.mocks.wires import CACHED_TOKENS, VERSION, Reply
from tests.several_turns import SEVERAL_TURNS, reference_of, verdict, verdict_of_run


@pytest.fixture
def fixed(monkeypatch, tmp_path):
    monkeypatch.setattr(local, "_QUIET_SECONDS", 0)
    mcp_url, port = fixed_url(monkeypatch)

    def run(agent, task=REMINDER, **options):
        run = errandbench.run(tasks=[task], agent=agent, fixed_url=True, port=port, out=tmp_path / "run", **options)
        return run.summary["results"][0]

    return mcp_url, run


@pytest.mark.parametrize("task", SEVERAL_TURNS)
def test_a_chat_product_gets_the_verdict_of_a_run(task, fixed, tmp_path):
    mcp_url, run = fixed
    with MockProvider(following(reference_of(task))) as model, chat_product(model, mcp_url) as product:
        result = run(f"chat:{product.url}/v1#our-assistant", task)
    assert verdict(result) == verdict_of_run(task, tmp_path)
    assert (result["usage"]["cached_tokens"], result["usage"]["models"]) == (CACHED_TOKENS * result["turns"], [VERSION])
    last = product.requests[-1]
    assert (last.body["model"], len(last.messages)) == ("our-assistant", 2 * result["turns"] - 1)
    assert last.system
    parents = [re.fullmatch(r"00-(\w{32})-(\w{16})-01", one.headers["traceparent"]) for one in product.requests]
    assert (len({one[1] for one in parents}), len({one[2] for one in parents})) == (1, result["turns"])


PARTS = json.dumps({"choices": [{"message": {"content": [{"type": "text", "text": "Done."}]}}]}).encode()


@pytest.mark.parametrize(
    ("reply", "status", "reason"),
    [
        (Broken(PARTS), "failed", ""),
        (Reply("I won't.", stop="refusal"), "failed", "the assistant refused: I won't."),
        (Reply(calls=[("get_wallet", {})]), "error", "the agent asked us to run a tool"),
        (Broken(b'{"choices": []}'), "error", "the agent must answer with a chat completion"),
        (Failure(500), "error", "the agent answered 500"),
    ],
)
def test_a_chat_products_faults_are_told_from_its_assistants(reply, status, reason, fixed):
    with MockProvider(lambda _: reply) as product:
        result = fixed[1](f"chat:{product.url}/v1/chat/completions/", briefing="message")
    assert (result["status"], result["reason"].startswith(reason)) == (status, True)
    assert "model" not in product.requests[0].body and not product.requests[0].system


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("chat:http://127.0.0.1:9/v1", "needs --fixed-url"),
        ("chat:localhost:8000", "http://"),
        ("chat:", "http://"),
        ("a2a:http://127.0.0.1:9", r"pip install '\.\[a2a\]'"),
    ],
)
def test_an_agent_that_cant_work_stops_the_run_before_it_starts(agent, cause, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "a2a", None)
    with pytest.raises(errandbench.BadInput, match=cause):
        errandbench.run(tasks=[REMINDER], agent=agent, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("also", "warned"), [({}, True), ({"OTEL_TRACES_EXPORTER": "none"}, False)])
def test_a_collector_without_the_extra_gets_the_install_command(also, warned, monkeypatch, capsys):
    for name, value in {"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:9", **also}.items():
        monkeypatch.setenv(name, value)
    installed = telemetry.entry_points
    monkeypatch.setattr(telemetry, "entry_points", lambda group: installed(group="none"))
    telemetry.tracer.__wrapped__()
    assert ("pip install '.[otel]'" in capsys.readouterr().err) == warned
