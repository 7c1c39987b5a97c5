"""The manual says what the product does."""

import re

import pytest

from errand_fixtures.task.files import load_task
from errand_fixtures.task.values import VIEWS
from errand_servers.world.snapshots import fields_of
from errandbench.kinds.errand.scenario import ErrandScenario
from tests.commands import ROOT

WRITING_TASKS = (ROOT / "docs" / "writing-tasks.md").read_text(encoding="utf-8")


@pytest.mark.anyio
async def test_the_documented_task_passes_every_gate(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(re.search(r"```yaml\n(.*?)```", WRITING_TASKS, re.DOTALL)[1])
    assert [(gate.status, gate.detail) for gate in await ErrandScenario(load_task(path)).check()] == [
        ("passed", "")
    ] * 4


def test_every_view_is_documented_with_its_fields():
    rows = WRITING_TASKS.partition("## Views")[2].splitlines()
    documented = [re.findall(r"`(\w+)`", row) for row in rows if row.startswith("| `")]
    assert documented == [[view, *(field for field in fields_of(view) if field != "id")] for view in VIEWS]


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
