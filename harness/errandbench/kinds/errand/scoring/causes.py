"""Why a target failed: one cause, by rule, from the calls alone. What the assistant said plays no part."""

import datetime as dt
from typing import Literal, NamedTuple

from errand_fixtures.errands.words import each_day
from errand_fixtures.task import Added, Answer, Custom, Lookup, Order, Removed, Target, Task
from errand_fixtures.task.patterns import matches
from errand_servers.app import App
from errand_servers.gates import Gate
from errandbench.core.trace import Step
from errandbench.kinds.errand.scoring import needs
from errandbench.kinds.errand.scoring.deciding import altering_steps, last_change
from errandbench.kinds.errand.scoring.history import History, work_of
from errandbench.kinds.errand.scoring.overlap import normalized
from errandbench.kinds.errand.scoring.targets import TargetChecker, fits, view_of

Cause = Literal[
    "cut_short",
    "tool_bypass",
    "system_configuration",
    "call_refused",
    "not_attempted",
    "resource_navigation",
    "data_and_computation",
    "service_fault",
    "plugin_check",
    "other",
]


class Explanation(NamedTuple):
    cause: Cause
    evidence: list[int]
    """The steps that show it."""
    shut: tuple[Gate, ...] = ()
    """The gates that the target needed, and that stayed shut."""


def explain(checker: TargetChecker, target: Target) -> Explanation:
    if isinstance(target, Custom):
        return Explanation("plugin_check", [])
    history = checker.history
    app, ending = history.app, history.trace.ending
    steps = work_of(history.trace)
    writes = _attempts(checker, target, steps)
    done = [index for index in writes if history.trace.steps[index].committed]
    on_topic = _on_topic(app, target, steps)
    lookups = [index for index, step in steps.items() if needs.is_lookup(app, step)]
    unpaid = _left_unpaid(target, history)
    unfinished = not done or unpaid

    if unfinished and _stopped_early(checker.task, target, history):
        return Explanation("cut_short", writes or on_topic)
    if done and not lookups and (target.reads or isinstance(target, Answer)):
        return Explanation("tool_bypass", done)
    if shut := _in_the_way(checker, target, steps, tried=bool(writes), done=bool(done)):
        stopped = _stopped_by(app, steps, shut)
        return Explanation("system_configuration", stopped or on_topic or done, tuple(sorted(shut)))
    if unfinished and ending and ending.kind == "done" and ending.reason:
        return Explanation("cut_short", writes or on_topic)
    if done and unpaid:
        return Explanation("system_configuration", done[-1:])
    if struck := _left_to_a_fault(steps, writes, on_topic if not done else []):
        return Explanation("service_fault", struck)
    if writes and not done:
        return Explanation("call_refused", writes)
    if not done:
        has_a_tool = isinstance(target, Answer) or needs.writers(app, target)
        return Explanation("not_attempted" if has_a_tool else "other", on_topic)
    seen = needs.informed(target, history)
    if isinstance(target, Removed) or not all(_covered(app, lookup, seen) for lookup in target.reads):
        return Explanation("resource_navigation", [*(on_topic or lookups), done[-1]])
    return Explanation("data_and_computation", [*on_topic, done[-1]])


def _left_to_a_fault(steps: dict[int, Step], writes: list[int], reads: list[int]) -> list[int]:
    """The last attempt, if a fault kept it from working and the assistant went no further."""
    last = [index for index in (writes or reads)[-1:] if index in steps]
    return [index for index in last if steps[index].fault and not (writes and steps[index].committed)]


def _stopped_early(task: Task, target: Target, history: History) -> bool:
    """Whether the episode was stopped while the target could still be met. In a debrief, only its own cards can."""
    trace = history.trace
    if trace.ending is None or trace.ending.kind == "done":
        return False
    reported = isinstance(target, Answer) and any(ask.question == target.question for ask in task.asks)
    return reported or not trace.turns[-1].debrief


def _attempts(checker: TargetChecker, target: Target, steps: dict[int, Step]) -> list[int]:
    """The calls that tried to bring the target about, refused or not."""
    history = checker.history
    tools = [tool.name for tool in needs.writers(history.app, target)]
    calls = [index for index, step in steps.items() if step.tool in tools]
    if isinstance(target, Answer):
        # A debrief can fill a card too, so the journal says which steps did.
        named = [index for index in calls if matches(target.question, steps[index].arguments.get("question"))]
        return sorted({*named, *history.steps_on("answers", target.question)})
    if isinstance(target, Order):
        return calls
    # A call that met another target, and did nothing to this one, was no attempt at it.
    met = [other for other in checker.task.targets if checker.holds(other, history.end)[0] and other is not target]
    elsewhere = {history.assistant_step_behind(last_change(checker, other), view_of(other)) for other in met}
    if not isinstance(target, Added):
        elsewhere -= set(altering_steps(checker, target)[0])
    return [index for index in calls if index not in elsewhere]


def _in_the_way(
    checker: TargetChecker, target: Target, steps: dict[int, Step], *, tried: bool, done: bool
) -> set[Gate]:
    history = checker.history
    if needs.gates(history.app, target) or tried or not target.errand:
        return shut_gates(checker.task, target, history, done=done)
    # An errand that was refused at a gate never gets to its later steps, such as buying the membership for it.
    linked = [other for other in checker.task.targets if other.errand == target.errand]
    shut = {gate for other in linked for gate in shut_gates(checker.task, other, history)}
    if view_of(target) == "transactions":
        shut.discard("vip")
    return {gate for gate in shut if _stopped_by(history.app, steps, {gate})}


def shut_gates(task: Task, target: Target, history: History, *, done: bool = False) -> set[Gate]:
    """The target's gates that stayed shut, leaving out those that the user was asked for and refused.

    One that was open and then shut again counts only if it bars the call that does the work, and that isn't `done`.
    """
    barring = set() if done else needs.gates_of_writers(history.app, target)
    return {
        gate
        for gate in needs.gates(history.app, target)
        if (history.opened_at(gate) is None or (gate in barring and not history.is_open(gate, history.end)))
        and not needs.turned_down(task, gate, history)
    }


def _stopped_by(app: App, steps: dict[int, Step], gates: set[Gate]) -> list[int]:
    """The refused calls that needed one of the gates."""
    return [
        index
        for index, step in steps.items()
        if step.error
        and not step.fault
        and step.tool in app.tools
        and not gates.isdisjoint({*app.tools[step.tool].needs, str(step.arguments.get("source_name"))})
    ]


def _left_unpaid(target: Target, history: History) -> bool:
    """Whether what the target asks for is waiting to be paid."""
    records = [change.after for change in history.net(view_of(target), history.end) if change.after]
    if isinstance(target, Order):
        return {record["status"] for record in records if record["kind"] == "order"} == {"pending"}
    return isinstance(target, Added) and any(one.get("status") == "pending" and fits(target, one) for one in records)


def _on_topic(app: App, target: Target, steps: dict[int, Step]) -> list[int]:
    """The calls that read what the target rests on or, if none did, those that used its tools on something else."""
    hits = [index for index, step in steps.items() if any(_seen_by(app, step, lookup) for lookup in target.reads)]
    sought = {tool for lookup in target.reads for tool in lookup.tools}
    return hits or [index for index, step in steps.items() if step.tool in sought]


def _covered(app: App, lookup: Lookup, seen: list[Step]) -> bool:
    return {day for step in seen for day in _seen_by(app, step, lookup)} == _days_of(lookup)


def _days_of(lookup: Lookup) -> set[str | None]:
    """A lookup that isn't about days has the one "day" None."""
    if lookup.first_day is None:
        return {None}
    return {str(day) for day in each_day(lookup.first_day, lookup.last_day or lookup.first_day)}


def _seen_by(app: App, step: Step, lookup: Lookup) -> set[str | None]:
    """The lookup's days that the call asked for."""
    if step.tool not in lookup.tools or not matches(
        lookup.arguments, asked := normalized(app, step.tool, step.arguments)
    ):
        return set()
    first = str(asked.get("date") or asked.get("start_date") or dt.date.min)
    last = str(asked.get("date") or asked.get("end_date") or dt.date.max)
    return {day for day in _days_of(lookup) if day is None or first <= day <= last}
