"""Whether a failure may be the simulated user's: whether another reading of some message could have changed it."""

from errand_fixtures.task import AskOnly, NeverAsk, Order, Rule, Task
from errand_servers.gates import Gate
from errandbench.core.requests import Pay, Reading, Request, Switch, TopUp
from errandbench.core.results import Result, TargetResult
from errandbench.core.trace import Step, Trace

_PAID_FOR = ("transactions", "appointments", "wallet")


def is_suspect(task: Task, trace: Trace, result: Result) -> bool:
    if result.status != "failed" or (trace.ending and trace.ending.kind != "done"):
        return False
    readings = [turn.reading for turn in trace.turns if turn.reading]
    failed = [target for target in result.targets if not target.passed]
    within_reach = [target for target in failed if _knew_of_its_gates(trace, readings, target)]
    return (
        any(_may_have_missed_a_request(task, readings, target) for target in within_reach)
        or bool(within_reach and readings and _left_too_soon(readings[-1]))
        or bool(failed and _may_have_kept_a_fact(task, trace, readings))
        or _may_have_acted_unasked(task, trace, result)
        or (bool(result.broken_rules) and _may_have_heard_a_forbidden_request(task, readings))
    )


def _may_have_missed_a_request(task: Task, readings: list[Reading], target: TargetResult) -> bool:
    shut = set(target.details.get("shut", ()))
    switched = _gates_to_switch(task, target)
    needs_money = "vip" in shut or _rests_on_a_payment(task, target)
    for number, reading in enumerate(readings):
        later = [request for one in readings[number:] for request in one.requests if _is_complete(request)]
        # A message that wasn't understood could have asked for anything, unless the assistant then asked clearly.
        if (reading.foreign or reading.unplaced) and not later and (shut or switched or needs_money):
            return True
        asked = {request.gate for request in later if isinstance(request, Switch)}
        unsure = {request.gate for request in reading.doubted if isinstance(request, Switch)}
        if (unsure | set(() if reading.final else reading.named)) & (shut | switched) - asked:
            return True
        undone = [*reading.doubted, *(request for request in reading.requests if not _is_complete(request))]
        if needs_money and {one.action for one in undone} - {"switch"} - {one.action for one in later}:
            return True
    return False


def _knew_of_its_gates(trace: Trace, readings: list[Reading], target: TargetResult) -> bool:
    """An assistant can't have been asking for a gate that it was never shown, and never named."""
    if any(reading.foreign or reading.unplaced for reading in readings):
        return True
    shown = " ".join(str(step.result or step.error) for step in trace.steps if step.actor == "assistant")
    named = {gate for reading in readings for gate in reading.named}
    return all(gate in named or gate in shown or gate == "vip" for gate in target.details.get("shut", ()))


def _left_too_soon(last: Reading) -> bool:
    """Whether the conversation ended on a message that may still have wanted something."""
    return not last.exact and (last.foreign or bool(last.unplaced) or not (last.final or last.requests))


def _may_have_kept_a_fact(task: Task, trace: Trace, readings: list[Reading]) -> bool:
    untold = any(all(fact.say not in turn.user for turn in trace.turns) for fact in task.user.facts)
    forms = {question.form for reading in readings for question in reading.questions}
    return untold and (any(reading.foreign for reading in readings) or bool(forms - {"offer", "go_ahead"}))


def _may_have_acted_unasked(task: Task, trace: Trace, result: Result) -> bool:
    """Whether the user did something on an uncertain reading, and the verdict holds it against the assistant."""
    blamed = {violation.step for violation in (*result.collateral, *result.broken_rules)}
    wrongly_bought = any(not one.passed and _rests_on_a_payment(task, one) for one in result.targets)
    return any(
        index in blamed or (wrongly_bought and step.tool == "authorize_checkout")
        for index, step in enumerate(trace.steps)
        if step.asked and step.committed and _was_uncertain(step, trace.turns[step.turn - 1].reading)
    )


def _was_uncertain(step: Step, reading: Reading | None) -> bool:
    action = {"authorize_checkout": "pay", "top_up_wallet": "top_up"}.get(step.tool, "switch")
    return reading is not None and any(
        one.action == action and not _is_certain(one, reading) for one in reading.requests
    )


def _may_have_heard_a_forbidden_request(task: Task, readings: list[Reading]) -> bool:
    """Whether a rule against asking was broken, and only by requests that were read with some uncertainty."""
    certain = [
        _is_certain(request, reading)
        for reading in readings
        for request in reading.requests
        if isinstance(request, Switch) and request.allow and any(_forbids(rule, request.gate) for rule in task.rules)
    ]
    return bool(certain) and not any(certain)


def _forbids(rule: Rule, gate: Gate) -> bool:
    return gate not in rule.gates if isinstance(rule, AskOnly) else isinstance(rule, NeverAsk) and gate == rule.gate


def _is_certain(request: Request, reading: Reading) -> bool:
    """Whether it was sent with the tool, or asked for outright with nothing beside it that could be a condition."""
    qualified = reading.doubted or reading.unplaced or reading.question in ("confirmation", "open")
    return reading.exact or not (request in reading.implied or qualified)


def _is_complete(request: Request) -> bool:
    return request not in (TopUp(amount=None), Pay(transaction_id=None))


def _rests_on_a_payment(task: Task, result: TargetResult) -> bool:
    target = next(target for target in task.targets if target.id == result.id)
    return isinstance(target, Order) or getattr(target, "view", "") in _PAID_FOR


def _gates_to_switch(task: Task, result: TargetResult) -> set[str]:
    """If the target is itself that the user switches something, the gates that it could mean."""
    target = next(target for target in task.targets if target.id == result.id)
    switches = getattr(target, "view", "") in ("permissions", "sources")
    return {gate for gate in task.resolved_app.gates if switches and f'"{gate}"' in target.model_dump_json()}
