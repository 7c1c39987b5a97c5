"""What the page shows beside the phone, as plain JSON. Only `verdict` gives the expected answers away."""

from collections.abc import Sequence
from typing import Any

from errand_fixtures.task import NeverAsk, Task
from errand_servers.gates import label_of
from errand_servers.world import World
from errand_servers.world.snapshots import net_changes
from errandbench.analysis.report.records import RecordWords, gate_title, names_in, with_names
from errandbench.core.results import Result
from errandbench.core.trace import Step, Trace
from errandbench.kinds.errand.debrief.checklist import Item

CALLS_SHOWN = 100


def record_words(world: World) -> RecordWords:
    layout = world.layout
    return RecordWords(layout, names_in(world.connection, layout))


def messages(trace: Trace) -> list[dict[str, Any]]:
    said = []
    for turn in trace.turns:
        said.append({"role": "user", "content": turn.user, "debrief": turn.debrief})
        if turn.assistant is not None:
            said.append({"role": "assistant", "content": turn.assistant, "debrief": turn.debrief})
    if trace.ending and trace.ending.message:
        said.append({"role": "user", "content": trace.ending.message, "debrief": False})
    return said


def part(task: Task) -> dict[str, Any]:
    """What the person has to know, to be this task's user."""
    ruled_out = [rule.gate for rule in task.rules if isinstance(rule, NeverAsk)]
    return {
        "facts": [{"say": fact.say, "only_on_topic": fact.only_on_topic} for fact in task.user.facts],
        "spending_limit": task.user.spending_limit,
        "declines": task.user.declines,
        "refusals": [
            {"gate": gate, "label": label_of(gate)} for gate in dict.fromkeys([*task.user.refuses, *ruled_out])
        ],
        "events": [
            {
                "say": event.say,
                "revoke": [label_of(gate) for gate in event.revoke],
                "before_paying": event.before_paying,
            }
            for event in task.user.events
        ],
    }


def answer_field(item: Item) -> dict[str, Any]:
    # The line is worded for the assistant, whose tool has an argument called `value`.
    label = item.line.partition(" ")[2].replace("(value: ", "(")
    return {"item": item.number, "label": label, "choices": item.card and item.card.choices}


def calls(world: World, said: RecordWords, steps: Sequence[Step], total: int, start: int) -> list[dict[str, Any]]:
    """The latest calls, each with what it changed. `steps` are the last of `total`, and `start` is where they began."""
    shown = []
    for number, step in enumerate(steps, total - len(steps) + 1):
        if number > total - CALLS_SHOWN:
            changes = net_changes(said.layout, world.changes(start, step.position))
            shown.append(
                step.model_dump(mode="json", include={"actor", "tool", "arguments", "result", "error", "really"})
                | {"number": number, "changes": list(map(said.change, changes))}
            )
        start = max(start, step.position)
    return shown


def verdict(result: Result, said: RecordWords) -> dict[str, Any]:
    shown = result.model_dump(mode="json")
    for target in shown["targets"]:
        target |= {name: with_names(target[name], said.names) for name in ("expected", "found")}
        target["expected"] = target["expected"].removeprefix(f"[{target['id']}] = ")
    for fault in (*shown["collateral"], *shown["broken_rules"]):
        fault["detail"] = with_names(fault["detail"], said.names)
    return shown | {"needless_permissions": list(map(gate_title, result.needless_permissions))}
