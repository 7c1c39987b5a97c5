"""The switches that only the user can set."""

from errand_servers.gates import Gate, SourceName
from errand_servers.world import Row


class Permission(Row, table=True):
    """Whether a permission, or one of the app's settings, lets the assistant through."""

    view = "permissions"

    id: Gate
    allowed: bool = False


class Source(Row, table=True):
    """A source that the user has an account with."""

    view = "sources"

    id: SourceName
    connected: bool
    device: str = ""
