"""A world's tables and views, read from the database itself, so that a stored world opens without its services."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import Self


@dataclass(frozen=True)
class StoredTable:
    name: str
    columns: dict[str, str]
    """Each column's declared SQL type."""
    key: str
    view: str | None


@dataclass(frozen=True)
class Layout:
    tables: dict[str, StoredTable]
    views: dict[str, StoredTable]

    @classmethod
    def of(cls, connection: sqlite3.Connection) -> Self:
        definitions = connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'view'")
        view_of = {re.findall(r'FROM "(\w+)"', sql)[-1]: name for name, sql in definitions}
        tables = {}
        for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = connection.execute("SELECT name, type, pk FROM pragma_table_info(?)", [name]).fetchall()
            key = next((column for column, _, is_key in columns if is_key), "rowid")
            tables[name] = StoredTable(name, {column: kind for column, kind, _ in columns}, key, view_of.get(name))
        return cls(tables, {view: tables[name] for name, view in view_of.items()})


@lru_cache(maxsize=32)
def layout_of_image(image: bytes) -> Layout:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(image)
        return Layout.of(connection)
