"""The verdict on an errand: every target holds, no rule was broken, and there is no collateral."""

from errand_fixtures.task import Answer, Order, Target, Task
from errand_servers.world import World
from errandbench.core.results import Result, TargetResult
from errandbench.core.trace import Trace
from errandbench.kinds.errand.scoring import needs
from errandbench.kinds.errand.scoring.causes import cause_of
from errandbench.kinds.errand.scoring.collateral import collateral
from errandbench.kinds.errand.scoring.history import History
from errandbench.kinds.errand.scoring.overlap import overlap
from errandbench.kinds.errand.scoring.rules import breach
from errandbench.kinds.errand.scoring.targets import TargetChecker, expected, view_of


def group_of(task: Task) -> str:
    return task.errands[0] if task.errands else task.id


def score(task: Task, world: World, trace: Trace) -> Result:
    history = History(task.resolved_app, world, trace)
    checker = TargetChecker(task, history)
    targets = [_score_target(checker, target) for target in task.targets]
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
    step = _deciding_step(checker, target)
    cause, evidence = (None, []) if passed else cause_of(checker.task, target, history)
    wanted = expected(target)
    return TargetResult(
        id=target.id,
        passed=passed,
        detail=f"expected {wanted}; found {found}",
        expected=wanted,
        found=found,
        errand=target.errand,
        part=target.part if isinstance(target, Order) else None,
        turn=history.turn_of(step),
        step=step,
        cause=cause,
        evidence=list(dict.fromkeys(evidence)),
        details={"shut": sorted(needs.gates(history.app, target))} if cause == "system_configuration" else {},
    )


def _deciding_step(checker: TargetChecker, target: Target) -> int | None:
    """The last step that made the target hold, or broke it. If it never held, the last that changed what was found."""
    history = checker.history
    moments = {
        step
        for position, change in history.changes(view_of(target))
        if (step := history.step_at(position)) is not None
        and (not isinstance(target, Answer) or change.key == target.question)
    }
    flipped = altered = None
    state = checker.holds(target, history.start)
    for step in sorted(moments):
        previous, state = state, checker.holds(target, history.trace.steps[step].position)
        flipped = step if previous[0] != state[0] else flipped
        altered = step if previous != state else altered
    return altered if flipped is None else flipped
