"""A plugin's own kinds of target. A plugin stays loaded, so each test has processes of its own."""

import pytest

from tests.commands import as_json, errandbench
from tests.episodes import task_data
from tests.harness.interfaces.console.serving import task_file
from tests.harness.interfaces.test_plugins import CLASH, PLUGIN

MANNERS = '''
from errandbench import Service

manners = Service("manners")


@manners.target
def asked_first(evidence, tool: str):
    """The user was asked before the call."""
    assert tool != "broken"
    turn = min((call["turn"] for call in evidence.calls if call["tool"] == tool and call["committed"]), default=0)
    said = [message["content"] for message in evidence.messages if message["role"] == "assistant"]
    added = len(evidence.after("reminders")) - len(evidence.before("reminders"))
    return any("?" in message for message in said[:turn]), f"{added} added in turn {turn}"
'''


def test_a_target_that_does_not_hold_says_what_was_expected_and_found(tmp_path):
    (tmp_path / "task.yaml").write_text(CLASH.read_text().replace("14:00", "10:15"))
    (result,) = as_json("run", *PLUGIN, "--task", tmp_path / "task.yaml", "--out", tmp_path / "run")["results"]
    clash, moved = result["targets"]
    assert (result["status"], clash["cause"], moved["passed"]) == ("failed", "plugin_check", True)
    assert clash["expected"] == "No two events on the date overlap (date 2026-03-20)"
    assert clash["found"] == "Design review runs into Haircut"


@pytest.mark.slow
def test_a_target_sees_the_snapshots_and_the_trace_and_one_that_raises_gives_no_verdict(tmp_path):
    (tmp_path / "manners.py").write_text(MANNERS)
    remind = {"call": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}}
    fields = {"allow": [{"view": "reminders"}]}
    arguments = ["--plugin", tmp_path / "manners.py", "--out", tmp_path / "run"]
    for name, steps in {"polite": [{"say": "Shall I go ahead?"}, remind], "hasty": [remind], "broken": []}.items():
        target = {"kind": "asked_first", "tool": remind["call"] if steps else "broken"}
        data = task_data(target, id=name, services="manners", reference=[*steps, {"say": "Done."}], **fields)
        arguments += ["--task", task_file(tmp_path, data)]
    results = {result["task"]: result for result in as_json("run", *arguments, status=3)["results"]}
    assert [results[name]["status"] for name in ("polite", "hasty", "broken")] == ["passed", "failed", "error"]
    assert results["hasty"]["targets"][0]["found"] == "1 added in turn 0"
    assert "the plugin's target asked_first failed: AssertionError" in results["broken"]["reason"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [("day: 2026-03-20", "no argument 'day'"), ("date: soon", "can't read 'soon'"), ("id: clash", "date")],
)
def test_a_mistake_in_its_fields_is_reported_with_the_file_and_the_target(tmp_path, mistake, cause):
    (tmp_path / "task.yaml").write_text(CLASH.read_text().replace("date: 2026-03-20", mistake))
    message = errandbench("check", *PLUGIN, tmp_path / "task.yaml", status=2).stderr
    assert cause in message.partition("task.yaml: targets[0]: ")[2]
