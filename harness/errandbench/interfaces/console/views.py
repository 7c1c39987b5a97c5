"""What the page shows of a world, as plain JSON. None of it is the key, which only the score gives away."""

import json
from collections.abc import Sequence
from typing import Any

from errand_fixtures.task import NeverAsk, Task
from errand_servers.app import App
from errand_servers.gates import GateSpec, label_of
from errand_servers.permissions.rules import is_open
from errand_servers.world import RecordChange, Snapshot, World
from errand_servers.world.snapshots import net_changes
from errandbench.core.text import words
from errandbench.core.trace import Step
from errandbench.kinds.errand.scoring.history import show

CALLS_SHOWN = 100
_RESULT_CHARACTERS = 4000
_CHARTS_SHOWN = 6
_RECORDS_SHOWN = 10


def phone(app: App, world: World) -> dict[str, Any]:
    now = Snapshot(world, world.position)
    permissions, sources, wallet, transactions, answers, charts = (
        list(now.records(view).values())
        for view in ("permissions", "sources", "wallet", "transactions", "answers", "charts")
    )
    return {
        "now": world.now.isoformat(),
        "permissions": [_permission(app.gates[one["id"]], one["allowed"]) for one in permissions],
        "sources": [
            {"gate": one["id"], "on": one["connected"], "label": label_of(one["id"]), "device": one["device"]}
            for one in sources
        ],
        "balance": wallet[0]["balance"],
        "vip_until": wallet[0]["vip_until"] if is_open(world, "vip") else None,
        "pending": [one for one in transactions if one["status"] == "pending"],
        "answers": answers,
        "charts": charts[-_CHARTS_SHOWN:],
        "records": [_records(now, view) for view, table in app.views.items() if table.on_phone],
    }


def _permission(gate: GateSpec, on: bool) -> dict[str, Any]:
    label = gate.label.removeprefix("the ").removesuffix(" permission").capitalize()
    return {"gate": gate.name, "on": on, "label": label, "hint": gate.hint, "tool": gate.tool}


def _records(snapshot: Snapshot, view: str) -> dict[str, Any]:
    records = list(snapshot.records(view).values())
    newest = [show(record) for record in reversed(records[-_RECORDS_SHOWN:])]
    return {"title": words(view).capitalize(), "count": len(records), "newest": newest}


def part(task: Task) -> dict[str, Any]:
    """What the person has to know, to be this task's user."""
    ruled_out = [rule.gate for rule in task.rules if isinstance(rule, NeverAsk)]
    return {
        "facts": [fact.say for fact in task.user.facts],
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


def calls(world: World, steps: Sequence[Step], total: int, start: int) -> list[dict[str, Any]]:
    """The latest calls, each with what it changed. `steps` are the last of `total`, and `start` is where they began."""
    shown, layout = [], world.layout
    for number, step in enumerate(steps, total - len(steps) + 1):
        if number > total - CALLS_SHOWN:
            changes = net_changes(layout, world.changes(start, step.position))
            shown.append(
                step.model_dump(include={"actor", "tool", "arguments", "error"})
                | {"number": number, "result": _result(step), "changes": list(map(_change, changes))}
            )
        start = max(start, step.position)
    return shown


def _result(step: Step) -> str:
    text = json.dumps(step.result, indent=1, ensure_ascii=False) if step.result else ""
    return text if len(text) <= _RESULT_CHARACTERS else text[:_RESULT_CHARACTERS] + "\n…"


def _change(change: RecordChange) -> dict[str, str]:
    view, key, before, after = change
    if before and after:
        fields = [field for field in after if before[field] != after[field]]
        subject = view if view == "wallet" or "profile" in view else f"{view} {key}"
        return {"kind": "changed", "subject": subject, "detail": f"{show(before, fields)} → {show(after, fields)}"}
    return {"kind": "added" if after else "removed", "subject": f"{view} {key}", "detail": show(after or before or {})}
