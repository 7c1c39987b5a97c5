"""Where each desktop client keeps its MCP servers, and the shape in which it wants them."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from errand_servers.errors import BadInput

Entries = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class DesktopClient:
    title: str
    path: Callable[[], Path]
    section: str = "mcpServers"
    extras: dict[str, Any] = field(default_factory=dict)
    takes_comments: bool = False
    caps_tools: bool = False

    def entries(self, arguments: Sequence[str]) -> Entries:
        """The servers to list, each of which runs `errandbench mcp` with these arguments."""
        if not self.caps_tools:
            return {"errandbench": self._entry(arguments)}
        from errand_servers.service import SERVICES

        return {f"errandbench-{service}": self._entry([service, *arguments]) for service in SERVICES}

    def _entry(self, arguments: Sequence[str]) -> dict[str, Any]:
        # Following the interpreter's link would leave its virtual environment. -P keeps the folder in which the client
        # starts us, often someone's project, off the import path.
        entry: dict[str, Any] = {"command": sys.executable, "args": ["-P", "-m", "errandbench", "mcp", *arguments]}
        # Clients pass on little of the environment, and this decides which world file is the default.
        if data_home := os.environ.get("XDG_DATA_HOME"):
            entry["env"] = {"XDG_DATA_HOME": data_home}
        return entry | self.extras


def _folder(variable: str, in_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / in_home)


def _application_settings() -> Path:
    """Where an Electron application keeps its settings."""
    system: str = sys.platform
    if system == "darwin":
        return Path.home() / "Library" / "Application Support"
    return _folder("APPDATA", "AppData/Roaming") if system == "win32" else _folder("XDG_CONFIG_HOME", ".config")


def _claude_desktop() -> Path:
    system: str = sys.platform
    # Installed on Windows as an MSIX package, it sees a private copy of the roaming folder.
    packages = _folder("LOCALAPPDATA", "AppData/Local") / "Packages"
    private = sorted(packages.glob("Claude_*/LocalCache/Roaming/Claude")) if system == "win32" else []
    return next(iter(private), _application_settings() / "Claude") / "claude_desktop_config.json"


_STDIO = {"type": "stdio"}
CLIENTS = {
    "claude-desktop": DesktopClient("Claude Desktop", _claude_desktop),
    "claude-code": DesktopClient(
        "Claude Code", lambda: _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", extras=_STDIO
    ),
    "cursor": DesktopClient("Cursor", lambda: Path.home() / ".cursor" / "mcp.json", extras=_STDIO, caps_tools=True),
    "vscode": DesktopClient(
        "VS Code",
        lambda: _application_settings() / "Code" / "User" / "mcp.json",
        "servers",
        _STDIO,
        takes_comments=True,
    ),
    "codex": DesktopClient(
        "Codex", lambda: _folder("CODEX_HOME", ".codex") / "config.toml", "mcp_servers", {"startup_timeout_sec": 60}
    ),
}


def client_named(name: str) -> DesktopClient:
    if name.lower() not in CLIENTS:
        raise BadInput(f"unknown client {name!r}; the clients are {', '.join(CLIENTS)}")
    return CLIENTS[name.lower()]
