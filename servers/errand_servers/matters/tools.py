"""The whole `matters` service: importing each module registers its tools."""

from errand_servers.matters import acting, notes, reading
from errand_servers.matters.rules import matters

__all__ = ["acting", "matters", "notes", "reading"]
