"""`claude-code`, `codex`, `gemini-cli` and `opencode`: a product, started once a turn in an empty folder."""

import os
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentContext, AgentError, TakeTurn
from errandbench.agents.catching_up import RULE, with_earlier
from errandbench.agents.processes import agent_environment, run_program
from errandbench.agents.products.claude_code import ClaudeCode
from errandbench.agents.products.codex import Codex
from errandbench.agents.products.gemini_cli import GeminiCli
from errandbench.agents.products.opencode import Opencode
from errandbench.agents.products.product import Conversation, Outcome, Product

_PRESETS: dict[str, type[Product]] = {
    "claude-code": ClaudeCode,
    "codex": Codex,
    "gemini-cli": GeminiCli,
    "opencode": Opencode,
}
_OUTPUT_LIMIT = 64 * 2**20
"""A product prints every tool result of the turn, not only its message."""


class ProductAgent(Agent):
    own_process = True

    def __init__(self, spec: str) -> None:
        self.name, colon, model = spec.partition(":")
        if colon and not re.fullmatch(r"\w\S*", model):
            raise BadInput(f"write the agent as {self.name} or {self.name}:MODEL, not {spec!r}")
        self.model = model or None
        self.product = _PRESETS[self.name]()
        found = shutil.which(self.product.program)
        if found is None:
            raise BadInput(
                f"--agent {self.name} needs the program {self.product.program!r} on PATH. "
                f"Install it with `npm install -g {self.product.package}`, and log in"
            )
        self.program = str(Path(found).absolute())
        self.product.prepare(self.program, self.model)

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        # Products put the folder's path in their prompts, so its name says nothing of a benchmark.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder, TemporaryDirectory() as settings_folder:
            yield _Sitting(self, context, Path(folder).resolve(), Path(settings_folder)).take_turn


@dataclass
class _Sitting:
    """The product's part in one episode."""

    agent: ProductAgent
    context: AgentContext
    folder: Path
    settings_folder: Path
    conversation: Conversation | None = None
    briefing: str = ""
    """The last one that it was given."""
    known: int = 0
    """How many of the episode's messages its conversation holds."""

    async def take_turn(self, turn: dict[str, Any]) -> str:
        *earlier, newest = turn["messages"]
        message = newest["content"]
        if self.conversation is None or len(earlier) != self.known:
            folders = self.folder, self.settings_folder
            self.conversation = Conversation(turn["mcp_url"], self.agent.model, turn["system"], *folders)
            message = with_earlier(earlier, message)
        elif turn["system"] != self.briefing:
            # A resumed conversation keeps the system prompt that it began with.
            message = turn["system"] + RULE + message
        if message.lstrip().startswith(("/", "!")) or not message.strip():
            message = f"The user says:\n{message}"
        outcome = await self._run(self.conversation, message)
        self.conversation.id = outcome.conversation
        self.briefing, self.known = turn["system"], len(earlier) + 2
        return outcome.message.strip()

    async def _run(self, conversation: Conversation, message: str) -> Outcome:
        product = self.agent.product
        invocation = product.invoke(conversation, message)
        env = agent_environment() | {"PWD": str(self.folder)} | invocation.env
        command, given = [self.agent.program, *invocation.arguments], invocation.given.encode(errors="replace")
        finished = await run_program(command, given, _OUTPUT_LIMIT, env, self.folder)
        outcome = product.read(conversation, finished)
        self.context.spend(outcome.usage)
        conversation.spent += outcome.usage
        if outcome.failure or finished.status or not outcome.conversation:
            reason = outcome.failure or (finished.errors.strip() or finished.output.strip())[-2000:] or "no answer"
            raise AgentError(f"{self.agent.name} failed (exit status {finished.status}): {_tidy(reason)}")
        return outcome


def _tidy(reason: str) -> str:
    """It is stored with the run, and a provider's error may repeat the key that it was sent."""
    for name, value in os.environ.items():
        if name.upper().endswith(("_KEY", "_TOKEN", "_SECRET")) and len(value) >= 8:
            reason = reason.replace(value, "[secret]")
    return re.sub(r"\x1b\[[\d;]*m", "", reason)[-800:]
