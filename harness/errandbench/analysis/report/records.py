"""A world's records in words, for the report and the console. It needs only what is stored, and no service."""

import re
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from errand_servers.gates import GATES, Gate
from errand_servers.world import Change, RecordChange
from errand_servers.world.layout import Layout
from errand_servers.world.schema import CENTS
from errandbench.core.text import words

Record = dict[str, Any]
Names = Mapping[str, str]
"""What a person calls each thing that has an id."""

_ID = re.compile(r"\b[a-z]{2,5}_[a-z0-9]+\b")
_OPAQUE_ID = re.compile(r"[a-z]{3}_[a-z0-9]{6}")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d):00(\.0+)?")
_KEYWORD = re.compile(r"[a-z0-9]+(_[a-z]+)+")
_NAME_FIELDS = ("name", "title", "subject")
_TITLE_FIELDS = (*_NAME_FIELDS, "description", "text", "reason")
_UNITS = {"grams": "g", "calories": "kcal"}
_SWITCH_FIELDS = {"permissions": "allowed", "sources": "connected"}


def names_in(connection: sqlite3.Connection, layout: Layout) -> dict[str, str]:
    names: dict[str, str] = {}
    for table in layout.tables.values():
        field = next((field for field in _NAME_FIELDS if field in table.columns), None)
        if field and "id" in table.columns:
            names |= dict(connection.execute(f'SELECT id, {field} FROM "{table.name}"').fetchall())
    return _of_ids(names)


def names_made_by(changes: Iterable[Change]) -> dict[str, str]:
    rows = [row for change in changes if (row := change.after or change.before)]
    return _of_ids({row.get("id"): row[field] for row in rows for field in _NAME_FIELDS if field in row})


def _of_ids(names: dict[Any, Any]) -> dict[str, str]:
    return {key: str(name) for key, name in names.items() if name and isinstance(key, str) and _ID.fullmatch(key)}


def names_used(text: str, names: Names) -> dict[str, str]:
    return {key: names[key] for key in _ID.findall(text) if key in names}


def with_names(text: str, names: Names) -> str:
    """Each id becomes its name, unless the text has that name already."""
    return _ID.sub(lambda key: key[0] if names.get(key[0], "") in text else names[key[0]], text)


def gate_title(gate: Gate) -> str:
    """As a heading: "Notes" for the notes permission. A stored run may name a gate whose plugin isn't loaded."""
    label = GATES[gate].label if gate in GATES else words(gate)
    return _capitalized(label.removeprefix("the ").removesuffix(" permission").strip('"'))


def switch_is_on(gate: Gate, is_open: bool) -> bool:
    return is_open == (GATES[gate].opens_when if gate in GATES else True)


@dataclass
class RecordWords:
    layout: Layout
    names: Names

    def record(self, view: str, record: Record) -> dict[str, Any]:
        """Its title, and a label and a text for each other field that is filled in."""
        titled = next((field for field in _TITLE_FIELDS if record.get(field)), None)
        shown = [field for field, value in record.items() if field not in ("id", titled) and not _is_empty(value)]
        key = str(record["id"])
        return {
            "id": key,
            # Some keys are words, such as a question's on the answer card.
            "title": str(record[titled])
            if titled
            else ""
            if key.isdigit() or _OPAQUE_ID.fullmatch(key)
            else words(key),
            "fields": [[_label(field), self._field(view, field, record[field])] for field in shown],
        }

    def change(self, change: RecordChange) -> dict[str, Any]:
        """Like `record`, but a changed record has only the fields that differ, each as a label, before and after."""
        view, key, before, after = change
        kind = "changed" if before and after else "added" if after else "removed"
        shown = self.record(view, after or before or {}) | {"kind": kind, "view": _capitalized(words(view))}
        if before and after:
            shown["fields"] = [
                [_label(field), self._field(view, field, before[field]), self._field(view, field, after[field])]
                for field in after
                if before[field] != after[field]
            ]
            if field := _SWITCH_FIELDS.get(view):
                positions = ["on" if switch_is_on(key, side[field]) else "off" for side in (before, after)]
                shown |= {"view": "Settings", "title": gate_title(key), "fields": [["switch", *positions]]}
        return shown

    def _field(self, view: str, field: str, value: Any) -> str:
        if value is not None and field + CENTS in self.layout.views[view].columns:
            return dollars(value)
        return self._value(field, value)

    def _value(self, field: str, value: Any) -> str:
        if _is_empty(value):
            return "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return dollars(value / 100) if field.endswith(CENTS) else f"{value:.10g}"
        if isinstance(value, list):
            return ("\n" if isinstance(value[0], dict) else ", ").join(self._value(field, item) for item in value)
        if isinstance(value, dict):
            return self._item(value)
        text = str(value)
        if moment := _MOMENT.fullmatch(text):
            return f"{moment[1]} {moment[2]}"
        is_keyword = _KEYWORD.fullmatch(text) and not field.endswith("_id")
        return self.names.get(text) or (words(text) if is_keyword else text)

    def _item(self, item: Record) -> str:
        """One line of an order or a meal. Its name makes any id in it needless."""
        name = item.get("name")
        hidden = [field for field in item if name and (field == "name" or field.endswith("_id"))]
        parts = [
            _with_unit(field, self._value(field, value))
            for field, value in item.items()
            if field not in hidden and not _is_empty(value)
        ]
        return ": ".join(filter(None, [name and str(name), ", ".join(parts)]))


def dollars(amount: float) -> str:
    return f"${amount:,.2f}"


def _label(field: str) -> str:
    field = {"line_cents": "price", "timestamp": "time"}.get(field, field)
    return words(field.removesuffix(CENTS).removesuffix("_id"))


def _with_unit(field: str, text: str) -> str:
    """The field `protein_g` gives "protein 12 g", for example."""
    if field in _UNITS:
        return f"{text} {_UNITS[field]}"
    name, _, unit = field.rpartition("_")
    return f"{words(name)} {text} {unit}" if unit in ("g", "mg") else f"{_label(field)} {text}"


def _is_empty(value: Any) -> bool:
    return value in (None, "", [], {})


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
