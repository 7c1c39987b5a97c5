"""`python:MODULE:FUNCTION`: a function, sync or async, from the turn to the reply."""

import importlib
import inspect
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import anyio.to_thread

from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentContext, AgentError, TakeTurn
from errandbench.agents.replies import take_reply


class FunctionAgent(Agent):
    can_be_stopped = False

    def __init__(self, function: Callable[[dict[str, Any]], Any]) -> None:
        self.function = function

    @classmethod
    def named(cls, name: str) -> "FunctionAgent":
        module, _, attribute = name.rpartition(":")
        if not module or not attribute:
            raise BadInput(f"write the agent as python:MODULE:FUNCTION, not python:{name}")
        # As with `python -m`, the caller's own modules can be imported.
        if str(Path.cwd()) not in sys.path:
            sys.path.insert(0, str(Path.cwd()))
        try:
            function = getattr(importlib.import_module(module), attribute)
        except (Exception, SystemExit) as error:
            raise BadInput(f"can't load the agent {name}: {type(error).__name__}: {error}") from None
        if not callable(function):
            raise BadInput(f"the agent {name} is not a function")
        return cls(function)

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        yield partial(self._take_turn, context)

    async def _take_turn(self, context: AgentContext, turn: dict[str, Any]) -> str:
        try:
            if inspect.iscoroutinefunction(self.function):
                reply = self.function(turn)
            else:
                # In a thread of its own, because this one must go on serving the tools that it calls.
                alone = anyio.CapacityLimiter(1)
                reply = await anyio.to_thread.run_sync(self.function, turn, abandon_on_cancel=True, limiter=alone)
            if inspect.isawaitable(reply):
                reply = await reply
        except SystemExit as error:
            raise AgentError(f"the agent called exit({error.code!r})") from None
        if isinstance(reply, dict):
            reply = take_reply(context, reply)
        if not isinstance(reply, str):
            raise AgentError(f"the agent's function must return its message as a string, not {type(reply).__name__}")
        return reply
