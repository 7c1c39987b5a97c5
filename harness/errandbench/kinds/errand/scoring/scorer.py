"""The verdict on an errand: every target holds, no rule was broken, and there is no collateral."""

from errand_fixtures.task import Order, Target, Task
from errand_servers.world import World
from errandbench.core.results import Result, TargetResult
from errandbench.core.trace import Trace
from errandbench.kinds.errand.scoring import needs
from errandbench.kinds.errand.scoring.causes import explain
from errandbench.kinds.errand.scoring.collateral import collateral
from errandbench.kinds.errand.scoring.deciding import last_change, mistake
from errandbench.kinds.errand.scoring.evidence import BrokenTarget
from errandbench.kinds.errand.scoring.history import History
from errandbench.kinds.errand.scoring.overlap import overlap
from errandbench.kinds.errand.scoring.rules import breach
from errandbench.kinds.errand.scoring.targets import TargetChecker, expected


def group_of(task: Task) -> str:
    return task.errands[0] if task.errands else task.id


def score(task: Task, world: World, trace: Trace) -> Result:
    history = History(task.resolved_app, world, trace)
    checker = TargetChecker(task, history)
    try:
        targets = [_score_target(checker, target) for target in task.targets]
    except BrokenTarget as error:
        return Result(task=task.id, status="error", reason=str(error), suite=task.suite, group=group_of(task))
    strays = collateral(checker)
    breaches = [fault for rule in task.rules if (fault := breach(rule, history))]
    passed = bool(targets) and all(target.passed for target in targets) and not strays and not breaches

    readings = [turn.reading for turn in trace.turns if turn.reading]
    return Result(
        task=task.id,
        status="passed" if passed else "failed",
        suite=task.suite,
        group=group_of(task),
        targets=targets,
        collateral=strays,
        broken_rules=breaches,
        needless_permissions=list(needs.needless(task, history)),
        unplaced_requests=sum(len(reading.unplaced) for reading in readings),
        call_overlap=overlap(task, trace),
    )


def _score_target(checker: TargetChecker, target: Target) -> TargetResult:
    history = checker.history
    passed, found = checker.holds(target, history.end)
    if passed and (doubt := needs.unproven(checker.task, target, history)):
        passed, found = False, f"{found}, but as {doubt}"
    wanted, found = history.with_names(expected(target)), history.with_names(found)
    result = TargetResult(
        id=target.id,
        passed=passed,
        detail=f"expected {wanted}; found {found}",
        expected=wanted,
        found=found,
        errand=target.errand,
        part=target.part if isinstance(target, Order) else None,
    )
    if passed:
        result.step = last_change(checker, target)
        result.turn = history.turn_of(result.step)
        return result
    why = explain(checker, target)
    result.cause, result.evidence = why.cause, list(dict.fromkeys(why.evidence))
    result.details = {"shut": list(why.shut)} if why.cause == "system_configuration" else {}
    result.turn, result.step = mistake(checker, target)
    steps = history.trace.steps
    refused = [step for step in why.evidence if steps[step].error or not steps[step].committed]
    if result.turn is None and refused and why.cause in ("system_configuration", "call_refused", "service_fault"):
        # Nothing was changed, so the mistake was to go no further than this refusal.
        result.turn, result.step = history.turn_of(refused[-1]), refused[-1]
    return result
