"""The secrets in a world file's MCP URLs. They are kept beside it, so that a client outlasts a restart of `serve`."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from errandbench.core.scenario import Role


def secrets_file(world: Path) -> Path:
    """Not in the world file itself, which a reset replaces and which people pass on."""
    return world.with_name(f"{world.name}.secrets")


def secrets_of(world: Path) -> dict[Role, str]:
    """Where they can't be kept, they hold until the server stops."""
    path, kept = secrets_file(world), None
    with suppress(OSError):
        kept = re.fullmatch(rb"([0-9a-f]{32}) ([0-9a-f]{32})\n", path.read_bytes())
    if kept:
        return {"assistant": kept[1].decode(), "user": kept[2].decode()}
    made: dict[Role, str] = {"assistant": secrets.token_hex(16), "user": secrets.token_hex(16)}
    with suppress(OSError):
        path.touch(0o600)
        path.write_bytes(f"{made['assistant']} {made['user']}\n".encode())
    return made
