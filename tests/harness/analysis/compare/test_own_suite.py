"""Folders, tags, critical tasks and runs whose tasks differ."""

import json

import pytest

from tests.harness.analysis.report.stored import command, edit


def write(folder, name, passes=True, **fields):
    """A task that `reference` passes or fails."""
    call = {
        "call": "create_daily_reminder",
        "arguments": {"title": "Tea", "time_of_day": "16:00" if passes else "04:00"},
    }
    task = {
        "format": 1,
        "id": name.split("/")[-1].split(".")[0],
        "world": {"base": "maya-v1"},
        "message": "Remind me of tea at 16:00.",
        "targets": [{"kind": "added", "view": "reminders", "where": {"time_of_day": "16:00"}}],
        "reference": [call, {"say": "Done."}],
    }
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(task | fields), encoding="utf-8-sig")
    return path


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "Ours"
    write(folder, "a.yaml", tags=["Money", "fast"])
    write(folder, "b.JSON", tags="fast")
    write(folder, "more/c.yml")
    return folder


def played(*arguments, status=0):
    outcome = command("run", *arguments, "--json")
    assert outcome.status == status, outcome.err
    return json.loads(outcome.out)


def ids(summary):
    return [result["task"] for result in summary["results"]]


def compared(*arguments):
    status, out, _ = command("compare", *arguments, "--json")
    return status, json.loads(out)


def test_a_folder_is_its_task_files_without_hidden_ones_and_runs(tasks):
    (tasks / "README.md").write_text("Ours.")
    (tasks / "._a.yaml").write_bytes(b"\0")
    played("--suite", "Ours", "--out", tasks / "first")
    summary = played("--suite", f"{tasks}/")
    assert (summary["suite"], ids(summary)) == ("Ours", ["a", "b", "c"])
    assert ids(played("--suite", tasks, "--task", "C")) == ["c"]
    assert "3 of 3 tasks admitted" in command("check", tasks).out


def test_a_folder_does_not_pass_for_a_built_in_suite(tasks):
    tasks.rename("core")
    assert played("--suite", "./core")["suite"] == "core/"


def test_one_task_flag_takes_a_glob_s_words_and_no_others(tasks):
    assert ids(played("--task", tasks / "b.JSON", tasks / "a.yaml", "easy-001", "--trials", 1)) == [
        "b",
        "a",
        "easy-001",
    ]
    assert command("run", "--task", tasks / "a.yaml", "--trials", 1, tasks / "b.JSON").status == 2


def test_tags_select_whatever_their_case(tasks):
    assert ids(played("--suite", tasks, "--tag", "MONEY")) == ["a"]
    assert ids(played("--suite", tasks, "--tag", "money", "--tag", "fast")) == ["a", "b"]
    assert command("tasks", "--suite", tasks, "--tag", "money").out.split() == ["a", "maya-v1", "money,", "fast"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--suite", "Ours", "--tag", "fast", "--tag", "mony"], "the tag 'mony'; their tags are fast, money"),
        (["--suite", "Theirs"], "give a folder of task files"),
        (["--suite", "empty"], "holds no task file"),
        (["--suite", "twice"], "a.yaml and twice/copy.yaml"),
        (["--suite", "Ours", "--task", "d"], "not in suite"),
        (["--only", "failed"], "goes with --tasks-from"),
        (["--only", "worst"], "--only"),
    ],
)
def test_a_wrong_choice_of_tasks_names_its_cause(tasks, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    write(tmp_path / "twice", "a.yaml")
    write(tmp_path / "twice", "copy.yaml", id="a")
    status, _, complaint = command("run", *arguments)
    assert status == 2 and cause in complaint
    assert not (tmp_path / "runs").exists()


def test_only_the_failures_are_played_again_and_that_run_resumes(tasks):
    write(tasks, "b.JSON", passes=False)
    played("--suite", tasks, "--out", "first")
    again = ("--tasks-from", "first", "--only", "failed", "--out", "again")
    assert ids(played(*again)) == ["b"]
    assert ids(played(*again, "--resume", "--trials", 2)) == ["b", "b"]
    status, _, complaint = command("run", "--tasks-from", "first", "--only", "failed", "--task", "a")
    assert status == 2 and "no failed episode" in complaint


def test_a_critical_failure_fails_run_and_compare_whatever_the_statistics_say(tasks, tmp_path):
    write(tasks, "a.yaml", passes=False)
    played("--suite", tasks, "--out", "plain")
    write(tasks, "a.yaml", passes=False, critical=True)
    assert played("--suite", tasks, "--out", "marked", status=1)["critical_failures"] == ["a"]
    assert compared("plain", "plain")[0] == 0
    for runs in (("plain", "marked"), ("marked", "plain")):
        status, found = compared(*runs, "--margin", 0.99)
        assert (status, found["verdict"], found["flipped"]) == (1, "regression", [])
        assert [failure["task"] for failure in found["critical_failures"]] == ["a"]

    write(tasks, "a.yaml", critical=True)
    played("--suite", tasks, "--out", "mended")
    assert compared("marked", "mended")[0] == 0
    edit(tmp_path / "mended", lambda result: setattr(result, "status", "error"))
    assert compared("marked", "mended")[0] == 3


def test_common_compares_the_tasks_that_are_the_same_and_lists_the_rest(tasks):
    write(tasks, "more/c.yml", critical=True)
    played("--suite", tasks, "--out", "old")
    (tasks / "more" / "c.yml").unlink()
    write(tasks, "b.JSON", message="Tea at 16:00, please.")
    write(tasks, "d.yaml", passes=False)
    played("--suite", tasks, "--out", "new")
    status, _, complaint = command("compare", "old", "new")
    assert status == 2 and "--common" in complaint

    status, found = compared("old", "new", "--common")
    assert (status, found["compared"], found["b"]["score"], found["b"]["episodes"]) == (0, 1, 1, 1)
    assert found["left_out"] == {"only_in_a": ["c"], "only_in_b": ["d"], "changed": ["b"]}
    assert found["cautions"][1:] == [
        "Critical in A, and not played in B: c.",
        "Failed in B, with no baseline to compare with: d.",
    ]

    write(tasks, "d.yaml", passes=False, critical=True)
    played("--suite", tasks, "--out", "critical", status=1)
    assert compared("old", "critical", "--common")[0] == 1
    played("--task", tasks / "d.yaml", "--out", "other", status=1)
    assert "no task in common" in command("compare", "old", "other", "--common").err
