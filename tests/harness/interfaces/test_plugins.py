"""Services from outside, through the command line. A plugin stays loaded, so each test has processes of its own."""

import json
from pathlib import Path

import pytest

from tests.commands import ROOT, as_json, errandbench
from tests.stdio import stdio

CALENDAR = ROOT / "examples" / "calendar"
PLUGIN = ("--plugin", CALENDAR / "service.py")
LUNCH, DENTIST = CALENDAR / "tasks" / "add-lunch.yaml", CALENDAR / "tasks" / "move-dentist.yaml"
CLASH = CALENDAR / "tasks" / "fix-a-clash.yaml"
HEAD = "from errandbench import Row, Service, World\n"


def test_the_example_tasks_pass_every_admission_check():
    report = as_json("check", *PLUGIN, LUNCH, DENTIST, CLASH)
    assert {check["status"] for task in report["tasks"] for check in task["gates"]} == {"passed"}


@pytest.mark.slow
def test_a_task_with_a_plugins_user_action_and_harmless_table_passes_every_admission_check():
    here = Path(__file__).parent
    (task,) = as_json("check", "--plugin", here / "library_service.py", here / "library_task.yaml")["tasks"]
    assert {check["status"] for check in task["gates"]} == {"passed"}


@pytest.mark.slow
def test_an_unwanted_record_is_collateral_and_the_run_opens_without_its_plugin(tmp_path):
    extra = '  - {call: create_event, arguments: {title: Gym, start: "2026-03-21T08:00:00"}}\n  - say:'
    (tmp_path / "task.yaml").write_text(LUNCH.read_text().replace("  - say:", extra))
    run = tmp_path / "run"
    (result,) = as_json("run", *PLUGIN, "--task", tmp_path / "task.yaml", "--out", run)["results"]
    assert [target["passed"] for target in result["targets"]] == [True]
    assert [found["detail"].partition(";")[0] for found in result["collateral"]] == ["added to events: title Gym"]

    assert as_json("report", run)["results"] == [result]
    chat = json.loads(errandbench("export", run, "--format", "jsonl").stdout)
    assert "turn the calendar permission on or off" in chat["messages"][0]["content"]
    assert "create_event" in [tool["function"]["name"] for tool in chat["tools"]]
    assert "'calendar' is not loaded" in errandbench("rescore", run, status=2).stderr
    assert as_json("rescore", run, *PLUGIN)["results"] == [result]


@pytest.mark.slow
def test_a_plugin_changes_no_task_that_does_not_name_it(tmp_path):
    alone = as_json("run", "--task", "easy-001", "--out", tmp_path / "alone")
    beside = as_json("run", *PLUGIN, "--task", "easy-001", "--out", tmp_path / "beside")
    assert (alone["digest"], alone["results"]) == (beside["digest"], beside["results"])


@pytest.mark.slow
def test_a_reworded_tool_changes_the_digest_and_compare_says_so(tmp_path):
    (tmp_path / "service.py").write_text(PLUGIN[1].read_text().replace("for good", "at once"))
    first = as_json("run", *PLUGIN, "--task", LUNCH, "--out", tmp_path / "a")
    second = as_json("run", "--plugin", tmp_path / "service.py", "--task", LUNCH, "--out", tmp_path / "b")
    assert first["digest"] != second["digest"]
    assert any("other tools" in line for line in as_json("compare", tmp_path / "a", tmp_path / "b")["cautions"])


@pytest.mark.slow
def test_an_installed_package_is_loaded_through_its_entry_point(tmp_path):
    (tmp_path / "diary_service.py").write_text(PLUGIN[1].read_text())
    (metadata := tmp_path / "diary_service-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: diary-service\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[errandbench.services]\ncalendar = diary_service:calendar\n")
    summary = as_json("run", "--task", DENTIST, "--out", tmp_path / "run", env={"PYTHONPATH": str(tmp_path)})
    assert summary["passed"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def broken(:\n", "SyntaxError"),
        ("x = 1\nraise KeyError('token')\n", "KeyError: 'token' (mine.py, line 3)"),
        ("", "defines no errandbench.Service"),
        ("s = Service('wallet')\n", "already a service named wallet"),
        ("s = Service('mail')\ns.permission('notes', 'Mine.')\n", "already a permission named notes"),
        ("class Note(Row, table=True):\n    id: str\n", "already a table class named Note"),
        ("s = Service('mail')\nclass Mail(Row, table=True):\n    id: str\ns.table(Mail)\n", "a `view` name"),
        (
            "s = Service('mail')\nclass Mail(Row, table=True):\n    view = 'notes'\n    id: str\ns.table(Mail)\n",
            "health and mail both have a table or view named notes",
        ),
        ("s = Service('mail')\n@s.tool()\ndef add_note(world):\n    'Add.'\n", "both have a tool named add_note"),
        ("s = Service('mail')\n@s.tool()\ndef report_outcome(world):\n    'Tell.'\n", "a tool named report_outcome"),
        ("s = Service('mail')\n@s.tool(needs='mial')\ndef send(world):\n    'Send.'\n", "needs 'mial'"),
        ("s = Service('mail')\n@s.tool()\ndef send(world, to):\n    'Send.'\n", "no type for its argument 'to'"),
        ("s = Service('mail')\n@s.target\ndef added(evidence):\n    'Sent.'\n", "already a kind of target named added"),
        ("s = Service('mail')\n@s.target\ndef sent(evidence, to):\n    'Sent.'\n", "a plain type for each other"),
    ],
)
def test_a_broken_plugin_is_refused_with_the_cause(tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(HEAD + source)
    assert cause in errandbench("tasks", "--plugin", tmp_path / "mine.py", status=2).stderr


@pytest.mark.slow
def test_a_task_that_lacks_its_service_says_which(tmp_path):
    assert "services: the service 'calendar' is not loaded" in errandbench("run", "--task", LUNCH, status=2).stderr
    (tmp_path / "task.yaml").write_text(LUNCH.read_text().replace("services: [calendar]\n", ""))
    assert "this task lacks in `services`" in errandbench("check", *PLUGIN, tmp_path / "task.yaml", status=2).stderr


@pytest.mark.slow
def test_a_desktop_client_gets_the_plugins_tools_and_the_user_its_permission(tmp_path):
    world = ("--world", tmp_path / "world.sqlite")
    with stdio("calendar", *world, *PLUGIN) as client:
        listed = [tool["name"] for tool in client.request("tools/list")["tools"]]
        assert listed == ["list_events", "create_event", "delete_event"]
        assert client.call("list_events", date="2026-03-20")["error"]["code"] == "PERMISSION_DENIED"
        errandbench("user", "set_calendar_permission", "allow=true", *world, *PLUGIN)
        assert client.call("list_events", date="2026-03-20") == {"events": []}
