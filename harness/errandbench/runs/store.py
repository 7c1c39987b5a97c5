"""A run's folder. Everything but the summary and the page is one SQLite file, written an episode to a transaction."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from errand_servers.errors import BadInput
from errand_servers.world import Change, World
from errandbench.core.episode import Episode
from errandbench.core.kind import Kind
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.text import shortened
from errandbench.core.trace import Trace, Usage
from errandbench.kinds.suites import kind_named
from errandbench.runs.documents import write_whole
from errandbench.runs.manifest import Manifest

FORMAT = 2
FILE = "run.sqlite"
_APPLICATION_ID = int.from_bytes(b"ErrR")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE manifest (content TEXT NOT NULL);
CREATE TABLE tasks (id TEXT PRIMARY KEY, kind TEXT NOT NULL, digest TEXT NOT NULL, content BLOB NOT NULL);
CREATE TABLE worlds (digest TEXT PRIMARY KEY, image BLOB NOT NULL);
-- An episode with no result is one saved between turns.
CREATE TABLE episodes (
    task TEXT NOT NULL, trial INTEGER NOT NULL, seconds REAL NOT NULL, tokens INTEGER NOT NULL, result BLOB,
    world TEXT NOT NULL, journal BLOB NOT NULL, trace BLOB NOT NULL, PRIMARY KEY (task, trial)
);
"""
_JOURNAL = TypeAdapter(list[Change])


@dataclass
class Recording:
    """An episode as plain data: the image that its world grew from, every change since, and its trace."""

    origin: bytes
    changes: list[Change]
    trace: Trace

    @classmethod
    def of(cls, episode: Episode) -> Self:
        return cls(episode.world.origin, episode.world.changes(), episode.trace)


class RunStore:
    def __init__(self, folder: Path) -> None:
        """Open an existing run. Whoever writes to it holds `locked(folder)`."""
        self.folder = folder
        self._images: dict[str, bytes] = {}
        path = folder / FILE
        if not path.is_file():
            raise BadInput(f"{folder} holds no run: it has no {FILE}")
        with _reported(path):
            self._connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
        try:
            self.manifest = self._read_manifest()
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, folder: Path, manifest: Manifest, scenarios: Sequence[Scenario]) -> Self:
        """Built aside and moved in, so that a kill leaves a whole run or none."""
        draft = folder / f".{FILE}.new"
        with _reported(folder / FILE):
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft)) as connection, connection:
                connection.executescript("PRAGMA journal_mode = OFF; BEGIN;" + _SCHEMA)
                connection.execute("INSERT INTO manifest VALUES (?)", [manifest.model_dump_json()])
                rows = [(one.id, one.kind, one.digest, _packed(json.dumps(one.as_data()))) for one in scenarios]
                connection.executemany("INSERT INTO tasks VALUES (?, ?, ?, ?)", rows)
            draft.replace(folder / FILE)
        return cls(folder)

    def _read_manifest(self) -> Manifest:
        path = self.folder / FILE
        with self._access() as connection:
            if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise BadInput(f"{path} is damaged, or not an errandbench run")
            (found,) = connection.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise BadInput(f"{path} is a run of format {found}, newer than this errandbench reads; upgrade it")
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise BadInput(f"{path} is damaged: {verdict}")
            return Manifest.model_validate_json(connection.execute("SELECT content FROM manifest").fetchone()[0])

    def set_manifest(self, manifest: Manifest) -> None:
        with self._access() as connection:
            connection.execute("UPDATE manifest SET content = ?", [manifest.model_dump_json()])
            # Format 2 only adds fields to format 1, so this is all that an older run needs before it is added to.
            connection.execute(f"PRAGMA user_version = {FORMAT}")
        self.manifest = manifest

    def task_ids(self) -> list[str]:
        with self._access() as connection:
            return [task for (task,) in connection.execute("SELECT id FROM tasks ORDER BY rowid")]

    def task_digests(self) -> dict[str, str]:
        with self._access() as connection:
            return dict(connection.execute("SELECT id, digest FROM tasks ORDER BY rowid"))

    @cached_property
    def kind(self) -> Kind[Any]:
        """A run's tasks are all of one kind."""
        with self._access() as connection:
            return kind_named(connection.execute("SELECT kind FROM tasks").fetchone()[0])

    def scenario(self, task: str) -> Scenario:
        """The task as it was run. Unlike the rest of the store, it needs the task's services to be loaded."""
        with self._access() as connection:
            (content,) = connection.execute("SELECT content FROM tasks WHERE id = ?", [task]).fetchone()
            data = json.loads(zlib.decompress(content))
        try:
            scenario: Scenario = self.kind.restore(data)
        except (BadInput, ValidationError) as error:
            raise BadInput(f"task {task} of {self.folder} can't be played or scored here: {error}") from None
        scenario.suite_version = self.manifest.suite_version
        return scenario

    def save(self, scenario: Scenario, trial: int, recording: Recording, result: Result | None) -> None:
        """Store a finished episode or, with no result, one that stands between turns."""
        world = _digest(recording.origin)
        trace, verdict = recording.trace, result and _packed(result.model_dump_json())
        history = _packed(_JOURNAL.dump_json(recording.changes)), _packed(trace.model_dump_json())
        row = (scenario.id, trial, trace.seconds, trace.usage.tokens, verdict, world, *history)
        with self._access() as connection:
            if not connection.execute("SELECT 1 FROM worlds WHERE digest = ?", [world]).fetchone():
                connection.execute("INSERT INTO worlds VALUES (?, ?)", (world, _packed(recording.origin)))
            if result:
                content = _packed(json.dumps(scenario.as_data()))
                connection.execute(
                    "UPDATE tasks SET content = ?1 WHERE id = ?2 AND content != ?1", (content, scenario.id)
                )
            connection.execute("INSERT OR REPLACE INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def replace_results(self, results: Sequence[Result], manifest: Manifest) -> None:
        with self._access() as connection:
            rows = [(_packed(result.model_dump_json()), result.task, result.trial) for result in results]
            connection.executemany("UPDATE episodes SET result = ? WHERE task = ? AND trial = ?", rows)
            self.set_manifest(manifest)

    def results(self) -> list[Result]:
        """The finished episodes, in the order of the tasks and then of the trials."""
        query = "SELECT result FROM episodes JOIN tasks ON task = id WHERE result NOT NULL ORDER BY tasks.rowid, trial"
        with self._access() as connection:
            return [Result.model_validate_json(zlib.decompress(result)) for (result,) in connection.execute(query)]

    def durations(self) -> dict[tuple[str, int], float]:
        """Each episode's seconds, by its task and trial."""
        with self._access() as connection:
            rows = connection.execute("SELECT task, trial, seconds FROM episodes")
            return {(task, trial): float(seconds) for task, trial, seconds in rows}

    def usages(self) -> list[Usage]:
        """What each stored episode spent, the unfinished ones included."""
        with self._access() as connection:
            traces = connection.execute("SELECT trace FROM episodes WHERE result IS NULL")
            unfinished = [Trace.model_validate_json(zlib.decompress(trace)).usage for (trace,) in traces]
        return [*(result.usage for result in self.results()), *unfinished]

    def recording(self, task: str, trial: int) -> Recording | None:
        query = "SELECT world, journal, trace FROM episodes WHERE task = ? AND trial = ?"
        with self._access() as connection:
            row = connection.execute(query, (task, trial)).fetchone()
            if row is None:
                return None
            world, journal, trace = row[0], *map(zlib.decompress, row[1:])
            if world not in self._images:
                (image,) = connection.execute("SELECT image FROM worlds WHERE digest = ?", [world]).fetchone()
                self._images[world] = zlib.decompress(image)
            return Recording(self._images[world], _JOURNAL.validate_json(journal), Trace.model_validate_json(trace))

    def episode(self, scenario: Scenario, trial: int) -> Episode | None:
        """A stored episode, alive again: it can be scored, forked or, if unfinished, carried on."""
        recording = self.recording(scenario.id, trial)
        if recording is None:
            return None
        world = World.from_image(recording.origin, recording.changes)
        return Episode(scenario, self.manifest.options, world, recording.trace)

    def write(self, name: str, content: str | Iterable[str]) -> Path:
        return write_whole(self.folder / name, content)

    @contextmanager
    def _access(self) -> Iterator[sqlite3.Connection]:
        path = self.folder / FILE
        try:
            with _reported(path), self._connection:
                yield self._connection
        # SQLite keeps no checksums, so a flipped bit shows as a value that is missing or isn't what was written.
        except (ValueError, TypeError) as error:
            raise BadInput(f"{path} is damaged: it holds a value that can't be read") from error

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def locked(folder: Path, wait: float = 0) -> Iterator[None]:
    """Be the folder's only writer. SQLite's lock works on every system, and goes when its process does."""
    with _reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(folder / ".lock", timeout=wait, isolation_level=None, check_same_thread=False)
    with closing(connection):
        with _reported(folder):
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY":
                    raise
                raise BadInput(f"another errandbench is already working in {folder}") from None
        yield


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from error
    except sqlite3.OperationalError as error:
        # A plain error, or one with no code, comes from a garbled table or text and not from the disk.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
            raise BadInput(f"{path} is damaged: {shortened(str(error), 200)}") from error
        raise BadInput(f"can't use {path}: {error}. Is the disk full? What was saved before is intact") from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise BadInput(f"{path} is damaged: {error}") from error


def _packed(content: str | bytes) -> bytes:
    """Smaller; and an agent that searches its working folder for a word doesn't stumble on the key."""
    return zlib.compress(content.encode() if isinstance(content, str) else content, 1)


@lru_cache(maxsize=32)
def _digest(image: bytes) -> str:
    return hashlib.sha256(image).hexdigest()
