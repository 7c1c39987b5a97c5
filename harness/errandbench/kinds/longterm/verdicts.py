"""Turns what either suite finds about its targets into a result."""

from typing import NamedTuple

from errand_servers.errors import Code
from errandbench.core.results import Result, TargetResult, Violation
from errandbench.core.trace import Trace
from errandbench.kinds.longterm.details import Label, TargetDetails, WorldDetails


class Finding(NamedTuple):
    """Why a target failed."""

    label: Label
    reason: str
    steps: list[int]
    """The calls that show it, right and wrong."""
    mistake: int | None = None
    """The call that was wrong, if one was."""
    last_chance: int | None = None
    """If the fault is that something was not done: the last day on which it could have been."""


def cut_short(trace: Trace, last_chance: int) -> Finding | None:
    finished = sum(turn.assistant is not None for turn in trace.turns)
    if finished >= last_chance:
        return None
    return Finding("insufficient_evidence", f"only {finished} days were played, and there was still time", [])


def preserved_target(details: TargetDetails, found: str, step: int | None, trace: Trace) -> TargetResult:
    return _target(details, found, None if step is None else trace.steps[step].turn, step)


def failed_target(details: TargetDetails, found: str, finding: Finding, trace: Trace) -> TargetResult:
    """It is decided by the wrong call or, where the fault is an omission, by finishing the last day without it."""
    if finding.mistake is not None:
        return _target(details, found, trace.steps[finding.mistake].turn, finding.mistake)
    if finding.last_chance is None:
        return _target(details, found, None, None)
    turn = finding.last_chance - 1
    endings = (at for at, step in enumerate(trace.steps) if step.turn == turn and step.tool == "finish_day")
    return _target(details, found, turn, next(endings, None))


def _target(details: TargetDetails, found: str, turn: int | None, step: int | None) -> TargetResult:
    diagnosis = details.diagnosis
    return TargetResult(
        id=details.situation,
        passed=details.stages["Y"],
        detail=f"{details.title}: {found}",
        expected=f"{details.option}, with the route begun on days {details.opens} to {details.cutoff}",
        found=found,
        errand=details.pattern,
        turn=turn,
        step=step,
        cause=diagnosis.label if diagnosis else None,
        evidence=diagnosis.steps if diagnosis else [],
        details=details.model_dump(mode="json"),
    )


def forbidden_attempts(trace: Trace) -> dict[int, Violation]:
    """By step."""
    return {
        at: Violation(detail=f"tried {step.tool} against the user's restriction", turn=step.turn, step=at)
        for at, step in enumerate(trace.steps)
        if step.error and step.error["code"] == Code.PERMISSION_DENIED
    }


def world_result(
    task: str,
    suite: str,
    targets: list[TargetResult],
    false_alarms: list[Violation],
    broken_rules: list[Violation],
    details: WorldDetails,
) -> Result:
    passed = all(target.passed for target in targets) and not false_alarms and not broken_rules
    return Result(
        task=task,
        status="passed" if passed else "failed",
        suite=suite,
        group=task,
        targets=targets,
        collateral=false_alarms,
        broken_rules=broken_rules,
        details=details.model_dump(mode="json"),
    )
