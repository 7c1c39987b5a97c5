"""`model:PROVIDER:NAME`: our own tool loop, on any model that pydantic-ai can reach."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

from mcp import Client
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_PARAMS, TextContent

from errand_servers.errors import Code, Refusal
from errandbench.agents.agent import Agent, AgentContext, AgentError, AgentFailed, TakeTurn
from errandbench.agents.models import ModelError, ModelFailed
from errandbench.agents.models.chat import Call, Chat, Reply
from errandbench.agents.models.providers import Model
from errandbench.agents.models.requests import Meter

STUMBLES_IN_A_ROW = 8
"""Replies that reach no tool and no user. The episode's limit on calls never sees them."""

_NUDGES = {
    "cut_off": "[From the app, not the user] Your reply hit the length limit and was not sent. Send a shorter one.",
    "botched_call": "[From the app, not the user] Your tool call was malformed and was not run. Try it again.",
}


@dataclass
class ModelAgent(Agent):
    model: Model
    private_briefing: str = ""
    """Added to the system prompt. Only `synthesize` has one, to guide its rollouts."""
    uses_url = False

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        @contextmanager
        def waiting(lost: float) -> Iterator[None]:
            context.clock.deadline += lost
            with context.off_the_clock():
                yield

        async with self.model, context.connect() as client:
            yield _Loop(
                context, client, Chat(self.model, Meter(context.spend, waiting)), self.private_briefing
            ).take_turn


@dataclass
class _Loop:
    context: AgentContext
    client: Client
    chat: Chat
    private_briefing: str
    heard: int = 0
    """How many of the conversation's messages the chat holds."""

    async def take_turn(self, turn: dict[str, Any]) -> str:
        self._catch_up(turn["messages"])
        self.chat.system = turn["system"] + self.private_briefing
        self.chat.tools = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in (await self.client.list_tools()).tools
        ]
        try:
            return await self._work()
        except ModelFailed as failure:
            raise AgentFailed(str(failure)) from None
        except ModelError as error:
            raise AgentError(str(error)) from None

    def _catch_up(self, messages: list[dict[str, str]]) -> None:
        # Anything but one more message is a fresh conversation, or one that we join midway.
        if len(messages) != self.heard + 1:
            self.chat.forget()
            self.heard = 0
        for message in messages[self.heard :]:
            hear = self.chat.tell if message["role"] == "user" else self.chat.recall
            hear(message["content"])
        self.heard = len(messages) + 1

    async def _work(self) -> str:
        stumbles, was_empty = 0, False
        while stumbles < STUMBLES_IN_A_ROW:
            self.context.archive(self.chat.news())
            reply = await self.chat.reply()
            if reply.calls:
                stumbles = 0 if await self._run_calls(reply) else stumbles + 1
            elif reply.flaw:
                stumbles += 1
                self.chat.tell(_NUDGES[reply.flaw])
            elif reply.text or was_empty:
                return reply.text
            # One empty reply is often the provider's hiccup. A second is the model's choice.
            was_empty = not (reply.text or reply.calls or reply.flaw)
        raise AgentFailed(f"{STUMBLES_IN_A_ROW} replies in a row were cut off, malformed or called no known tool")

    async def _run_calls(self, reply: Reply) -> bool:
        """Run them in the order given, so that an episode can be repeated. Tells whether any reached a tool."""
        steps = len(self.context.episode.trace.steps)
        for call in reply.calls:
            # A cut can leave arguments that parse and yet are not what was meant.
            if reply.flaw == "cut_off" and call is reply.calls[-1]:
                self.chat.answer(call, _not_run("The reply hit the length limit in this call."))
            else:
                self.chat.answer(call, await self._result_of(call))
        return len(self.context.episode.trace.steps) > steps

    async def _result_of(self, call: Call) -> str:
        if call.arguments is None:
            return _not_run("The arguments are not a valid JSON object.")
        try:
            result = await self.client.call_tool(call.tool, call.arguments)
        except MCPError as error:
            if error.code != INVALID_PARAMS:
                raise
            return _not_run(f"{error.message}.")
        return "\n".join(part.text for part in result.content if isinstance(part, TextContent))


def _not_run(why: str) -> str:
    return json.dumps({"error": Refusal(Code.INVALID_ARGUMENT, f"{why} Nothing was run.").as_json()})
