import json
import subprocess
import sys
from pathlib import Path

import pytest

import errandbench
from tests.commands import REMINDER
from tests.mocks.providers import Failure, following, in_order
from tests.mocks.wires import Reply
from tests.several_turns import reference_of, verdict

pytestmark = pytest.mark.adapters


@pytest.fixture
def evaluate(provider, tmp_path):
    def evaluate(name, *arguments):
        """Inspect's own command, from a folder with no code in it, so that only the entry point can find the task."""
        command = [Path(sys.executable).with_name("inspect"), "eval", f"errandbench/{name}", *arguments]
        command += ["--model", "openai/mock", "-M", "responses_api=false", "--log-format", "json", "--display", "none"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        logs = list(tmp_path.glob("logs/*.json"))
        assert len(logs) == 1, done.stdout + done.stderr
        return json.loads(logs[0].read_text())

    return evaluate


def scores(log):
    assert log["status"] == "success", log.get("error")
    return [sample["scores"]["verdict"] for sample in log["samples"]]


def metrics(log):
    return {name: metric["value"] for score in log["results"]["scores"] for name, metric in score["metrics"].items()}


def test_a_sample_gets_the_verdict_of_a_run(evaluate, task, model, expected):
    log = evaluate(task.split("-")[0], "-T", f"tasks={task}")
    (score,) = scores(log)
    assert (score["value"], verdict(score["metadata"])) == (1, expected)
    assert metrics(log)["task_completion"] == 1
    assert "get_current_time" in model.requests[0].tools and model.requests[0].system


def test_failures_and_figures_over_epochs_equal_those_of_a_run(evaluate, provider, tmp_path):
    provider.script = lambda request: Reply("All done!")
    tasks = ["everyday-001", "everyday-002"]
    ours = errandbench.run(
        tasks=tasks, agent=lambda turn: "All done!", trials=2, guidance="policy", out=tmp_path / "run"
    ).summary
    log = evaluate("everyday", "-T", f"tasks={','.join(tasks)}", "-T", "guidance=policy", "--epochs", "2")
    by_episode = {(one["metadata"]["task"], one["metadata"]["trial"]): one for one in scores(log)}
    assert len(by_episode) == 4
    for result in ours["results"]:
        score = by_episode[result["task"], result["trial"]]
        assert (score["value"], verdict(score["metadata"])) == (0, verdict(result))
    figures = metrics(log)
    assert [figures.pop(f"task_completion_{end}") for end in ("low", "high")] == ours["task_completion_interval"]
    assert "pair_completion" in figures
    assert figures == {name: ours[name] for name in figures}


def test_a_60_day_world_starts_each_day_afresh_and_has_our_headline(evaluate, provider, tmp_path):
    provider.script = lambda request: Reply("Nothing to do.")
    choice = {"suite": "longterm", "sample": 1, "days": 30}
    ours = errandbench.run(**choice, agent=lambda turn: "Nothing to do.", out=tmp_path / "run").summary
    log = evaluate("longterm", "-T", "sample=1", "-T", "days=30")
    assert [verdict(score["metadata"]) for score in scores(log)] == [verdict(one) for one in ours["results"]]
    assert metrics(log)[ours["headline"]] == ours[ours["headline"]]
    assert {len(request.messages) for request in provider.requests} == {1}


def test_a_teams_folder_is_played_by_tag(evaluate, provider, tmp_path):
    provider.script = lambda request: Reply("All done!")
    (tmp_path / "ours").mkdir()
    for name in ("money", "health"):
        task = errandbench.load_task(REMINDER) | {"id": name, "tags": [name]}
        (tmp_path / "ours" / f"{name}.yaml").write_text(json.dumps(task))
    (score,) = scores(evaluate("tasks", "-T", "tasks=ours", "-T", "tags=money"))
    assert (score["metadata"]["task"], score["value"]) == ("money", 0)


def test_inspects_limit_fails_the_episode(evaluate, provider):
    provider.script = lambda request: Reply(calls=[("get_wallet", {})])
    (score,) = scores(evaluate("tasks", "-T", f"tasks={REMINDER}", "--message-limit", "6"))
    assert (score["value"], score["metadata"]["status"]) == (0, "failed")
    assert "message limit" in score["explanation"]


def test_an_outage_is_an_error_and_no_score(evaluate, provider):
    provider.script = in_order(following(reference_of("hard-001")), then=Failure(401))
    log = evaluate("hard", "-T", "tasks=hard-001")
    assert log["status"] == "error"
    assert "no verdict" in log["error"]["message"]
