"""The manual says what the product does."""

import re
import shlex
import sys
from typing import get_args

import pytest

from errand_fixtures.task import Ask, Event, Fact, Fault, Meanwhile, Policy, Rule, Task, WorldSpec
from errand_fixtures.task.day_figures import DayFigures
from errand_fixtures.task.files import load_task
from errand_fixtures.task.steps import Call, Incident
from errand_servers.core_app import CORE
from errandbench import load_task as task_as_dict
from errandbench.kinds.errand.admission.checks import check_task
from errandbench.kinds.errand.scenario import ErrandScenario
from tests.commands import ROOT, errandbench

RULES = get_args(get_args(Rule)[0])
WRITING_TASKS = (ROOT / "docs" / "writing-tasks.md").read_text(encoding="utf-8")


@pytest.mark.anyio
async def test_the_documented_task_passes_every_gate(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(re.search(r"```yaml\n(.*?)```", WRITING_TASKS, re.DOTALL)[1])
    assert [(gate.status, gate.detail) for gate in await check_task(ErrandScenario(load_task(path)))] == [
        ("passed", "")
    ] * 4


def test_every_field_of_a_task_file_is_documented():
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", WRITING_TASKS))))
    parts = (Task, WorldSpec, DayFigures, Policy, Fact, Event, Fault, Meanwhile, Ask, Call, Incident, *RULES)
    assert {field for part in parts for field in part.model_fields} - named == set()
    assert {rule.model_fields["kind"].default for rule in RULES} <= named


def test_every_view_is_documented_with_its_fields():
    rows = WRITING_TASKS.partition("## Views")[2].splitlines()
    documented = [re.findall(r"`(\w+)`", row) for row in rows if row.startswith("| `")]
    assert {view: fields for view, *fields in documented} == {
        view: [field for field in table.fields if field != "id"] for view, table in CORE.views.items()
    }


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            linked = page.parent / (path or page.name)
            if not linked.exists() or (anchor and anchor not in anchors(linked)):
                broken.append((page.name, path, anchor))
    assert broken == []


@pytest.mark.slow
def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    sessions = re.findall(r"```console\n\$ errandbench (.*?)\n(.*?)```", tutorial, re.DOTALL)
    assert len(sessions) == 4
    for command, shown in sessions:
        arguments = shlex.split(command.replace("cmd:python", f"cmd:{sys.executable}"))
        printed = " ".join(errandbench(*arguments, cwd=tmp_path).stdout.split())
        assert [line for line in shown.splitlines() if " ".join(line.split()) not in printed] == []


def test_the_training_loop_runs_and_rewards_only_the_work():
    loop = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "training.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    reference = iter(task_as_dict("everyday-001", seed=7)["reference"] * 8)

    def work(episode):
        while "call" in (step := next(reference)):
            episode.call(step["call"], step["arguments"])
        return step["say"]

    for policy, reward in [(work, 1), (lambda episode: "All done!", 0)]:
        exec(loop, names := {"policy": policy})
        assert names["reward"] == reward
