"""The journal: every row change in order, written by triggers so that no tool can forget it."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

from errand_servers.world.layout import Layout


class Change(NamedTuple):
    """One row before and after, as SQLite holds it. `None` is a row that isn't there."""

    position: int
    table: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


def position(connection: sqlite3.Connection) -> int:
    (last,) = connection.execute("SELECT coalesce(max(position), 0) FROM journal").fetchone()
    return int(last)


def read(connection: sqlite3.Connection, start: int, end: int) -> list[Change]:
    rows = connection.execute("SELECT * FROM journal WHERE position > ? AND position <= ?", (start, end))
    return [
        Change(at, table, before and json.loads(before), after and json.loads(after))
        for at, table, before, after in rows
    ]


def replay(connection: sqlite3.Connection, layout: Layout, changes: Iterable[Change]) -> None:
    """Make the changes again. The triggers fire as they first did, so the journal comes out the same."""
    for _, name, before, after in changes:
        # Names come from the world's own tables, never from the stored change.
        table = layout.tables[name]
        key = table.key
        values = {column: after[column] for column in table.columns} if after else {}
        if before is None:
            columns = ", ".join(f'"{column}"' for column in values)
            marks = ", ".join("?" * len(values))
            connection.execute(f'INSERT INTO "{name}" ({columns}) VALUES ({marks})', [*values.values()])
        elif after is None:
            connection.execute(f'DELETE FROM "{name}" WHERE "{key}" = ?', [before[key]])
        else:
            settings = ", ".join(f'"{column}" = ?' for column in values)
            connection.execute(f'UPDATE "{name}" SET {settings} WHERE "{key}" = ?', [*values.values(), before[key]])
