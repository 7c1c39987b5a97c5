"""The user's phone, as plain JSON. Its switches, actions and records follow from what the app's services declare."""

from collections.abc import Mapping
from typing import Any

from errand_fixtures.task import Task
from errand_servers import requesting
from errand_servers.app import App
from errand_servers.gates import GateSpec, switch_call, switched_by
from errand_servers.permissions.rules import is_open
from errand_servers.world import Snapshot, World
from errandbench.analysis.report.records import Record, RecordWords, dollars, gate_title, switch_is_on
from errandbench.core.text import words
from errandbench.core.trace import Step
from errandbench.interfaces.desktop.by_hand import DECLINED

_CHARTS_SHOWN = 6
_RECORDS_SHOWN = 500
_TOP_UP, _PAY = "top_up_wallet", "authorize_checkout"


def phone(task: Task, world: World, said: RecordWords, steps: Mapping[int, Step]) -> dict[str, Any]:
    """`steps`, by number, are those in which to look for the assistant's requests."""
    app, now = task.resolved_app, Snapshot(world, world.position)
    sources, wallet, transactions, answers, charts = (
        now.records(view) for view in ("sources", "wallet", "transactions", "answers", "charts")
    )
    (account,) = wallet.values()
    gates = [gate for gate in app.gates.values() if gate.tool and (gate.kind != "source" or gate.name in sources)]
    with_own_control = {_TOP_UP, _PAY, *(gate.tool for gate in app.gates.values())}
    listed = [view for view, table in app.views.items() if table.on_phone]
    # The user's message doesn't name these cards, so an empty one must not prompt the person to ask for it.
    in_debrief = {ask.question for ask in task.asks}
    return {
        "now": world.now.isoformat(),
        "balance": account["balance"],
        "vip_until": account["vip_until"] if is_open(world, "vip") else None,
        "payments": [_payment(one, said) for one in transactions.values() if one["status"] == "pending"],
        "payment_statuses": {key: one["status"] for key, one in transactions.items()},
        "requests": _open_requests(app, world, steps),
        "switches": [_switch(gate, world, sources.get(gate.name)) for gate in gates],
        "actions": [
            {"tool": name, "description": tool.description, "parameters": tool.schema["properties"]}
            for name, tool in app.user_tools.items()
            if name not in with_own_control
        ],
        "answers": [card for key, card in answers.items() if card["value"] or key not in in_debrief],
        "charts": list(charts.values())[-_CHARTS_SHOWN:],
        "records": [_records(now, view, said) for view in dict.fromkeys([*listed, "transactions"])],
    }


def _switch(gate: GateSpec, world: World, source: Record | None) -> dict[str, Any]:
    return {
        "gate": gate.name,
        "kind": gate.kind,
        "label": gate_title(gate.name),
        "hint": source["device"] if source else gate.hint,
        "on": switch_is_on(gate.name, is_open(world, gate.name)),
        "opens_when": gate.opens_when,
        "turn_on": switch_call(gate.name, gate.opens_when),
        "turn_off": switch_call(gate.name, not gate.opens_when),
    }


def _payment(transaction: Record, said: RecordWords) -> dict[str, Any]:
    lines = [
        [f"{line['quantity']} × {line['name']}, pack of {line['size']}", dollars(line["line_cents"] / 100)]
        for line in transaction["items"]
    ]
    if voucher := transaction["voucher_id"]:
        saved = sum(line["line_cents"] for line in transaction["items"]) / 100 - transaction["total"]
        lines.append([f"Voucher: {said.names.get(voucher, voucher)}", f"−{dollars(saved)}"])
    shown = {name: transaction[name] for name in ("id", "kind", "total")}
    return shown | {"lines": lines or [[transaction["description"], dollars(transaction["total"])]]}


def _open_requests(app: App, world: World, steps: Mapping[int, Step]) -> list[dict[str, Any]]:
    """A request to pay is left out, as every pending payment is on the phone anyway."""
    waiting: dict[int, tuple[str, dict[str, Any]]] = {}
    for number, step in steps.items():
        if step.tool == requesting.NAME and step.result:
            call = step.result["action"], step.result["arguments"]
            if call[0] != _PAY and call not in waiting.values():
                waiting[number] = call
        elif step.actor == "user" and step.committed:
            done = switch_call(step.arguments["gate"], True) if step.tool == DECLINED else (step.tool, step.arguments)
            waiting = {asked: call for asked, call in waiting.items() if call != done}
    sheets = (_sheet(app, world, number, *call) for number, call in waiting.items())
    return list(filter(None, sheets))


def _sheet(app: App, world: World, number: int, tool: str, arguments: dict[str, Any]) -> dict[str, Any] | None:
    """None if what is asked for is already so."""
    sheet = {"id": number, "tool": tool, "arguments": arguments, "opens": None}
    if switched := switched_by(tool, arguments):
        gate, opens = switched
        if is_open(world, gate) == opens:
            return None
        spec = app.gates[gate]
        verbs = ("Disconnect", "Connect") if spec.kind == "source" else ("Turn off", "Turn on")
        title = f"{verbs[switch_is_on(gate, opens)]} {spec.label}"
        hint = f"In the app's settings, under {spec.hint}" if spec.kind == "setting" and spec.hint else spec.hint
        return sheet | {"title": title, "hint": hint, "opens": gate if opens else None}
    if tool == _TOP_UP:
        return sheet | {"title": f"Add {dollars(arguments['amount'])} to the wallet", "hint": ""}
    given = ", ".join(f"{words(name)}: {value}" for name, value in arguments.items())
    return sheet | {"title": words(tool).capitalize(), "hint": given}


def _records(snapshot: Snapshot, view: str, said: RecordWords) -> dict[str, Any]:
    records = list(snapshot.records(view).values())
    newest = [said.record(view, record) for record in reversed(records[-_RECORDS_SHOWN:])]
    return {"title": words(view).capitalize(), "count": len(records), "newest": newest}
