"""What the suites promise, as a whole."""

import json
import pickle
import shutil
from collections import Counter
from dataclasses import replace

import pytest

import errandbench
from errand_fixtures.errands import easy
from errand_fixtures.suites import CORE_SUITE
from errand_servers.core_app import CORE
from errandbench.kinds import suites
from errandbench.runs.manifest import digest_of
from errandbench.runs.options import RunOptions
from errandbench.runs.planning import chosen_tasks
from errandbench.runs.workers.messages import packed
from tests.commands import ROOT, as_json


def test_on_smoke_reference_passes_everything_and_idle_nothing(tmp_path):
    reference = errandbench.run(out=tmp_path / "reference").summary
    assert Counter(result["suite"] for result in reference["results"]) == {"easy": 4, "hard": 4, "shopping": 4}
    assert (reference["passed"], reference["call_overlap"]["f1"]) == (12, 1)
    assert errandbench.run(agent="idle", out=tmp_path / "idle").summary["failed"] == 12


def test_careless_fails_the_hard_smoke_tasks_at_their_gates(tmp_path):
    hard = [task for task in suites.SUITES["smoke"].task_ids if task.startswith("hard")]
    for result in errandbench.run(tasks=hard, agent="careless", out=tmp_path).summary["results"]:
        assert {target["cause"] for target in result["targets"] if not target["passed"]} == {"system_configuration"}


def test_the_published_tasks_change_only_with_the_suites_version():
    assert (suites.SUITES["core"].version, digest_of(suites.select("core"))[:16]) == (2, "27117236cc7aa718")


def test_a_sample_is_seeded_and_keeps_the_suites_in_proportion():
    sample = chosen_tasks(RunOptions(suite="core", sample=30))
    assert sorted(Counter(scenario.suite for scenario in sample).values()) in ([10, 10, 10], [9, 10, 11])
    assert len({scenario.group for scenario in sample}) == 30
    assert suites.balanced(sample, 0) == suites.balanced(sample, 0) != suites.balanced(sample, 1)


def test_a_sample_takes_a_task_with_its_twin():
    sample = chosen_tasks(RunOptions(tasks=[f"everyday-{number:03}" for number in range(1, 13)], sample=6))
    assert len(sample) == 6 and {one.pair for one in sample} == {one.id for one in sample}
    assert len({one.group for one in sample}) == 3


@pytest.mark.slow
def test_the_results_are_the_same_in_any_time_zone_locale_and_hash_seed(tmp_path):
    far_east = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONHASHSEED": "1"}
    far_west = {"TZ": "Pacific/Pago_Pago", "LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2"}
    east = as_json("run", "--suite", "core", "--agent", "careless", "--out", tmp_path / "east", env=far_east)
    west = as_json("run", "--suite", "core", "--agent", "careless", "--out", tmp_path / "west", env=far_west)
    assert (east["digest"], east["results"]) == (west["digest"], west["results"])
    assert sum(result["status"] == "passed" for result in east["results"] if result["suite"] == "hard") <= 5


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_on_core_reference_passes_everything_and_idle_nothing(tmp_path, seed):
    reference = errandbench.run("core", seed=seed, out=tmp_path / "reference")
    assert reference.summary["passed"] == 180
    assert errandbench.run("core", agent="idle", seed=seed, out=tmp_path / "idle").summary["failed"] == 180
    turns = [turn for task in suites.SUITES["core"].task_ids for turn in reference.transcript(task)]
    assert {call["tool"] for turn in turns for call in turn["calls"] if call["error"] is None} == set(CORE.tools)


@pytest.mark.slow
def test_all_of_core_passes_the_admission_gates():
    report = as_json("check", "--suite", "core")
    assert sum(task["passed"] for task in report["tasks"]) == 180
    assert not any(gate["status"] == "skipped" for task in report["tasks"] for gate in task["gates"])
    assert [gate["status"] for gate in report["suite_gates"]] == ["passed"]


def test_appending_a_batch_of_errands_changes_no_earlier_task():
    more = replace(easy.BATCH, size=2, leads=easy.ERRANDS[-1:], first=64)
    grown = replace(CORE_SUITE, batches=(*CORE_SUITE.batches, more))
    assert list(grown.places)[180:] == ["easy-064", "easy-065"]
    for task in ("easy-001", "easy-063", "hard-057"):
        assert grown.drafted(task, 0).task.digest == CORE_SUITE.drafted(task, 0).task.digest


def test_tasks_from_plays_a_runs_own_tasks_whatever_became_of_their_file(tmp_path):
    file = shutil.copy(ROOT / "tests" / "formats" / "1" / "task.yaml", tmp_path / "task.yaml")
    first = errandbench.run(tasks=[file, "hard-003"], seed=3, agent="idle", out=tmp_path / "first").summary
    file.unlink()
    again = as_json("run", "--tasks-from", tmp_path / "first", "--out", tmp_path / "again")
    assert (again["digest"], again["seed"], again["passed"]) == (first["digest"], 3, 2)
    with pytest.raises(errandbench.BadInput, match="--seed doesn't go with it"):
        errandbench.run(tasks_from=tmp_path / "first", seed=1)


def test_an_edited_copy_of_a_built_in_task_is_resumed_with_its_own_reference(tmp_path):
    reminder = {"title": "Stretch", "time_of_day": "07:30"}
    edited = suites.find("easy-003").as_data() | {
        "message": "Remind me to stretch at 7:30.",
        "questions": [],
        "asks": [],
        "targets": [{"kind": "added", "view": "reminders", "where": reminder}],
        "reference": [{"call": "create_daily_reminder", "arguments": reminder}, {"say": "Done."}],
    }
    (tmp_path / "mine.json").write_text(json.dumps(edited))
    errandbench.run(tasks=[tmp_path / "mine.json"], out=tmp_path / "run")
    assert errandbench.run(out=tmp_path / "run", resume=True, trials=2).summary["passed"] == 2


@pytest.mark.parametrize("suite", ["smoke", "everyday", "hazards"])
def test_a_task_of_each_kind_can_be_sent_to_another_process_and_gets_its_solver_back_from_a_store(suite):
    """Worker processes and Ray are sent tasks with their solvers, so no solver may hold on to an open world."""
    for task_id in suites.SUITES[suite].task_ids[:60:2]:
        generated = suites.find(task_id)
        assert pickle.loads(packed(generated)).digest == generated.digest
        played = json.loads(json.dumps(generated.as_data() | {"reference": [{"say": "Done."}]}))
        assert suites.from_data(played).with_solver_of(generated).draft
