"""An open world: its connection, its transactions, and the copies that make reset and fork."""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, Self, TypeVar

from sqlalchemy import NullPool, bindparam, create_engine, literal_column
from sqlmodel import Session, select
from sqlmodel.sql.expression import SelectOfScalar

from errand_servers.world import journal, plain, schema
from errand_servers.world.ids import opaque_id
from errand_servers.world.journal import Change
from errand_servers.world.layout import Layout, layout_of_image
from errand_servers.world.plain import Statement
from errand_servers.world.schema import Clock, Counter, Row

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"ErrW")

R = TypeVar("R", bound=Row)
T = TypeVar("T")

# One engine serves every world, so that a statement is compiled once and not once per episode.
_opening: ContextVar[sqlite3.Connection] = ContextVar("opening")
_ENGINE = create_engine("sqlite://", creator=lambda: _opening.get(), poolclass=NullPool)
_NOW = select(Clock.now)


class World:
    """One SQLite database. Write to it only inside `transaction()`, which every tool call already is.

    A plugin's tools may rely on `now`, `today`, `add`, `delete`, `get`, `one` and `all`. The rest is private.
    """

    def __init__(self, connection: sqlite3.Connection, origin: bytes = b"") -> None:
        self.connection = connection
        self.origin = origin
        """The image that this world grew from. With the journal, it gives every state the world has had."""
        token = _opening.set(connection)
        self._link = _ENGINE.connect()
        _opening.reset(token)
        self._session = Session(self._link)
        self._remembered: dict[Statement, Sequence[Any]] = {}
        self._remembered_at: object = None
        self._counters: dict[str, Counter] = {}

    @classmethod
    def empty(cls, tables: Iterable[type[Row]], now: dt.datetime) -> Self:
        world = cls.from_image(_empty_image(tuple(tables)))
        with world.transaction():
            world.add(Clock(now=now))
        return world

    @classmethod
    def from_image(cls, image: bytes, changes: Sequence[Change] = ()) -> Self:
        connection = _in_memory()
        connection.deserialize(image)
        world = cls(connection, image)
        if changes:
            world.replay(changes)
        return world

    def replay(self, changes: Iterable[Change]) -> None:
        with self.transaction():
            journal.replay(self.connection, self.layout, changes)

    @property
    def layout(self) -> Layout:
        return layout_of_image(self.origin)

    def image(self) -> bytes:
        """The world as a SQLite file."""
        return self.connection.serialize()

    def seal(self) -> bytes:
        """Forget how the world was built, close it, and return it as a base for others."""
        self.connection.execute("DELETE FROM journal")
        self.connection.execute("VACUUM")
        with self:
            return self.image()

    def reset(self, image: bytes) -> None:
        self._load(image)
        self._remembered.clear()

    def _load(self, image: bytes) -> None:
        self.connection.deserialize(image)

    def fork(self, position: int) -> "World":
        """A separate world, as this one stood at a journal position."""
        return World.from_image(self.origin, self.changes(0, position))

    def close(self) -> None:
        self._session.close()
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def position(self) -> int:
        """The journal's length, which is all that a snapshot needs."""
        return journal.position(self.connection)

    def changes(self, start: int = 0, end: int | None = None) -> list[Change]:
        return journal.read(self.connection, start, self.position if end is None else end)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and one at a time even across processes. An inner use joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        # Another process, or a reset, may have changed any row that was read before.
        self._forget_rows()
        try:
            yield
            self._session.flush()
            self.connection.commit()
        except BaseException:
            self._session.expunge_all()
            self._session.rollback()
            self.connection.rollback()
            self._remembered.clear()
            raise
        finally:
            self._forget_rows()

    def _forget_rows(self) -> None:
        self._counters.clear()
        if self._session.identity_map or self._session.new:
            self._session.expunge_all()

    def log(self, actor: str, tool: str, arguments: Any, outcome: Any, refused: bool) -> None:
        """Note a tool call for other processes. A world in memory has none, so it keeps no note."""

    @property
    def now(self) -> dt.datetime:
        now: dt.datetime = self.remembered(_NOW)[0][0]
        return now

    @property
    def today(self) -> dt.date:
        return self.now.date()

    def set_clock(self, now: dt.datetime) -> None:
        self.one(Clock).now = now

    def new_id(self, model: type[Row]) -> str:
        # Held for the transaction: looking it up for each row would flush the rows one by one.
        prefix = model.id_prefix
        if prefix not in self._counters:
            self._counters[prefix] = self.get(Counter, prefix) or self.add(Counter(id=prefix))
        self._counters[prefix].issued += 1
        return opaque_id(prefix, self._counters[prefix].issued)

    def add(self, row: R) -> R:
        """Insert the row. If its table has an `id_prefix` and it has no id yet, it gets the next one."""
        if row.id_prefix and not getattr(row, "id", None):
            row.sqlmodel_update({"id": self.new_id(type(row))})
        self._session.add(row)
        return row

    def delete(self, row: Row) -> None:
        self._session.delete(row)
        self._session.flush()

    def get(self, model: type[R], key: object) -> R | None:
        return self._session.exec(_by_key(model), params={"key": key}).first()

    def one(self, model: type[R]) -> R:
        """The only row of a table that has just one."""
        row: R = self._session.exec(_every(model)).one()
        return row

    def all(self, model: type[R], *conditions: Any) -> list[R]:
        """The rows that meet the conditions, oldest first."""
        statement = _every(model).where(*conditions) if conditions else _every(model)
        return list(self._session.exec(statement).all())

    def query(self, statement: SelectOfScalar[T], **parameters: object) -> list[T]:
        """Row objects from a statement that was built once with `bindparam`, which is quicker than `all`."""
        return list(self._session.exec(statement, params=parameters).all())

    def remembered(self, statement: Statement) -> Sequence[Any]:
        """The rows of a statement that nearly every call needs. It is run again only once something has changed."""
        self._session.flush()
        if (version := self._version()) != self._remembered_at:
            self._remembered, self._remembered_at = {}, version
        if statement not in self._remembered:
            self._remembered[statement] = self.execute(statement)
        return self._remembered[statement]

    def _version(self) -> object:
        return self.connection.total_changes

    def execute(self, statement: Statement, **parameters: object) -> list[Any]:
        """Named tuples from a statement that was built once, at a fraction of the cost of `query`."""
        self._session.flush()
        return plain.run(self.connection, statement, parameters)


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


@cache
def _every(model: type[R]) -> SelectOfScalar[R]:
    return select(model).order_by(literal_column("rowid"))


@cache
def _by_key(model: type[R]) -> SelectOfScalar[R]:
    return select(model).where(getattr(model, schema.key_of(schema.table_of(model))) == bindparam("key"))


@cache
def _empty_image(tables: tuple[type[Row], ...]) -> bytes:
    connection = _in_memory()
    # Most tables hold a few rows, and each takes a page at least.
    connection.execute("PRAGMA page_size = 1024")
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")
    for statement in schema.statements(tables):
        connection.execute(statement)
    image = connection.serialize()
    connection.close()
    return image
