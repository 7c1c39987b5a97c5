"""Codex."""

import json
import os
import subprocess
import tomllib
from pathlib import Path
from typing import Any

from errand_servers.errors import BadInput
from errandbench.agents.processes import Finished, agent_environment
from errandbench.agents.products.product import SERVER, Conversation, Invocation, Outcome, Product, events_in
from errandbench.core.trace import Usage

_FEATURES_OFF = (
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "browser_use", "computer_use"),
    *("apps", "plugins", "tool_suggest", "hooks", "memories", "goals", "multi_agent", "sleep_tool"),
    # With no network it would otherwise wait until the turn's time-out, which counts against the assistant.
    "unbounded_connection_retries",
)
_NO_MODEL_TOOLS: dict[str, Any] = {
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "tool_mode": None,
    "multi_agent_version": None,
}
"""Codex's catalog gives each model tools, one of which opens files, that no setting turns off."""
_SETTINGS: dict[str, Any] = {
    "approval_policy": "never",
    "sandbox_mode": "read-only",
    "web_search": "disabled",
    "notify": [],
    "project_doc_max_bytes": 0,
    "developer_instructions": "",
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "skills": {"include_instructions": False},
    "agents": {"enabled": False},
    "tools": {"experimental_request_user_input": {"enabled": False}, "update_plan": {"enabled": False}},
    "features": dict.fromkeys(_FEATURES_OFF, False),
}


class Codex(Product):
    program = "codex"
    package = "@openai/codex"

    def prepare(self, program: str, model: str | None) -> None:
        self.users_servers = _users_servers()
        self.catalog = _catalog_without_tools(program)

    def invoke(self, conversation: Conversation, message: str) -> Invocation:
        ours = {
            "url": conversation.mcp_url,
            "required": True,
            "startup_timeout_sec": 60,
            "default_tools_approval_mode": "approve",
            "omit_tools_from": ["deferred", "code_mode"],
        }
        servers = {name: {"enabled": False} for name in self.users_servers}
        settings = _SETTINGS | {"mcp_servers": servers | {SERVER: ours}}
        settings["model_catalog_json"] = conversation.file("models.json", self.catalog)
        if conversation.system:
            settings["model_instructions_file"] = conversation.file("system.md", conversation.system)
        if conversation.model:
            settings["model"] = conversation.model
        arguments = ["exec", *(["resume", conversation.id] if conversation.id else [])]
        arguments += [f"--config={key}={_as_toml(value)}" for key, value in settings.items()]
        return Invocation([*arguments, "--skip-git-repo-check", "--json", "-"], message)

    def read(self, conversation: Conversation, finished: Finished) -> Outcome:
        outcome = Outcome()
        for event in events_in(finished.output):
            match event:
                case {"type": "thread.started", "thread_id": thread}:
                    outcome.conversation = thread
                case {"type": "item.completed", "item": {"type": "agent_message", "text": text}}:
                    outcome.message = text
                case {"type": "turn.completed", "usage": counts}:
                    outcome.usage = _usage(counts, conversation.spent)
                case {"type": "turn.failed", "error": {"message": reason}}:
                    outcome.failure = reason
        return outcome


def _usage(totals: dict[str, int], before: Usage) -> Usage:
    """Codex counts from the start of the conversation."""
    return Usage(
        input_tokens=max(totals.get("input_tokens", 0) - before.input_tokens, 0),
        cached_tokens=max(totals.get("cached_input_tokens", 0) - before.cached_tokens, 0),
        output_tokens=max(totals.get("output_tokens", 0) - before.output_tokens, 0),
    )


def _catalog_without_tools(program: str) -> str:
    command = [program, "debug", "models"]
    try:
        listed = subprocess.run(command, input=b"", capture_output=True, env=agent_environment(), timeout=120)
        models = json.loads(listed.stdout)["models"]
    except (OSError, subprocess.TimeoutExpired, ValueError, KeyError):
        raise BadInput("`codex debug models` gave no list of models. Run it to see why, or update Codex") from None
    return json.dumps({"models": [model | _NO_MODEL_TOOLS for model in models]})


def _users_servers() -> list[str]:
    """The user's configuration names their provider, so it stays in force. Its MCP servers are switched off by name."""
    path = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    try:
        return list(tomllib.loads(path.read_text(encoding="utf-8-sig")).get("mcp_servers", {}))
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise BadInput(f"can't read Codex's configuration, {path}: {error}") from None


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_toml(key)} = {_as_toml(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
