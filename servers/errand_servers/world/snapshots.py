"""A world's public records at any journal position, and the difference between two positions."""

import json
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from errand_servers.world.database import World
from errand_servers.world.journal import Change
from errand_servers.world.layout import Layout, StoredTable
from errand_servers.world.schema import CENTS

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

    def records(self, view: str, fields: Container[str] | None = None) -> dict[str, Record]:
        """One view's records by key: today's rows, with everything later than this snapshot undone.

        Naming the `fields` that are needed, `id` among them, saves reading the others.
        """
        layout = self.world.layout
        table = layout.views[view]
        columns = [name for name in table.columns if fields is None or name.removesuffix(CENTS) in fields]
        quoted = ", ".join(f'"{name}"' for name in columns)
        rows = self.world.connection.execute(f'SELECT {quoted} FROM "{table.name}" ORDER BY rowid')
        found = (_public(table, dict(zip(columns, row, strict=True))) for row in rows)
        records = {str(record["id"]): record for record in found}
        later = (change for change in self.world.changes(self.position) if change.table == table.name)
        for change in net_changes(layout, later):
            if change.before is None:
                del records[change.key]
            else:
                records[change.key] = change.before
        return records

    def diff(self, later: "Snapshot") -> list[RecordChange]:
        """Costs as much as what changed, however large the world is."""
        return net_changes(self.world.layout, self.world.changes(self.position, later.position))

    def image(self) -> bytes:
        with self.world.fork(self.position) as copy:
            return copy.image()


def net_changes(layout: Layout, changes: Iterable[Change]) -> list[RecordChange]:
    """Each public record's first and last state, leaving out those that ended as they began."""
    tables = layout.tables
    ends: dict[tuple[str, str], tuple[Record | None, Record | None]] = {}
    for _, table, before, after in changes:
        if tables[table].view:
            place = table, str((before or after or {})["id"])
            ends[place] = ends[place][0] if place in ends else before, after
    return [
        RecordChange(
            str(tables[table].view),
            key,
            before and _public(tables[table], before),
            after and _public(tables[table], after),
        )
        for (table, key), (before, after) in ends.items()
        if before != after
    ]


def _public(table: StoredTable, row: Record) -> Record:
    record = {}
    for name, value in row.items():
        if value is not None:
            if name.endswith(CENTS):
                value /= 100
            elif table.columns[name] == "JSON":
                value = json.loads(value)
            elif table.columns[name] == "BOOLEAN":
                value = bool(value)
        record[name.removesuffix(CENTS)] = value
    return record
