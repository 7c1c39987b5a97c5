"""Files as each release stored them. Never regenerate these: every later release must open them as they are."""

import json
import shutil
from pathlib import Path

import pytest

import errandbench
from errand_servers.core_app import CORE
from errand_servers.permissions.tables import Source
from errandbench.analysis.rescoring import rescore
from errandbench.interfaces.world_files import open_world
from errandbench.kinds import suites
from errandbench.runs.store import RunStore
from tests.harness.analysis.report.stored import command


@pytest.fixture
def released(tmp_path):
    """`released("1/run")` gives a copy of that sample of format 1."""
    return lambda name: shutil.copytree(Path(__file__).parent / name, tmp_path / "released")


def verdicts(summary):
    return [
        (result["task"], result["status"], [(target["id"], target["passed"]) for target in result["targets"]])
        for result in summary["results"]
    ]


@pytest.mark.parametrize(
    "name", ["1/run", "1/longterm", "2/run", "2/longterm", "2/everyday", "2/followthrough", "2/hazards"]
)
def test_a_run_opens_rescores_and_resumes(released, name):
    folder = released(name)
    stored = verdicts(json.loads((folder / "summary.json").read_text()))
    run = errandbench.load_run(folder)
    assert verdicts(run.summary) == stored
    assert any(turn["calls"] for turn in run.transcript(stored[0][0]))
    assert verdicts(rescore(folder)[0]) == stored
    assert verdicts(errandbench.run(out=folder, resume=True, trials=2).summary)[0] == stored[0]


@pytest.mark.parametrize("arguments", [["rescore"], ["run", "--resume", "--trials", 2, "--out"]])
def test_a_verdict_that_the_first_scorer_got_wrong_is_corrected_and_named(released, arguments):
    """The sample logs 50 g of hummus as 3,000 kcal."""
    folder = released("1/wrong-pass")
    assert errandbench.load_run(folder).summary["passed"] == 1
    assert "hummus, trial 0: was passed, is failed" in command(*arguments, folder).err
    assert errandbench.load_run(folder).summary["passed"] == 0


def test_an_interrupted_run_is_finished_in_its_own_world_though_the_suite_has_corrected_that(released):
    folder = released("1/interrupted")
    assert errandbench.load_run(folder).summary["episodes"] == 0
    assert errandbench.run(out=folder, resume=True).summary["passed"] == 1
    with RunStore(folder) as store:
        stored = store.scenario("hard-038")
        with store.episode(stored, 0) as episode, episode.world.transaction():
            played_with = {source.id for source in episode.world.all(Source)}
    corrected = suites.find("hard-038").task.world.sources
    assert stored.task.world.sources.keys() <= played_with and corrected.keys() - played_with


def test_a_run_keeps_its_settings_and_the_claims_of_its_debrief(released):
    folder = released("2/run")
    stored, now = json.loads((folder / "summary.json").read_text()), rescore(folder)[0]
    assert (now["settings"]["requests"], now["settings"]["debrief"]) == ("tool", True)
    assert now["false_claims"] == stored["false_claims"] > 0


def test_a_world_opens_with_what_was_done_in_it_and_takes_more(released):
    with open_world(released("1") / "world.sqlite") as world:
        assert CORE.tools["get_wallet"].call(world, {})["balance"] == 12.5
        assert CORE.tools["upgrade_membership_request"].call(world, {"vip_duration": "1_month"})["total"] == 20


def test_a_task_file_opens_and_its_reference_still_passes(released, tmp_path):
    assert errandbench.run(tasks=[released("1") / "task.yaml"], out=tmp_path / "again").summary["passed"] == 1
