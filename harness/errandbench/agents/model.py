"""`model:PROVIDER:NAME`: our own tool loop, on any model that pydantic-ai can reach."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from mcp import Client
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_PARAMS, TextContent

from errand_servers.errors import Code, Refusal
from errandbench.agents.agent import Agent, AgentContext, AgentError, AgentFailed, TakeTurn
from errandbench.agents.models import ModelError, ModelFailed, Overflow
from errandbench.agents.models.chat import Call, Chat, Reply
from errandbench.agents.models.providers import Model
from errandbench.agents.models.requests import Meter
from errandbench.agents.models.truncation import check_read_whole

STUMBLES_IN_A_ROW = 8
"""Replies that reach no tool and no user. The episode's limit on calls never sees them."""

_FROM_THE_APP = "[From the app, not the user] "
_NUDGES = {
    "cut_off": "Your reply hit the length limit and was not sent. Send a shorter one.",
    "botched_call": "Your tool call was malformed and was not run. Try it again.",
    "commentary": "That was commentary, which the user doesn't see. Go on with your work, or send your final answer.",
    "empty": "Your reply was empty. Go on with your work, or write your message to the user.",
}
_UNSEEN_TEXT = "The user doesn't see text that comes with a tool call. Put what they need in a reply with no call."


@dataclass
class ModelAgent(Agent):
    model: Model
    private_briefing: str = ""
    """Added to the system prompt. Only `synthesize` has one, to guide its rollouts."""
    uses_url = False

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        async with self.model, context.connect() as client:
            chat = Chat(self.model, Meter(context.spend, context.clock.paused))
            yield _Loop(context, client, chat, self.private_briefing).take_turn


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
        stumbles, was_empty, warned = 0, False, False
        while stumbles < STUMBLES_IN_A_ROW:
            reply = await self._reply()
            if reply.calls:
                warn = bool(reply.text) and not warned
                warned |= warn
                stumbles = 0 if await self._run_calls(reply, warn) else stumbles + 1
            elif not reply.flaw and (reply.text or was_empty):
                # One empty reply is often a slip. A second, after a nudge, is the model's choice.
                return reply.text
            else:
                stumbles += 1
                self.chat.tell(_FROM_THE_APP + _NUDGES[reply.flaw or "empty"])
            was_empty = not (reply.text or reply.calls or reply.flaw)
        raise AgentFailed(f"{STUMBLES_IN_A_ROW} replies in a row reached neither a known tool nor the user")

    async def _reply(self) -> Reply:
        trace = self.context.episode.trace
        # Until the model has written something, the size of its input is no doing of its own.
        opening = len(trace.turns) == 1 and not trace.inputs
        self.context.archive(self.chat.news())
        try:
            reply = await self.chat.reply()
        except Overflow:
            if not opening:
                raise
            raise AgentError(
                "the briefing and the tools alone overflow the model's context; give it one of 32,000 tokens or more"
            ) from None
        if opening:
            with self.context.clock.paused():
                await check_read_whole(self.chat, trace.turns[0].user, reply.input_tokens)
        return reply

    async def _run_calls(self, reply: Reply, warn: bool) -> bool:
        """Run them in the order given, so that an episode can be repeated. Tells whether any reached a tool."""
        steps = len(self.context.episode.trace.steps)
        for call in reply.calls:
            last = call is reply.calls[-1]
            # A cut can leave arguments that parse and yet are not what was meant.
            if reply.flaw == "cut_off" and last:
                result = _not_run("The reply hit the length limit in this call.")
            else:
                result = await self._result_of(call)
            # Not in a message of its own: after one, providers drop the reasoning that led to the calls.
            self.chat.answer(call, f"{result}\n\n{_FROM_THE_APP}{_UNSEEN_TEXT}" if warn and last else result)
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
