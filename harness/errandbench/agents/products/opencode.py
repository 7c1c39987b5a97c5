"""opencode."""

import json
from typing import Any

from errand_servers.errors import BadInput
from errandbench.agents.processes import Finished
from errandbench.agents.products.product import NO_TOOLS, SERVER, Conversation, Invocation, Outcome, Product, events_in
from errandbench.core.trace import Usage

_AGENT = "errands-assistant"
_ENVIRONMENT = {
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
}


class Opencode(Product):
    program = "opencode"
    package = "opencode-ai"

    def prepare(self, program: str, model: str | None) -> None:
        if model and "/" not in model:
            raise BadInput(f"opencode names a model with its provider, as in opencode:PROVIDER/{model}")

    def invoke(self, conversation: Conversation, message: str) -> Invocation:
        # An agent's own permissions come after the user's, so nothing that they allow elsewhere is allowed here.
        agent: dict[str, Any] = {"mode": "primary", "permission": {"*": "deny", f"{SERVER}_*": "allow"}}
        if conversation.system:
            agent["prompt"] = f"{{file:{conversation.file('system.md', conversation.system)}}}"
        settings = {
            "mcp": {SERVER: {"type": "remote", "url": conversation.mcp_url, "oauth": False, "timeout": 60_000}},
            "agent": {_AGENT: agent},
            "share": "disabled",
            "snapshot": False,
        }
        arguments = ["run", "--pure", "--format=json", f"--agent={_AGENT}", "--title=Errands"]
        arguments += ["--print-logs", "--log-level=WARN"]
        env = _ENVIRONMENT | {
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            # Episodes that start together would race to set up the user's database.
            "OPENCODE_DB": str(conversation.settings_folder / "conversations.db"),
        }
        return Invocation([*arguments, *conversation.model_and_id("--session")], message, env)

    def read(self, conversation: Conversation, finished: Finished) -> Outcome:
        outcome = Outcome()
        texts: dict[str | None, list[str]] = {}
        for event in events_in(finished.output):
            outcome.conversation = event.get("sessionID", outcome.conversation)
            match event:
                case {"type": "text", "part": part}:
                    said = texts.setdefault(part.get("messageID"), [])
                    said.append(part["text"])
                    outcome.message = "\n\n".join(said)
                case {"type": "step_finish", "part": {"tokens": counts}}:
                    outcome.usage += _usage(counts)
                case {"type": "error", "error": error}:
                    outcome.failure = error.get("data", {}).get("message") or error.get("name")
        if f'"server unavailable" key={SERVER} ' in finished.errors and not outcome.failure:
            outcome.failure = NO_TOOLS
        return outcome


def _usage(counts: dict[str, Any]) -> Usage:
    cache = counts.get("cache", {})
    return Usage(
        requests=1,
        input_tokens=counts.get("input", 0) + cache.get("read", 0) + cache.get("write", 0),
        cached_tokens=cache.get("read", 0),
        cache_write_tokens=cache.get("write", 0),
        output_tokens=counts.get("output", 0) + counts.get("reasoning", 0),
    )
