"""A world in a file, shared by the several processes that a desktop client starts."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from errand_servers.errors import BadInput
from errand_servers.world.database import APPLICATION_ID, FORMAT, World
from errand_servers.world.layout import Layout

_LOCK_WAIT_SECONDS = 60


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

    @classmethod
    def open(cls, path: Path, first_image: Callable[[], bytes]) -> "FileWorld":
        """Open the file, making it from `first_image()` if it is missing."""
        try:
            if not path.exists():
                _create(path, first_image())
            connection = sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"can't use {path} as a world file: {error}") from error
        try:
            _check(connection, path)
        except BaseException:
            connection.close()
            raise
        return cls(connection)

    @property
    def layout(self) -> Layout:
        # Read each time, as another process may have reset the file to a task with other services.
        return Layout.of(self.connection)

    def _version(self) -> object:
        # The pragma moves when another process has written.
        return super()._version(), self.connection.execute("PRAGMA data_version").fetchone()

    def _load(self, image: bytes) -> None:
        # `deserialize` would detach this connection from the file, unseen by the other processes.
        with closing(_with_log(image)) as source:
            source.backup(self.connection)

    def log(self, actor: str, tool: str, arguments: Any, outcome: Any, refused: bool) -> None:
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
        with suppress(FileExistsError):
            os.link(draft, path)


def _check(connection: sqlite3.Connection, path: Path) -> None:
    try:
        if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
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
