"""No fault loses a finished episode, and none is played twice."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import errandbench
from errandbench import BadInput
from errandbench.analysis.rescoring import rescore
from errandbench.runs.store import FILE, RunStore, locked
from examples.agent import reply
from tests.commands import REMINDER


class Flaky:
    """The example agent, behind a provider that is down when told."""

    def __init__(self, down):
        self.down = down
        self.episodes = 0

    async def __call__(self, turn):
        self.episodes += 1
        if self.down(self.episodes):
            raise ConnectionError("the provider is down")
        return await reply(turn)


def run(out, agent="idle", **options):
    return errandbench.run(agent=agent, out=out, **{"tasks": [REMINDER], "concurrency": 1} | options).summary


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_outage_is_an_error_in_the_denominator_and_a_resume_plays_only_that_episode(tmp_path):
    summary = run(tmp_path, Flaky(lambda episode: episode == 2), trials=2)
    assert (summary["passed"], summary["failed"], summary["errors"], summary["task_completion"]) == (1, 0, 1, 0.5)

    still_down = Flaky(lambda _: True)
    assert run(tmp_path, still_down, resume=True)["passed"] == 1
    back_up = Flaky(lambda _: False)
    summary = run(tmp_path, back_up, resume=True)
    assert (still_down.episodes, back_up.episodes) == (1, 1)
    assert [(result["status"], result["attempts"]) for result in summary["results"]] == [("passed", 1), ("passed", 3)]


def test_several_errors_in_a_row_pause_the_run(tmp_path):
    summary = run(tmp_path, Flaky(lambda _: True), trials=9)
    assert (summary["errors"], summary["unplayed"]) == (5, 4)


def test_a_resume_does_whatever_is_left_be_it_all_or_nothing_and_may_add_trials(tmp_path):
    first = run(tmp_path, resume=True)
    assert errandbench.run(out=tmp_path, resume=True).summary == first
    more = errandbench.run(out=tmp_path, resume=True, trials=3, concurrency=2, max_tokens=10).summary
    assert (more["episodes"], more["agent"], more["results"][0]) == (3, "idle", first["results"][0])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({}, "already holds a run"),
        ({"resume": True, "agent": "careless"}, "--agent idle"),
        ({"resume": True, "guidance": "policy"}, "--guidance none"),
        ({"resume": True, "tasks": ["hard-001"]}, "other tasks"),
        ({"resume": True, "trials": 1}, "--trials"),
    ],
)
def test_a_run_that_is_not_the_same_run_is_refused_and_nothing_is_touched(tmp_path, change, complaint):
    run(tmp_path, trials=2)
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=complaint):
        run(tmp_path, **change)
    assert contents(tmp_path) == before


def test_a_second_run_on_a_folder_in_use_is_refused(tmp_path):
    with locked(tmp_path), pytest.raises(BadInput, match="already working"):
        run(tmp_path, resume=True)


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def from_the_future(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("harm", "complaint"),
    [(truncate, "damaged"), (lambda path: path.write_bytes(b""), "damaged"), (from_the_future, "format 99")],
)
def test_a_damaged_or_newer_run_is_named_and_left_alone(tmp_path, harm, complaint):
    run(tmp_path)
    harm(tmp_path / FILE)
    before = contents(tmp_path)
    for use in (lambda: run(tmp_path, resume=True), lambda: rescore(tmp_path), lambda: errandbench.load_run(tmp_path)):
        with pytest.raises(BadInput, match=complaint):
            use()
    assert contents(tmp_path) == before


def test_rescoring_needs_only_the_store_and_works_the_verdicts_out_again(tmp_path):
    task = shutil.copy(REMINDER, tmp_path)
    summary = run(tmp_path / "run", "careless", tasks=["hard-001", "hard-002"])
    passed = run(tmp_path / "mine", reply, tasks=[task])
    (tmp_path / "reminder.yaml").unlink()
    with RunStore(tmp_path / "mine") as store:
        wrong = [result.model_copy(update={"status": "failed", "targets": []}) for result in store.results()]
        store.replace_results(wrong, store.manifest)
    assert rescore(tmp_path / "run") == (summary, [])
    assert rescore(tmp_path / "mine") == (passed, ["move-my-reminder, trial 0: was failed, is passed"])


def test_an_agent_that_searches_the_runs_folder_finds_no_key_in_it(tmp_path):
    seen = []
    run(tmp_path, lambda _: seen.extend(contents(tmp_path).values()) or "", trials=2)
    assert any(len(content) > 10_000 for content in seen)
    assert not any(b"fern" in content for content in seen)
