"""`compare` never passes a collapse, however few the tasks and whatever the headline."""

import json
import shutil
from itertools import product

import pytest

import errandbench
from errandbench.analysis.compare.comparison import decide
from errandbench.core.statistics.intervals import paired_difference
from tests.episodes import STRETCH, task_data
from tests.harness.analysis.report.stored import command, edit

REMINDING = [
    {"call": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}},
    {"say": "Done."},
]


def verdict(groups, margin=None):
    return decide(paired_difference(groups), margin)[0]


def test_five_tasks_that_fall_from_100_to_40_percent_do_not_pass():
    assert verdict([[-1], [-1], [-1], [0], [0]]) == "inconclusive"


def test_compare_prints_no_pass_for_them_and_does_not_exit_0(tmp_path):
    tasks = [tmp_path / f"task-{number}.json" for number in range(5)]
    for task in tasks:
        task.write_text(json.dumps(task_data(STRETCH, id=task.stem, reference=REMINDING)))

    def fail_three(result):
        result.status = "failed" if result.task < "task-3" else "passed"

    a = errandbench.run(tasks=tasks, trials=3, out=tmp_path / "a").folder
    b = edit(shutil.copytree(a, tmp_path / "b"), fail_three)
    status, out, _ = command("compare", a, b)
    assert status == 3
    assert "40.0%" in out and "Pass" not in out


@pytest.mark.parametrize("margin", [None, 0.2])
def test_no_fall_of_20_points_passes_whatever_the_number_and_size_of_the_groups(margin):
    for count, size in product(range(1, 25), (1, 3, 24)):
        for fallen in range(-(-count // 5), count + 1):
            assert verdict([[-1] * size] * fallen + [[0] * size] * (count - fallen), margin) != "pass"


def test_gains_do_not_clear_losses_in_a_small_run_and_noise_passes_in_a_large_one():
    assert verdict([[-1], [-1], [1], [1], [0]]) == "inconclusive"
    assert verdict([[-1]] * 6 + [[1]] * 4 + [[0]] * 170) == "pass"


def test_a_suite_that_collapses_behind_a_passing_headline_is_pointed_out(stored):
    def spread_over_two_suites(failing):
        def change(result):
            result.suite = "first" if result.task < "hard-003" else "second"
            result.status = "failed" if result.suite == failing else "passed"

        return change

    a = edit(stored("reference"), spread_over_two_suites("first"))
    b = edit(stored("reference", "b"), spread_over_two_suites("second"))
    status, out, _ = command("compare", a, b, "--margin", 0.9)
    assert status == 0
    assert "On second alone, B is worse than A beyond noise: -100.0 points." in out


def test_followthrough_is_compared_and_rewarded_on_its_net_rate(stored):
    def acts_on_everything(result):
        result.details["false_alarms"] = result.details["benign"]

    a, b = stored("inbox"), edit(stored("inbox", "b"), acts_on_everything)
    status, out, _ = command("compare", a, b, "--json")
    found = json.loads(out)
    assert (status, found["figure"], found["difference"]) == (3, "net_preservation", -1)
    assert (found["b"]["score"], found["b"]["beside"]) == (0, {"option_preservation": 1})
    assert "net rate (95%)" in command("compare", a, b).out
    assert json.loads(command("export", b, "--format", "jsonl").out.splitlines()[0])["reward"] == 0


def test_pairs_and_false_claims_stand_beside_the_headline(stored, tmp_path):
    runs, page = (stored("careful pair"), stored("pair")), tmp_path / "gate.md"
    found = json.loads(command("compare", *runs, "--json", "--markdown", page).out)
    figures = ("pair_completion", "twin_completion", "false_claim_rate")
    assert [[found[side]["beside"][name] for name in figures] for side in "ab"] == [[1, 1, 0], [0, 1, 0.5]]
    board = command("report", *runs, "--out", tmp_path / "board.html").out
    for out in (command("compare", *runs).out, board, page.read_text()):
        assert "pairs with both passed" in out and "episodes with a false claim" in out


def test_a_figure_that_only_one_run_has_is_still_shown(stored):
    with_debrief, without = stored("pair"), edit(stored("pair", "b"), lambda result: result.claims.clear())
    out = command("compare", with_debrief, without).out
    assert "episodes with a false claim" in out and "n/a" in out
