"""How a table is declared, and the SQL that follows from it: its triggers and its public view."""

import datetime as dt
from collections.abc import Iterable, Iterator
from types import UnionType
from typing import Any, ClassVar, Literal, Union, get_args, get_origin

from sqlalchemy import JSON, String, Table
from sqlalchemy.dialects import sqlite
from sqlalchemy.orm import declared_attr
from sqlalchemy.schema import CreateIndex, CreateTable
from sqlmodel import Field, SQLModel

from errand_servers.errors import BadInput

CENTS = "_cents"
_STAMP = sqlite.DATETIME(  # type: ignore[no-untyped-call]
    storage_format="%(year)04d-%(month)02d-%(day)02dT%(hour)02d:%(minute)02d:%(second)02d"
)


class Row(SQLModel):
    """The base of every table in a world. Each annotated field is a column, and `id` is the key.

    A change to a list or dict is noticed only on assignment, so replace the value rather than edit it.
    """

    model_config = {"defer_build": True}

    view: ClassVar[str | None] = None
    """The public name of these records, in snapshots and task files. There, a `_cents` column is in dollars."""
    id_prefix: ClassVar[str] = ""
    """With one, a row that is added with no id gets the next one, such as `rem_4cr89k`."""
    journaled: ClassVar[bool] = True
    """False for tables that are filled when a base is built and never change."""

    @declared_attr  # type: ignore[arg-type]
    def __tablename__(cls) -> str:
        return _table_name(cls.__name__)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if _table_name(cls.__name__) in SQLModel.metadata.tables:
            raise BadInput(f"there is already a table class named {cls.__name__}; give this one another name")
        for name, field in cls.model_fields.items():
            column: dict[str, Any] = {"primary_key": True} if name == "id" else {}
            if stored_as := _column_type(field.annotation):
                column["sa_type"] = stored_as
            if column:
                field.metadata += Field(**column).metadata


def _table_name(model: str) -> str:
    # The underscore marks tables as private, and leaves the plain names to the views.
    return f"_{model.lower()}"


def _column_type(annotation: Any) -> Any:
    """For the annotations that SQLModel has no column for, or not the one that we want."""
    if get_origin(annotation) in (Union, UnionType):
        return _column_type(get_args(annotation)[0])
    types: dict[Any, Any] = {dt.datetime: _STAMP, list: JSON, dict: JSON, Literal: String}
    return types.get(get_origin(annotation) or annotation)


class Clock(Row, table=True):
    id: int = 1
    now: dt.datetime


class Counter(Row, table=True):
    """How many ids each table has handed out."""

    id: str
    issued: int = 0


def table_of(model: type[Row]) -> Table:
    return SQLModel.metadata.tables[_table_name(model.__name__)]


def key_of(table: Table) -> str:
    (column,) = table.primary_key.columns
    return column.name


def statements(models: Iterable[type[Row]]) -> Iterator[str]:
    """The SQL that makes an empty world with these tables."""
    yield "CREATE TABLE journal (position INTEGER PRIMARY KEY, table_name TEXT NOT NULL, before TEXT, after TEXT)"
    every: list[type[Row]] = [Clock, Counter, *models]
    for model in every:
        yield from creation(model)


def creation(model: type[Row]) -> Iterator[str]:
    """The SQL that adds one table, with its triggers and its view."""
    table, dialect = table_of(model), sqlite.dialect()
    yield str(CreateTable(table).compile(dialect=dialect))
    for index in sorted(table.indexes, key=lambda index: str(index.name)):
        yield str(CreateIndex(index).compile(dialect=dialect))
    if model.journaled:
        yield from _triggers(table)
    if model.view:
        columns = ", ".join(_public_column(column.name) for column in table.columns)
        yield f'CREATE VIEW {model.view} AS SELECT {columns} FROM "{table.name}"'


def _triggers(table: Table) -> Iterator[str]:
    def row(side: str) -> str:
        pairs = ", ".join(f"'{column.name}', {side}.\"{column.name}\"" for column in table.columns)
        return f"json_object({pairs})"

    sides = {"INSERT": ("NULL", row("NEW")), "UPDATE": (row("OLD"), row("NEW")), "DELETE": (row("OLD"), "NULL")}
    for event, (before, after) in sides.items():
        yield (
            f'CREATE TRIGGER {table.name}_{event.lower()} AFTER {event} ON "{table.name}" BEGIN '
            f"INSERT INTO journal (table_name, before, after) VALUES ('{table.name}', {before}, {after}); END"
        )


def _public_column(name: str) -> str:
    return f'"{name}" / 100.0 AS "{name.removesuffix(CENTS)}"' if name.endswith(CENTS) else f'"{name}"'
