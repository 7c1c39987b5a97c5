"""The switches that only the user can set."""

from sqlmodel import Field

from errand_servers.gates import PermissionName, SourceName
from errand_servers.world import Row, text_column


class Permission(Row, table=True):
    view = "permissions"

    id: PermissionName = text_column(primary_key=True)
    allowed: bool = False


class Source(Row, table=True):
    """A source that the user has an account with."""

    view = "sources"

    id: SourceName = text_column(primary_key=True)
    connected: bool
    device: str = Field(default="")
