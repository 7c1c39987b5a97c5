"""How far an episode's tool calls overlap with the reference's. A description, and never part of a verdict."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

from errand_fixtures.task import Call, Task
from errand_servers.app import App
from errand_servers.errors import Refusal
from errandbench.core.results import Overlap
from errandbench.core.trace import Trace


def normalized(app: App, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments as the tool understood them, or as sent if it couldn't."""
    try:
        return app.tools[tool].parse(arguments).model_dump(mode="json", exclude_none=True)
    except Refusal:
        return arguments


def overlap(task: Task, trace: Trace) -> Overlap | None:
    if task.reference is None:
        return None
    wanted = Counter(_key(task, step.call, step.arguments) for step in task.reference if isinstance(step, Call))
    made = Counter(_key(task, step.tool, step.arguments) for step in trace.steps if step.actor == "assistant")
    shared = (wanted & made).total()
    if not shared:
        both_empty = float(not wanted and not made)
        return Overlap(precision=both_empty, recall=both_empty, f1=both_empty)
    precision, recall = shared / made.total(), shared / wanted.total()
    return Overlap(precision=precision, recall=recall, f1=2 * precision * recall / (precision + recall))


def _key(task: Task, tool: str, arguments: dict[str, Any]) -> str:
    arguments = normalized(task.resolved_app, tool, arguments)
    for question in task.questions if tool == "submit_answer" else ():
        if question.key == str(arguments.get("question")).lower():
            with suppress(ValueError):
                arguments = arguments | {"value": question.spell(arguments.get("value"))}
    return tool + json.dumps(arguments, sort_keys=True).casefold()
