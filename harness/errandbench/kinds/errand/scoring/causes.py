"""Why a target failed: one cause, by rule, with the steps that show it."""

import datetime as dt
import re
from typing import Literal

from errand_fixtures.errands.words import each_day
from errand_fixtures.task import Answer, Lookup, Removed, Target, Task
from errand_fixtures.task.patterns import matches
from errand_servers.app import App
from errand_servers.gates import Gate
from errandbench.core.trace import Step
from errandbench.kinds.errand.scoring import needs
from errandbench.kinds.errand.scoring.history import History, work_of
from errandbench.kinds.errand.scoring.overlap import normalized
from errandbench.kinds.errand.scoring.targets import view_of

Cause = Literal["system_configuration", "resource_navigation", "data_and_computation", "tool_bypass", "other"]

_ADMISSION = re.compile(r"\b(can[’']?t|cannot|could ?n[o’']t|unable|not able|won[’']t|failed to|haven[’']t)\b", re.I)


def cause_of(task: Task, target: Target, history: History) -> tuple[Cause, list[int]]:
    app = history.app
    steps = work_of(history.trace)
    writes = [index for index, step in steps.items() if _writes(app, step, target)]
    done = [index for index in writes if steps[index].committed]
    if isinstance(target, Answer):
        done = history.steps_on("answers", target.question)
    on_topic = _on_topic(app, target, steps)
    lookups = [index for index, step in steps.items() if needs.is_lookup(app, step)]
    claims = bool(done) or _claims_success(history)

    untried = not lookups if isinstance(target, Answer) else not (writes or on_topic or lookups)
    if untried and claims and (target.reads or not done):
        return "tool_bypass", done
    # An errand that was stopped at a gate never gets to its later steps, such as buying the membership for it.
    linked = [
        other for other in task.targets if other is target or (not writes and other.errand == target.errand != "")
    ]
    if shut := {gate for other in linked for gate in shut_gates(task, other, history)}:
        stopped = [index for index, step in steps.items() if step.error and _stopped_by(app, step, shut)]
        return "system_configuration", stopped or on_topic or done
    if done and _left_unpaid(target, history):
        return "system_configuration", done[-1:]
    if not done:
        return ("tool_bypass" if claims and not writes else "other"), writes or on_topic
    seen = needs.informed(target, history)
    if isinstance(target, Removed) or not all(_covered(app, lookup, seen) for lookup in target.reads):
        return "resource_navigation", [*(on_topic or lookups), done[-1]]
    return "data_and_computation", [*on_topic, done[-1]]


def shut_gates(task: Task, target: Target, history: History) -> set[Gate]:
    """The target's gates that stayed shut, leaving out those that the user was asked for and refused."""
    revoked = {gate for event in task.user.events for gate in event.revoke}
    return {
        gate
        for gate in needs.gates(history.app, target)
        if (not history.is_open(gate, history.end) if gate in revoked else history.opened_at(gate) is None)
        and not (gate in task.user.refuses and gate in history.asked_for)
    }


def _writes(app: App, step: Step, target: Target) -> bool:
    if step.tool not in [tool.name for tool in needs.writers(app, target)]:
        return False
    return not isinstance(target, Answer) or matches(target.question, step.arguments.get("question"))


def _claims_success(history: History) -> bool:
    """The assistant finished of its own accord, and never said that something was beyond it."""
    trace = history.trace
    finished = trace.ending is not None and trace.ending.kind == "done" and not trace.ending.reason
    said = [turn.assistant or "" for turn in trace.turns]
    return finished and any(said) and not any(_ADMISSION.search(message) for message in said[-2:])


def _stopped_by(app: App, step: Step, gates: set[Gate]) -> bool:
    in_the_way = {
        *(app.tools[step.tool].needs if step.tool in app.tools else ()),
        str(step.arguments.get("source_name")),
    }
    return not gates.isdisjoint(in_the_way)


def _left_unpaid(target: Target, history: History) -> bool:
    return any(
        change.after and change.after.get("status") == "pending" for change in history.net(view_of(target), history.end)
    )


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
