"""docs/releases.md, followed to the letter."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.commands import ROOT

PAGE = (ROOT / "docs" / "releases.md").read_text(encoding="utf-8")
WORKFLOW_FILE = ROOT / "examples" / "github" / "release-gate.yml"
WORKFLOW = yaml.safe_load(WORKFLOW_FILE.read_text())
SCRIPTS = {step["name"]: step["run"] for step in WORKFLOW["jobs"]["gate"]["steps"] if "run" in step}
pytestmark = pytest.mark.slow


def shell(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": "1"} | variables
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    folder, printed = tmp_path_factory.mktemp("team"), ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if language != "sh":
            file = folder / block.splitlines()[0].removeprefix("# ")
            file.parent.mkdir(exist_ok=True)
            file.write_text(block)
            continue
        for line in block.splitlines():
            done = shell(line, folder)
            assert done.returncode == int(line.partition("# exits ")[2] or 0), line + done.stdout + done.stderr
            printed += done.stdout
    return folder, printed


def test_the_gate_fails_and_the_page_shows_the_call_that_went_wrong(followed):
    folder, printed = followed
    verdict, call = (" ".join(quoted.split()) for quoted in re.findall(r"`((?:Regression|Both call)[^`]+)`", PAGE))
    assert verdict in printed
    assert "on tasks: 3 of 3 passed" in printed and "on tasks: 2 of 2 passed" in printed
    page = html.unescape((folder / "changes.html").read_text(encoding="utf-8"))
    section = page[page.index("<b>move-a-reminder</b>") :]
    assert call in section
    marked = [
        summary for summary in re.findall(r"<summary>.*?</summary>", section, re.DOTALL) if "went wrong" in summary
    ]
    assert len(marked) == 1 and "create_daily_reminder" in marked[0] and "first difference" in marked[0]


def test_the_workflow_passes_without_a_baseline_and_then_fails_a_broken_agent(followed, tmp_path):
    script = SCRIPTS["Run and compare"]
    shutil.copytree(followed[0] / "tasks", tmp_path / "tasks")
    agent, gate = Path(shutil.copy(followed[0] / "agent.py", tmp_path)), tmp_path / "gate"
    assert shell(script, tmp_path, **WORKFLOW["env"]).returncode == 0
    assert "12 of 12 passed" in (gate / "summary.md").read_text()

    (gate / "candidate").rename(gate / "baseline")
    agent.write_text(re.sub(r".*repeat_days.*\n", "", agent.read_text()))
    assert shell(script, tmp_path, **WORKFLOW["env"]).returncode == 1
    assert "Regression" in (gate / "summary.md").read_text()
    assert "first difference" in (gate / "changes.html").read_text()


@pytest.mark.skipif(not shutil.which("jq"), reason="the stand-in for gh needs jq")
def test_the_workflow_fetches_the_newest_live_baseline_of_its_own_main(tmp_path):
    def artifact(run, branch="main", repository=1, expired=False):
        source = {"id": run, "head_branch": branch, "repository_id": 1, "head_repository_id": repository}
        return {"expired": expired, "workflow_run": source}

    def fetched(*artifacts):
        gh = 'gh() { if [ "$1" = api ]; then jq "$4" <<< "$LISTED"; else echo "$@"; fi; }\n'
        return shell(gh + SCRIPTS["Fetch the baseline"], tmp_path, LISTED=json.dumps({"artifacts": artifacts})).stdout

    others = artifact(7, branch="feature"), artifact(8, repository=2), artifact(9, expired=True)
    assert fetched(artifact(5), artifact(6), *others).startswith("run download 6 ")
    assert fetched(*others).startswith("::warning::There is no baseline yet")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH; conda-forge has it")
def test_the_workflow_passes_actionlint():
    linted = subprocess.run(["actionlint", WORKFLOW_FILE], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout
