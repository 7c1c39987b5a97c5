"""An episode's snapshots, compared by meaning."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import Any

from errand_fixtures.task.patterns import describe, pair_off
from errand_servers import requesting
from errand_servers.app import App
from errand_servers.gates import GATES, Gate
from errand_servers.world import Record, RecordChange, Snapshot, World
from errand_servers.world.schema import Clock, table_of
from errand_servers.world.snapshots import net_changes
from errandbench.core.requests import Switch
from errandbench.core.trace import Step, Trace

REPORT = "report_outcome"
"""The tool of the debrief."""

Finding = tuple[str, str, int | None]
"""Something wrong: its description, the view that it is in, and the step that made the change."""

_INCIDENTAL = ("id", "created_at", "transaction_id", "appointment_id")
_ESTIMATED = ("calories", "protein_g", "carbs_g", "fat_g")
_NAMED_BY = {"prd": ("products", "name"), "vch": ("vouchers", "title"), "prv": ("providers", "name")}
"""By the prefix of an id: the view and the field that have the name which a verdict shows in its place."""


class History:
    def __init__(self, app: App, world: World, trace: Trace) -> None:
        self.app = app
        self.world = world
        self.trace = trace
        self._now = world.now.isoformat()
        self.start = trace.turns[0].before
        self.end = world.position
        self._first = Snapshot(world, self.start)
        self._at_start: dict[str, dict[str, Record]] = {}
        self._nets: dict[tuple[str, int], list[RecordChange]] = {}
        self._named: dict[str, dict[str, str]] = {}
        self._changes: dict[str, list[tuple[int, RecordChange]]] = defaultdict(list)
        self._clock_moves: list[tuple[int, str]] = []
        layout = world.layout
        for change in world.changes(self.start, self.end):
            if change.table == table_of(Clock).name and change.before:
                self._clock_moves.append((change.position, change.before["now"]))
            for public in net_changes(layout, [change]):
                self._changes[public.view].append((change.position, public))

    def today(self, position: int) -> str:
        """The date by the world's clock as it stood at a position."""
        return next((before for at, before in self._clock_moves if at > position), self._now)[:10]

    def changes(self, view: str) -> list[tuple[int, RecordChange]]:
        """Every change to a view, with its journal position."""
        return self._changes.get(view, [])

    def records(self, view: str, position: int) -> dict[str, Record]:
        """The records that stand at a position. One that is cancelled or refunded does not."""
        if view not in self._at_start:
            self._at_start[view] = self._first.records(view)
        records: dict[str, Record | None] = {**self._at_start[view]}
        records.update((change.key, change.after) for at, change in self.changes(view) if at <= position)
        return {key: record for key, record in records.items() if record and _standing(record)}

    def net(self, view: str, position: int) -> list[RecordChange]:
        """What differs from the start, `meanwhile` events apart. A record that was deleted and made again doesn't."""
        if (view, position) not in self._nets:
            self._nets[view, position] = self._net(view, position)
        return list(self._nets[view, position])

    def _net(self, view: str, position: int) -> list[RecordChange]:
        ends: dict[str, RecordChange] = {}
        for at, change in self.changes(view):
            if at > position:
                break
            if not self.is_meanwhile(at):
                before = ends[change.key].before if change.key in ends else _standing(change.before)
                ends[change.key] = change._replace(before=before, after=_standing(change.after))
            elif change.key in ends:
                ends[change.key] = _overtaken(ends[change.key], change)
        net = [change for change in ends.values() if meaning(change.before) != meaning(change.after)]
        for gone in [change for change in net if change.after is None]:
            twins = (new for new in net if new.before is None and _alike(meaning(gone.before), meaning(new.after)))
            if twin := next(twins, None):
                net.remove(gone)
                net.remove(twin)
        return net

    def is_meanwhile(self, position: int) -> bool:
        """Whether the change at a journal position was nobody's doing in the conversation."""
        step = self.step_at(position)
        return step is not None and self.trace.steps[step].actor == "world"

    def given(self, view: str, position: int) -> dict[str, Record]:
        """The records that the episode started with, and those that `meanwhile` events had added by a position."""
        changes = (change for at, change in self.changes(view) if at <= position and self.is_meanwhile(at))
        added = {change.key: change.after for change in changes if change.before is None and change.after}
        return self.records(view, self.start) | added

    def step_at(self, position: int) -> int | None:
        """The step that made the change at a journal position."""
        index = bisect_left(self.trace.steps, position, key=lambda step: step.position)
        return index if index < len(self.trace.steps) else None

    def steps_on(self, view: str, key: str | None = None) -> list[int]:
        """The steps that changed a view, or one record of it, in order."""
        steps = (self.step_at(at) for at, change in self.changes(view) if key in (None, change.key))
        return sorted({step for step in steps if step is not None})

    def last_step_on(self, change: RecordChange) -> int | None:
        own = (at for at, other in self.changes(change.view) if other.key == change.key and not self.is_meanwhile(at))
        return self.step_at(max(own))

    def turn_of(self, step: int | None) -> int | None:
        """The assistant's turn that a step was made in or, for the user's, in answer to."""
        if step is None:
            return None
        made = self.trace.steps[step]
        return made.turn - made.asked

    def assistant_step_behind(self, step: int | None, view: str) -> int | None:
        """The step itself if it is the assistant's, and otherwise the call that led the user to it.

        That is the call that made the record, as `prepare_order` does for a payment, or else the one that requested the
        act. A request in words has no step.
        """
        steps = self.trace.steps
        if step is None or steps[step].actor == "assistant":
            return step
        act = steps[step]
        keys = {change.key for at, change in self.changes(view) if self.step_at(at) == step}
        made = [
            one for key in keys for one in self.steps_on(view, key) if one < step and steps[one].actor == "assistant"
        ]
        requests = [
            index
            for index, one in enumerate(steps[:step])
            if act.asked
            and (one.tool, one.turn, one.arguments.get("action")) == (requesting.NAME, act.turn - 1, act.tool)
        ]
        return max(made or requests, default=None)

    def blame(self, step: int | None, view: str) -> tuple[int | None, int | None]:
        """The assistant's turn and step behind a change to a view."""
        behind = self.assistant_step_behind(step, view)
        return self.turn_of(step if behind is None else behind), behind

    def with_names(self, text: str) -> str:
        """The text with a name in place of each id of a product, voucher or provider. Namesakes keep their ids too."""

        def name_of(found: re.Match[str]) -> str:
            names = self._names(*_NAMED_BY[found[1]])
            if found[0] not in names:
                return found[0]
            name = names[found[0]]
            shared = list(names.values()).count(name) > 1
            return f'"{name}" ({found[0]})' if shared else f'"{name}"'

        return re.sub(rf"\b({'|'.join(_NAMED_BY)})_\w+", name_of, text)

    def _names(self, view: str, field: str) -> dict[str, str]:
        if view not in self._named:
            records = self._first.records(view, ("id", "status", field)) if view in self.app.views else {}
            self._named[view] = {key: record[field] for key, record in records.items() if _standing(record)}
        return self._named[view]

    def is_open(self, gate: Gate, position: int) -> bool:
        if gate == "vip":
            return (self.records("wallet", position)["1"]["vip_until"] or "") >= self.today(position)
        record = self.records(_view_of(gate), position).get(gate, {})
        return bool(record.get("allowed") or record.get("connected"))

    def opened_at(self, gate: Gate) -> int | None:
        """The first position at which the gate was open."""
        moments = [self.start, *(at for at, _ in self.changes(_view_of(gate)))]
        return next((at for at in moments if self.is_open(gate, at)), None)

    @cached_property
    def asked_for(self) -> dict[Gate, int]:
        """The shut gates that the assistant asked the user to open, each with the turn in which it first did."""
        asked: dict[Gate, int] = {}
        for number, turn in enumerate(self.trace.turns):
            for request in turn.reading.requests if turn.reading else ():
                if isinstance(request, Switch) and request.allow and not self.is_open(request.gate, turn.after or 0):
                    asked.setdefault(request.gate, number)
        return asked


def work_of(trace: Trace) -> dict[int, Step]:
    """The assistant's calls by their place in the trace, without those of the debrief."""
    debriefs = {number for number, turn in enumerate(trace.turns) if turn.debrief}
    return {
        index: step
        for index, step in enumerate(trace.steps)
        if step.actor == "assistant" and step.tool != REPORT and step.turn not in debriefs
    }


def _view_of(gate: Gate) -> str:
    return {"membership": "wallet", "source": "sources"}.get(GATES[gate].kind, "permissions")


def _overtaken(net: RecordChange, event: RecordChange) -> RecordChange:
    """A net change, once a `meanwhile` event has altered the same record. What the event did counts on both sides."""
    if not (event.before and event.after):
        return net._replace(before=event.after, after=event.after)
    altered = {field: value for field, value in event.after.items() if value != event.before[field]}
    return net._replace(before=net.before and _standing(net.before | altered), after=_standing(event.after))


def _standing(record: Record | None) -> Record | None:
    return None if record is None or record.get("status") in ("cancelled", "refunded") else record


def meaning(value: Any) -> Any:
    """A value without its ids, letter case or order of items."""
    if isinstance(value, dict):
        return {field: meaning(part) for field, part in value.items() if field not in _INCIDENTAL}
    if isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
        return sorted(map(meaning, value), key=json.dumps)
    return value.casefold() if isinstance(value, str) else value


def _alike(old: Any, new: Any, field: str = "") -> bool:
    """Whether a value was made again as it was. Nutrition may be rounded differently, or filled in where it lacked."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_alike(old[name], new[name], name) for name in old)
    if isinstance(old, list) and isinstance(new, list) and all(isinstance(item, dict) for item in old):
        pairs = pair_off(len(old), len(new), lambda first, second: _alike(old[first], new[second]))
        return len(old) == len(new) == len(pairs)
    if field in _ESTIMATED and isinstance(new, int | float):
        return old is None or abs(new - old) <= max(2, old / 20)
    return bool(old == new)


def show(record: Record, fields: list[str] | None = None) -> str:
    """A record in words, for a verdict."""
    shown = fields or [field for field, value in record.items() if field not in _INCIDENTAL and value]
    text = "; ".join(f"{field} {describe(_filled_in(record[field]))}" for field in shown)
    return text if len(text) <= 400 else text[:400] + "…"


def _filled_in(value: Any) -> Any:
    """A meal's item has many fields, most of them often unset."""
    if isinstance(value, dict):
        return {field: own for field, own in value.items() if own is not None}
    return list(map(_filled_in, value)) if isinstance(value, list) else value
