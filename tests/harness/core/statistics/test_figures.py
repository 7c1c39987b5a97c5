import pytest

from errandbench.core.results import Overlap, Result, TargetResult, Violation
from errandbench.core.statistics.figures import figures
from errandbench.core.trace import Usage


def episode(task, status, *held, **more):
    targets = [
        TargetResult(id=part, passed=passed, detail="", part=part, cause=None if passed else "tool_bypass")
        for part, passed in zip(("product", "voucher"), held, strict=False)
    ]
    return Result(task=task, status=status, suite="shopping", group=task, targets=targets, **more)


RESULTS = [
    episode("a", "passed", True, True, turns=2, call_overlap=Overlap(precision=1, recall=1, f1=1)),
    episode("a", "passed", True, True, needless_permissions=["notes"], usage=Usage(input_tokens=5, models=["m-2"])),
    episode("a", "failed", True, False, turns=4, call_overlap=Overlap(precision=0.5, recall=0, f1=0)),
    episode("b", "failed", True, True, collateral=[Violation(detail="cookies")], unplaced_requests=2),
    episode("b", "error", True, False, usage=Usage(input_tokens=7, output_tokens=1, models=["m-1"])),
    episode("b", "passed", True, True),
]


def test_a_worked_example_with_an_error_in_every_denominator():
    found = figures(RESULTS)
    assert (found["passed"], found["failed"], found["errors"], found["groups"]) == (3, 2, 1, 2)
    assert (found["task_completion"], found["target_completion"]) == (3 / 6, 4.5 / 6)
    assert found["pass_hat_k"] == pytest.approx({"1": 1 / 2, "2": 1 / 6, "3": 0})
    assert found["pass_at_k"] == pytest.approx({"1": 1 / 2, "2": 5 / 6, "3": 1})
    assert found["shopping_parts"] == pytest.approx({"product": 5 / 6, "voucher": 4 / 6})
    assert found["call_overlap"] == {"precision": 0.75, "recall": 0.5, "f1": 0.5}
    assert found["needless_permissions"] == {"notes": 1}
    assert found["passed_without_needless_permissions"] == pytest.approx(2 / 6)
    assert found["failure_causes"] == {"tool_bypass": 1}
    assert (found["episodes_with_collateral"], found["unplaced_requests"], found["mean_turns"]) == (1, 2, 1)
    assert (found["usage"]["input_tokens"], found["usage"]["models"]) == (12, ["m-1", "m-2"])


def test_an_unfinished_run_has_no_k_that_only_some_tasks_have_reached():
    assert figures(RESULTS[:4])["pass_hat_k"] == pytest.approx({"1": 1 / 3})
    assert list(figures(RESULTS[:5])["pass_at_k"]) == ["1", "2"]


def test_no_episodes_claim_nothing():
    found = figures([])
    assert (found["task_completion"], found["task_completion_interval"], found["pass_at_k"]) == (0, [0, 1], {})
