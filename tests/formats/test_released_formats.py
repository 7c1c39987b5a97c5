"""Files as each release stored them. Never regenerate these: every later release must open them as they are."""

import json
import shutil
from pathlib import Path

import pytest

import errandbench
from errand_servers.core_app import CORE
from errandbench.analysis.rescoring import rescore
from errandbench.interfaces.world_files import open_world


@pytest.fixture(params=["1"])
def released(request, tmp_path):
    return shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "released")


def verdicts(summary):
    return [
        (result["task"], result["status"], [(target["id"], target["passed"]) for target in result["targets"]])
        for result in summary["results"]
    ]


@pytest.mark.parametrize("name", ["run", "longterm"])
def test_a_run_opens_rescores_and_resumes(released, name):
    folder = released / name
    stored = verdicts(json.loads((folder / "summary.json").read_text()))
    run = errandbench.load_run(folder)
    assert verdicts(run.summary) == stored
    assert any(turn["calls"] for turn in run.transcript(stored[0][0]))
    assert verdicts(rescore(folder)[0]) == stored
    assert verdicts(errandbench.run(out=folder, resume=True, trials=2).summary)[0] == stored[0]


def test_a_world_opens_with_what_was_done_in_it_and_takes_more(released):
    with open_world(released / "world.sqlite") as world:
        assert CORE.tools["get_wallet"].call(world, {})["balance"] == 12.5
        assert CORE.tools["upgrade_membership_request"].call(world, {"vip_duration": "1_month"})["total"] == 20


def test_a_task_file_opens_and_its_reference_still_passes(released):
    assert errandbench.run(tasks=[released / "task.yaml"], out=released / "again").summary["passed"] == 1
