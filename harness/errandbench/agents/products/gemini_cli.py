"""Gemini CLI."""

import json
import re
from typing import Any

from errandbench.agents.processes import Finished
from errandbench.agents.products.product import NO_TOOLS, SERVER, Conversation, Invocation, Outcome, Product, events_in
from errandbench.core.trace import Usage

_POLICY = f"""\
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "*"
mcpName = "{SERVER}"
decision = "allow"
priority = 999
"""
_SETTINGS = {
    "general": {"enableAutoUpdate": False},
    "context": {"includeDirectoryTree": False},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
}
_MENTION = re.compile(r"(?<!\\)@(?![\w-]+\.\w[\w.-]*+(?![/\\]))")
"""An @ that could name a file. The domain of an e-mail address names nothing in an empty folder, and is left alone."""


class GeminiCli(Product):
    program = "gemini"
    package = "@google/gemini-cli"

    def invoke(self, conversation: Conversation, message: str) -> Invocation:
        settings = _SETTINGS | {"mcpServers": {SERVER: {"httpUrl": conversation.mcp_url, "trust": True}}}
        # The only other settings that it reads are the user's own, and files that belong to root.
        (conversation.folder / ".gemini").mkdir(exist_ok=True)
        (conversation.folder / ".gemini" / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        env = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
        if conversation.system:
            env["GEMINI_SYSTEM_MD"] = conversation.file("system.md", conversation.system)
        arguments = [
            *("--skip-trust", "--output-format=stream-json", "--extensions=none"),
            f"--allowed-mcp-server-names={SERVER}",
            f"--policy={conversation.file('policy.toml', _POLICY)}",
            *conversation.model_and_id("--resume"),
        ]
        return Invocation(arguments, _MENTION.sub(r"\\@", message), env)

    def read(self, conversation: Conversation, finished: Finished) -> Outcome:
        outcome = Outcome()
        passages = [""]
        for event in events_in(finished.output):
            match event:
                case {"type": "init", "session_id": session}:
                    outcome.conversation = session
                case {"type": "message", "role": "assistant", "content": text}:
                    passages[-1] += text
                case {"type": "tool_use"}:
                    passages.append("")
                case {"type": "result"}:
                    outcome.usage = _usage(event.get("stats") or {})
                    outcome.failure = event.get("error", {}).get("message")
        outcome.message = next(filter(None, reversed(passages)), "")
        if "MCP issues detected" in finished.errors and not outcome.failure:
            outcome.failure = NO_TOOLS
        return outcome


def _usage(stats: dict[str, Any]) -> Usage:
    return Usage(
        input_tokens=stats.get("input_tokens", 0),
        cached_tokens=stats.get("cached", 0),
        # Its own count of the output leaves out the model's thinking.
        output_tokens=stats.get("total_tokens", 0) - stats.get("input_tokens", 0),
        models=sorted(stats.get("models", ())),
    )
