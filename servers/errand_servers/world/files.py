"""A world in a file, shared by the several processes that a desktop client starts."""

import json
import os
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy.exc import DBAPIError

from errand_servers.errors import BadInput
from errand_servers.world.database import APPLICATION_ID, FORMAT, World
from errand_servers.world.layout import Layout

_LOCK_WAIT_SECONDS = 60
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class LoggedCall(NamedTuple):
    number: int
    actor: str
    tool: str
    arguments: Any
    outcome: Any
    refused: bool
    position: int
    """The journal position that the call left."""


class FileWorld(World):
    """Beside the world itself, the file keeps a log of calls, so that any process can show what the others do."""

    path: Path

    @classmethod
    def open(cls, path: Path, first_image: Callable[[], bytes]) -> "FileWorld":
        """Open the file, making it from `first_image()` if it is missing."""
        try:
            if not path.exists():
                with _disk_faults_named(path):
                    _create(path, first_image())
            connection = sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"can't use {path} as a world file: {error}") from error
        try:
            _check(connection, path)
        except BaseException:
            connection.close()
            raise
        world = cls(connection)
        world.path = path
        return world

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with _disk_faults_named(self.path), super().transaction():
            yield

    @property
    def layout(self) -> Layout:
        # Read each time, as another process may have reset the file to a task with other services.
        return Layout.of(self.connection)

    def _version(self) -> object:
        # The pragma moves when another process has written.
        return super()._version(), self.connection.execute("PRAGMA data_version").fetchone()

    def _load(self, image: bytes) -> None:
        # `deserialize` would detach this connection from the file, unseen by the other processes.
        with _disk_faults_named(self.path), closing(_with_log(image)) as source:
            source.backup(self.connection)

    def log(self, actor: str, tool: str, arguments: Any, outcome: Any, refused: bool) -> None:
        with _disk_faults_named(self.path):
            self._session.flush()
            self.connection.execute(
                "INSERT INTO call_log VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (actor, tool, json.dumps(arguments), json.dumps(outcome), refused, self.position),
            )

    def calls(self, after: int = 0) -> list[LoggedCall]:
        rows = self.connection.execute("SELECT * FROM call_log WHERE number > ?", (after,))
        return [
            LoggedCall(number, actor, tool, json.loads(arguments), json.loads(outcome), bool(refused), position)
            for number, actor, tool, arguments, outcome, refused, position in rows
        ]


def _with_log(image: bytes) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.deserialize(image)
    connection.execute(
        "CREATE TABLE call_log (number INTEGER PRIMARY KEY, actor, tool, arguments, outcome, refused, position)"
    )
    return connection


def _create(path: Path, image: bytes) -> None:
    """Build it aside and link it in, so that of several processes one wins and none sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".new-world-") as folder:
        draft = Path(folder, "world")
        with closing(_with_log(image)) as source, closing(sqlite3.connect(draft)) as target:
            source.backup(target)
            target.execute("PRAGMA journal_mode = WAL")
        with _alone_in(path.parent):
            if not path.exists():
                # A killed server leaves these, and SQLite would replay the deleted world's writes into the new one.
                for ending in ("-wal", "-shm"):
                    with suppress(FileNotFoundError, PermissionError):
                        path.with_name(path.name + ending).unlink()
                with suppress(FileExistsError):
                    os.link(draft, path)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Or one process could delete the log of a world that another has just made. Windows deletes no file in use."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        # Some network file systems have no such lock.
        with suppress(OSError):
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def _disk_faults_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        # The low byte of an extended code is its primary code.
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code in _NO_ROOM:
            raise BadInput(f"can't write {path}: {cause}. Is the disk full? What was saved before is intact") from error
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise BadInput(f"can't write {path}: {cause}. Is it or its folder read-only, or the disk full?") from error
        raise


def _check(connection: sqlite3.Connection, path: Path) -> None:
    try:
        # Even reading needs room on the disk, for the index of the write-ahead log.
        with _disk_faults_named(path):
            application = connection.execute("PRAGMA application_id").fetchone()
        if application != (APPLICATION_ID,):
            raise BadInput(f"{path} is not an errandbench world file")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise BadInput(f"{path} is a world of format {version}, newer than this errandbench reads; upgrade it")
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'call_log'").fetchone():
            raise BadInput(f"{path} is a snapshot, which is for reading; it can't be served as a world")
    except sqlite3.DatabaseError as error:
        raise BadInput(f"{path} is damaged or not a world file: {error}") from error
