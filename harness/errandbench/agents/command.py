"""`cmd:COMMAND`: any program, started once a turn."""

import json
import shlex
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from errand_fixtures.task.model import MESSAGE_LIMIT
from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentContext, AgentError, TakeTurn
from errandbench.agents.processes import agent_environment, run_program

_BYTES_PER_CHARACTER = 4


class CommandAgent(Agent):
    def __init__(self, command: str) -> None:
        try:
            self.command = shlex.split(command)
        except ValueError as error:
            raise BadInput(f"can't read the command after cmd: ({error})") from None
        if not self.command:
            raise BadInput("give a command after cmd:, as in 'cmd:python my_agent.py'")
        if shutil.which(self.command[0]) is None:
            raise BadInput(f"the agent's program {self.command[0]!r} was not found, or is not executable")

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        yield self._take_turn

    async def _take_turn(self, turn: dict[str, Any]) -> str:
        given = json.dumps(turn).encode() + b"\n"
        finished = await run_program(self.command, given, MESSAGE_LIMIT * _BYTES_PER_CHARACTER, agent_environment())
        if finished.status:
            raise AgentError(f"the agent exited with status {finished.status}: {finished.errors.strip()[-500:]}")
        return finished.output.strip()
