"""One episode's state: a SQLite database with a journal, a clock and its own ids."""

from errand_servers.world.database import World
from errand_servers.world.journal import Change
from errand_servers.world.schema import Row
from errand_servers.world.snapshots import Record, RecordChange, Snapshot

__all__ = ["Change", "Record", "RecordChange", "Row", "Snapshot", "World"]
