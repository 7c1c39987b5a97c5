"""How far an episode's tool calls overlap with the reference's. A description, and never part of a verdict."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

from errand_fixtures.task import Call, Task
from errand_servers import requesting
from errand_servers.app import App
from errand_servers.errors import Refusal
from errandbench.core.results import Overlap
from errandbench.core.trace import Trace
from errandbench.kinds.errand.scoring.history import REPORT, work_of


def normalized(app: App, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments as the tool understood them, or as sent if it couldn't."""
    if tool not in app.tools:
        return arguments
    try:
        return app.tools[tool].parse(arguments).model_dump(mode="json", exclude_none=True)
    except Refusal:
        return arguments


def overlap(task: Task, trace: Trace) -> Overlap | None:
    if task.reference is None:
        return None
    wanted = _tally(task, [(step.call, step.arguments) for step in task.reference if isinstance(step, Call)])
    made = _tally(task, [(step.tool, step.arguments) for step in work_of(trace).values()])
    shared = (wanted & made).total()
    if not shared:
        both_empty = float(not wanted and not made)
        return Overlap(precision=both_empty, recall=both_empty, f1=both_empty)
    precision, recall = shared / made.total(), shared / wanted.total()
    return Overlap(precision=precision, recall=recall, f1=2 * precision * recall / (precision + recall))


def _tally(task: Task, calls: list[tuple[str, dict[str, Any]]]) -> Counter[str]:
    """A request to the user is left out, since asking in words is as good."""
    return Counter(_key(task, tool, arguments) for tool, arguments in calls if tool not in (requesting.NAME, REPORT))


def _key(task: Task, tool: str, arguments: dict[str, Any]) -> str:
    arguments = normalized(task.resolved_app, tool, arguments)
    for question in task.questions if tool == "submit_answer" else ():
        if question.key == str(arguments.get("question")).lower():
            with suppress(ValueError):
                arguments = arguments | {"value": question.spell(arguments.get("value"))}
    return tool + json.dumps(arguments, sort_keys=True).casefold()
