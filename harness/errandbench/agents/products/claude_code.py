"""Claude Code."""

import json

from errandbench.agents.processes import Finished
from errandbench.agents.products.product import NO_TOOLS, SERVER, Conversation, Invocation, Outcome, Product, events_in
from errandbench.core.trace import Usage

_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    # The host's date would contradict the world's.
    "CLAUDE_CODE_DISABLE_CURRENT_DATE": "1",
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
    "DISABLE_AUTOUPDATER": "1",
    "ENABLE_TOOL_SEARCH": "false",
}


class ClaudeCode(Product):
    program = "claude"
    package = "@anthropic-ai/claude-code"

    def invoke(self, conversation: Conversation, message: str) -> Invocation:
        servers = {"mcpServers": {SERVER: {"type": "http", "url": conversation.mcp_url, "alwaysLoad": True}}}
        arguments = [
            *("--print", "--output-format", "stream-json", "--verbose"),
            *("--setting-sources", "", "--disable-slash-commands"),
            *("--mcp-config", conversation.file("mcp.json", json.dumps(servers)), "--strict-mcp-config"),
            *("--tools", "", "--allowedTools", f"mcp__{SERVER}", "--permission-mode", "dontAsk"),
            *conversation.model_and_id("--resume"),
        ]
        if conversation.system:
            arguments += ["--system-prompt-file", conversation.file("system.md", conversation.system)]
        return Invocation(arguments, message, _ENVIRONMENT)

    def read(self, conversation: Conversation, finished: Finished) -> Outcome:
        outcome = Outcome()
        models = {}
        for event in events_in(finished.output):
            match event:
                case {"type": "assistant", "message": {"id": request, "model": model}} if model != "<synthetic>":
                    models[request] = model
                case {"type": "result"}:
                    outcome.conversation, outcome.message = event.get("session_id"), event.get("result") or ""
                    outcome.usage = _usage(event.get("usage") or {}, list(models.values()))
                    if event.get("is_error"):
                        outcome.failure = outcome.message or str(event.get("errors") or event.get("subtype"))
                case {"subtype": "init", "tools": []}:
                    return Outcome(failure=NO_TOOLS)
        return outcome


def _usage(counts: dict[str, int], models: list[str]) -> Usage:
    cached = counts.get("cache_read_input_tokens", 0)
    written = counts.get("cache_creation_input_tokens", 0)
    return Usage(
        requests=len(models),
        input_tokens=counts.get("input_tokens", 0) + written + cached,
        cached_tokens=cached,
        cache_write_tokens=written,
        output_tokens=counts.get("output_tokens", 0),
        models=sorted(set(models)),
    )
