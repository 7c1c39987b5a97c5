"""A world's public records at any journal position, and the difference between two positions."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import JSON, Boolean

from errand_servers.world.database import World
from errand_servers.world.journal import Change
from errand_servers.world.schema import CENTS, Row, table_of

Record = dict[str, Any]


class RecordChange(NamedTuple):
    view: str
    key: str
    before: Record | None
    after: Record | None


@dataclass(frozen=True)
class Snapshot:
    world: World
    position: int

    def records(self, view: str) -> dict[str, Record]:
        """One view's records by key: today's rows, with everything later than this snapshot undone."""
        model = views()[view]
        table = table_of(model)
        names = table.columns.keys()
        columns = ", ".join(f'"{name}"' for name in names)
        rows = self.world.connection.execute(f'SELECT {columns} FROM "{table.name}" ORDER BY rowid')
        found = (_public(model, dict(zip(names, row, strict=True))) for row in rows)
        records = {str(record["id"]): record for record in found}
        later = (change for change in self.world.changes(self.position) if change.table == table.name)
        for change in net_changes(later):
            if change.before is None:
                del records[change.key]
            else:
                records[change.key] = change.before
        return records

    def diff(self, later: "Snapshot") -> list[RecordChange]:
        """Costs as much as what changed, however large the world is."""
        return net_changes(self.world.changes(self.position, later.position))

    def image(self) -> bytes:
        with self.world.fork(self.position) as copy:
            return copy.image()


def net_changes(changes: Iterable[Change]) -> list[RecordChange]:
    """Each public record's first and last state, leaving out those that ended as they began."""
    models = {table_of(model).name: model for model in views().values()}
    ends: dict[tuple[str, str], tuple[Record | None, Record | None]] = {}
    for _, table, before, after in changes:
        if table in models:
            place = table, str((before or after or {})["id"])
            ends[place] = ends[place][0] if place in ends else before, after
    return [
        RecordChange(
            str(models[table].view),
            key,
            before and _public(models[table], before),
            after and _public(models[table], after),
        )
        for (table, key), (before, after) in ends.items()
        if before != after
    ]


def views() -> dict[str, type[Row]]:
    """The tables that have a public view. Each has the key `id`."""
    return {model.view: model for model in Row.__subclasses__() if model.view}


def fields_of(view: str) -> list[str]:
    return [column.name.removesuffix(CENTS) for column in table_of(views()[view]).columns]


@cache
def _columns_of(model: type[Row], kind: type) -> frozenset[str]:
    return frozenset(column.name for column in table_of(model).columns if isinstance(column.type, kind))


def _public(model: type[Row], row: Record) -> Record:
    record = {}
    for name, value in row.items():
        if value is not None:
            if name.endswith(CENTS):
                value /= 100
            elif name in _columns_of(model, JSON):
                value = json.loads(value)
            elif name in _columns_of(model, Boolean):
                value = bool(value)
        record[name.removesuffix(CENTS)] = value
    return record
