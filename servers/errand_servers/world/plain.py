"""Statements that SQLAlchemy compiles once and sqlite3 then runs, giving named tuples.

Run through SQLAlchemy, a statement costs more than all the rest of a small tool call.
"""

import sqlite3
from collections import namedtuple
from functools import cache
from typing import Any

from sqlalchemy import CompoundSelect, Select, Update
from sqlalchemy.dialects import sqlite

Statement = Select[*tuple[Any, ...]] | CompoundSelect[*tuple[Any, ...]] | Update
_DIALECT = sqlite.dialect(paramstyle="named")


class _Compiled:
    def __init__(self, statement: Statement) -> None:
        compiled = statement.compile(dialect=_DIALECT)
        self.sql = str(compiled)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        writers = {name: bind.type.dialect_impl(_DIALECT).bind_processor(_DIALECT) for name, bind in binds.items()}
        self.writers = {name: write for name, write in writers.items() if write}
        columns = statement.exported_columns
        readers = [column.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None) for column in columns]
        self.readers = [(place, read) for place, read in enumerate(readers) if read]
        self.row: Any = namedtuple("PlainRow", map(str, columns.keys()), rename=True)  # type: ignore[misc]


_compiled = cache(_Compiled)


def run(connection: sqlite3.Connection, statement: Statement, parameters: dict[str, Any]) -> list[Any]:
    """Values go in and come out as their columns' types have them, so a date is a date and JSON is parsed."""
    compiled = _compiled(statement)
    values = compiled.constants | parameters
    for name, write in compiled.writers.items():
        values[name] = write(values[name])
    rows = []
    for row in map(list, connection.execute(compiled.sql, values)):
        for place, read in compiled.readers:
            row[place] = read(row[place])
        rows.append(compiled.row._make(row))
    return rows
