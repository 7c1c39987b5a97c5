"""docs/releases.md, followed to the letter."""

import html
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
    workflow = yaml.safe_load((ROOT / "examples" / "github" / "release-gate.yml").read_text())
    (script,) = (step["run"] for step in workflow["jobs"]["gate"]["steps"] if step.get("name") == "Run and compare")
    shutil.copytree(followed[0] / "tasks", tmp_path / "tasks")
    agent, gate = Path(shutil.copy(followed[0] / "agent.py", tmp_path)), tmp_path / "gate"
    assert shell(script, tmp_path, **workflow["env"]).returncode == 0
    assert "12 of 12 passed" in (gate / "summary.md").read_text()

    (gate / "candidate").rename(gate / "baseline")
    agent.write_text(re.sub(r".*repeat_days.*\n", "", agent.read_text()))
    assert shell(script, tmp_path, **workflow["env"]).returncode == 1
    assert "Regression" in (gate / "summary.md").read_text()
    assert "first difference" in (gate / "changes.html").read_text()
