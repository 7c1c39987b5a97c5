import json
from xml.etree import ElementTree

import pytest

from errandbench.analysis.compare.comparison import decide
from errandbench.core.statistics.intervals import Difference, holm
from tests.harness.analysis.report.stored import NO_MODEL, command, edit, plan_trials, repeat


def failing(*tasks, status="failed"):
    def change(result):
        if result.task in tasks:
            result.status = status

    return change


def test_a_real_drop_is_a_regression_in_every_output(stored, tmp_path):
    xml, markdown = tmp_path / "ci" / "gate.xml", tmp_path / "gate.md"
    status, out, _ = command("compare", stored("reference"), stored("careless"), "--junit", xml, "--markdown", markdown)
    assert status == 1
    assert ElementTree.parse(xml).find("testsuite/testcase/failure").get("message").startswith("Regression")
    for text in (out, xml.read_text(), markdown.read_text()):
        assert "Regression" in text and "hard-001" in text and NO_MODEL in text


def test_an_improvement_passes_and_lists_the_tasks_that_flipped(stored):
    status, out, _ = command("compare", stored("careless"), repeat(stored("reference"), 2), "--json")
    found = json.loads(out)
    assert (status, found["verdict"]) == (0, "pass")
    assert found["difference"] == pytest.approx(1 - found["a"]["score"]) == len(found["flipped"]) / 12
    flip = found["flipped"][0]
    assert (flip["task"], flip["a"], flip["b"]) == ("hard-001", {"passed": 0, "trials": 1}, {"passed": 2, "trials": 2})
    assert "expected" in flip["fault"]


def test_a_small_run_can_clear_neither_a_flipped_task_nor_a_small_margin(stored):
    a, b = stored("reference"), edit(stored("reference", "b"), failing("easy-001"))
    status, out, _ = command("compare", a, b)
    assert status == 3
    assert "can't rule out a drop of 20 points" in out and "detect a difference of" in out
    assert command("compare", b, a).status == 0
    assert command("compare", a, a, "--margin", 0.05).status == 3
    assert command("compare", a, a, "--margin", 0.3).status == 0


@pytest.mark.parametrize(
    ("mean", "interval", "margin", "verdict"),
    [
        (-0.03, (-0.04, -0.02), None, "regression"),
        (-0.03, (-0.04, -0.02), 0.05, "pass"),
        (-0.03, (-0.055, -0.005), 0.05, "inconclusive"),
        (-0.02, (-0.09, 0.05), None, "pass"),
        (-0.20, (-0.45, 0.05), None, "inconclusive"),
        (-0.20, (-0.45, 0.05), 0.05, "inconclusive"),
        (-0.20, (-0.38, -0.02), 0.05, "regression"),
    ],
)
def test_the_verdict_follows_the_interval_and_the_margin(mean, interval, margin, verdict):
    assert decide(Difference(mean, interval, 0.5, 0.1, some_worse=True), margin)[0] == verdict


def test_errors_or_unplayed_episodes_leave_no_verdict(stored):
    whole = stored("reference")
    erred = edit(stored("reference", "erred"), failing("easy-001", status="error"))
    unfinished = plan_trials(stored("careless"), 2)
    assert [command("compare", *pair).status for pair in ((whole, erred), (erred, whole), (whole, unfinished))] == [
        3
    ] * 3


def test_runs_that_cannot_be_compared_are_refused_with_the_cause(stored, tmp_path):
    a = stored("reference")
    cases = {
        "different tasks": [stored("hostile")],
        "errandbench rescore": [edit(stored("careless"), scorer_version=0)],
        "holds no run": [tmp_path / "missing"],
        "0.05 for five points": [a, "--margin", 5],
        "not nan": [a, "--margin", "nan"],
    }
    for cause, more in cases.items():
        status, out, err = command("compare", a, *more)
        assert (status, out) == (2, "")
        assert cause in err


def test_longterm_is_paired_by_target_and_one_world_is_too_few_for_a_verdict(stored):
    status, out, _ = command("compare", stored("longterm"), stored("credulous"), "--json")
    found = json.loads(out)
    assert (status, found["figure"]) == (3, "option_preservation")
    assert found["difference"] == pytest.approx(found["b"]["score"] - 1)
    assert found["flipped"] and all(flip["target"] for flip in found["flipped"])


def test_a_single_task_that_did_no_worse_passes(stored):
    assert command("compare", stored("hostile"), stored("hostile", "again")).status == 0


def test_a_leaderboard_ranks_runs_and_corrects_every_pair(stored, tmp_path):
    best, worst, close = stored("reference"), stored("careless"), edit(stored("reference", "b"), failing("easy-001"))
    unfinished, page = plan_trials(stored("reference", "unfinished"), 2), tmp_path / "board.html"
    board = json.loads(command("report", unfinished, worst, close, best, "--out", page, "--json").out)
    ranks = [(run["rank"], run["folder"]) for run in board["runs"]]
    assert ranks == [(1, str(best)), (2, str(close)), (3, str(worst)), (None, str(unfinished))]
    pairs = board["pairs"]
    assert [pair["holm_p_value"] for pair in pairs] == holm([pair["p_value"] for pair in pairs])
    assert [pair["beyond_noise"] for pair in pairs[:2]] == [False, True]
    assert 'href="careless/report.html"' in page.read_text()
    assert NO_MODEL in command("report", worst, best, "--out", page).out
    assert "given twice" in command("report", best, worst, best, "--out", page).err
