"""Agents that follow a solver. They check the benchmark, and their scores are no model's."""

import datetime as dt
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import Client
from mcp_types import TextContent

from errand_servers.errors import Refusal
from errandbench.agents.agent import Agent, AgentContext, TakeTurn
from errandbench.core.scenario import Player, Scenario, Solver

_NOTHING_MORE = "All done!"


@dataclass
class McpPlayer:
    """A `Player` with a real MCP client, and a way to end its turn."""

    client: Client
    turn: dict[str, Any]
    """The current turn, as any agent gets it."""
    _turns: ObjectReceiveStream[dict[str, Any]]
    _replies: ObjectSendStream[str | Exception]
    heard: list[str] = field(default_factory=list)

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        result = await self.client.call_tool(tool, json.loads(json.dumps(arguments, default=_spell)))
        if result.is_error:
            assert isinstance(result.content[0], TextContent)
            error = json.loads(result.content[0].text)["error"]
            raise Refusal(error["code"], error["message"])
        return dict(result.structured_content)

    async def say(self, message: str) -> str:
        await self._replies.send(message)
        self.turn = await self._turns.receive()
        self.heard.append(self.turn["messages"][-1]["content"])
        return self.heard[-1]


def _spell(value: dt.date) -> str:
    return value.isoformat()


@dataclass
class ScriptedAgent(Agent):
    """A solver is one coroutine for the whole episode. It waits inside `say` while the user has the floor."""

    solver_for: Callable[[Scenario], Solver]
    uses_url = False

    def accept(self, scenario: Scenario) -> None:
        self.solver_for(scenario)

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        solver = self.solver_for(context.episode.scenario)
        give_turn, turns = anyio.create_memory_object_stream[dict[str, Any]](1)
        replies, take_reply = anyio.create_memory_object_stream[str | Exception](1)

        async def solve(client: Client) -> None:
            player = context.episode.scenario.scripted(McpPlayer(client, await turns.receive(), turns, replies))
            try:
                await solver(player)
                while True:
                    await player.say(_NOTHING_MORE)
            except Exception as error:
                await replies.send(error)

        async def take_turn(turn: dict[str, Any]) -> str:
            await give_turn.send(turn)
            reply = await take_reply.receive()
            if isinstance(reply, Exception):
                raise reply
            return reply

        with give_turn, turns, replies, take_reply:
            async with context.connect() as client, anyio.create_task_group() as group:
                group.start_soon(solve, client)
                yield take_turn
                group.cancel_scope.cancel()


async def idle(player: Player) -> None:
    """Claims to be done, and does nothing."""
