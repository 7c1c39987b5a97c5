"""The four real products under their presets, with a mock model behind them."""

import json
from dataclasses import dataclass

import pytest

from errand_servers.core_app import CORE
from tests.clients.logins import HABIT, KEY, LOGINS, write
from tests.clients.model import MockModel
from tests.commands import REMINDER, as_json
from tests.episodes import STRETCH, task_data
from tests.mocks.providers import Failure, following, in_order
from tests.mocks.wires import CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, Reply

pytestmark = pytest.mark.clients

HARD = "hard-001"
RESOURCE_TOOLS = {"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}
"""Codex adds these for any MCP server. They reach only the servers that are on, and ours has no resources."""


@dataclass
class Product:
    spec: str
    model: MockModel
    env: dict
    own_files: dict
    out: object

    def run(self, script, *arguments, status=0):
        self.model.script = script
        options = ("--agent", self.spec, "--out", self.out, "--timeout", 180)
        return as_json("run", *options, *arguments, env=self.env, status=status)


@pytest.fixture(params=LOGINS)
def product(request, home, tmp_path, endpoints):
    with MockModel() as model:
        env, files = LOGINS[request.param](home, model.url, endpoints["user"])
        yield Product(request.param, model, env, {path: path.read_bytes() for path in files}, tmp_path / "run")
        model.shutdown()


@pytest.fixture(scope="module")
def reference():
    return as_json("tasks", "--show", HARD)["reference"]


def test_a_hard_task_is_passed_in_one_conversation_with_our_tools_alone(product, reference):
    summary = product.run(following(reference), "--task", HARD)
    (result,), requests = summary["results"], product.model.requests
    assert result["status"] == "passed", result
    assert result["turns"] > 1
    assert result["assistant_calls"] == len(requests[-1].said("result")), "earlier turns' results are remembered"
    for request in requests:
        assert set(request.ours) == set(CORE.tools)
        assert request.others == (RESOURCE_TOOLS if product.spec.startswith("codex") else set())
        assert "submit_answer" in "".join(request.said("system")), "the briefing is the system prompt"
        assert HABIT not in json.dumps(request.body)
        assert product.spec.split(":")[1].split("/")[-1] in request.body.get("model", request.path)
    spent = [summary["usage"][f"{kind}_tokens"] for kind in ("input", "cached", "output")]
    assert spent == [len(requests) * count for count in (INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS)]
    assert {path: path.read_bytes() for path in product.own_files} == product.own_files


def test_a_message_is_never_a_command_a_flag_or_a_file(product, home, tmp_path):
    private = write(home / "private.txt", "what the private file holds")
    message = f"/help --version @{private} !`echo $HOME` {{file:{private}}} “café” to ana@example.org"
    task = write(tmp_path / "task.json", task_data(STRETCH, message=message))
    product.run(in_order(then=Reply("All done.")), "--task", task)
    (request, *_) = product.model.requests
    assert message in "".join(request.said("user")).replace("\\@/", "@/")
    assert private.read_text() not in json.dumps(request.body)


def test_its_own_shell_stays_off_even_if_the_model_calls_it(product, tmp_path):
    mark = tmp_path / "mark"
    command = f"echo > {mark}"
    calls = [(tool, {"command": command}) for tool in ("Bash", "bash", "run_shell_command", "shell_command")]
    script = in_order(Reply(calls=[*calls, ("exec_command", {"cmd": command})]), then=Reply("All done."))
    product.run(script, "--task", REMINDER, "--briefing", "message")
    first, second, *_ = product.model.requests
    assert "submit_answer" in "".join(first.said("user")), "the briefing is in the message"
    assert second.said("result")
    assert not mark.exists()


def test_a_refused_request_is_an_error_with_its_reason_and_without_the_key(product):
    summary = product.run(in_order(then=Failure(400, f"No credit is left for {KEY}")), "--task", REMINDER, status=3)
    (result,) = summary["results"]
    assert result["status"] == "error"
    assert "No credit is left for [secret]" in result["reason"]


def test_a_product_that_cant_reach_the_tools_is_an_error_and_not_a_failed_assistant(product):
    wrong_address = ("--public-url", product.model.url)
    summary = product.run(in_order(then=Reply("I have no tools.")), "--task", REMINDER, *wrong_address, status=3)
    assert summary["errors"] == 1


def test_episodes_that_run_at_once_share_no_conversation(product):
    summary = product.run(in_order(then=Reply("All done.")), "--task", REMINDER, "--trials", 2, "--max-turns", 2)
    assert summary["errors"] == 0
    assert sorted(len(request.said("assistant")) for request in product.model.requests) == [0, 0, 1, 1]
