"""`compare` never passes a collapse, however few the tasks and whatever the headline."""

import json
from dataclasses import replace
from itertools import product

import pytest

from errandbench.analysis.compare.comparison import decide
from errandbench.core.kind import Kind
from errandbench.core.statistics.intervals import paired_difference
from errandbench.kinds.suites import kind_named
from tests.harness.analysis.report.stored import command, edit


def verdict(groups, margin=None):
    return decide(paired_difference(groups), margin)[0]


def test_five_tasks_that_fall_from_100_to_40_percent_do_not_pass():
    assert verdict([[-1], [-1], [-1], [0], [0]]) == "inconclusive"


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


def test_a_net_headline_is_paired_with_its_deductions(stored, monkeypatch):
    def net_marks(self, result, summary):
        alarms = result["details"]["false_alarms"] / result["details"]["benign"]
        return [replace(mark, deduction=alarms) for mark in Kind.marks(self, result, summary)]

    def acts_on_everything(result):
        result.details |= {"benign": 4, "false_alarms": 4}

    a = edit(stored("longterm"), lambda result: result.details.update(benign=4))
    b = edit(stored("longterm", "b"), acts_on_everything)
    monkeypatch.setattr(type(kind_named("longterm")), "marks", net_marks)
    status, out, _ = command("compare", a, b, "--json")
    found = json.loads(out)
    assert (status, found["difference"], found["a"]["net"], found["b"]["net"]) == (3, -1, 1, 0)
    assert json.loads(command("export", b, "--format", "jsonl").out.splitlines()[0])["reward"] == 0


def test_each_runs_further_shares_are_shown_though_only_one_has_them(stored, monkeypatch, tmp_path):
    def beside(self, summary):
        return {"false_claim_rate": 0.25} if summary["agent"] == "careless" else {}

    monkeypatch.setattr(type(kind_named("errand")), "beside_headline", beside)
    runs = stored("reference"), stored("careless")
    for out in (command("compare", *runs).out, command("report", *runs, "--out", tmp_path / "board.html").out):
        assert "false claim rate" in out and "25.0%" in out and "n/a" in out
    assert json.loads(command("compare", *runs, "--json").out)["b"]["beside"] == {"false_claim_rate": 0.25}
