"""`cmd:COMMAND`: any program, started once a turn."""

import json
import os
import shlex
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from errand_fixtures.task.values import MESSAGE_LIMIT
from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentContext, AgentError, TakeTurn
from errandbench.agents.processes import agent_environment, run_program
from errandbench.agents.replies import take_reply

_BYTES_PER_CHARACTER = {"text": 4, "json": 12}


class CommandAgent(Agent):
    own_process = True

    def __init__(self, command: str, reply: str = "text") -> None:
        self.reply = reply
        words = split_command(command, windows=os.name == "nt")
        if not words:
            raise BadInput("give a command after cmd:, as in 'cmd:python my_agent.py'")
        program = shutil.which(words[0])
        if program is None:
            raise BadInput(f"the agent's program {words[0]!r} was not found, or is not executable")
        # By the path that was found: given `npx`, Windows wouldn't find `npx.cmd` again.
        self.command = [str(Path(program).absolute()), *words[1:]]

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        yield partial(self._take_turn, context)

    async def _take_turn(self, context: AgentContext, turn: dict[str, Any]) -> str:
        given = json.dumps(turn).encode() + b"\n"
        limit = MESSAGE_LIMIT * _BYTES_PER_CHARACTER[self.reply]
        finished = await run_program(self.command, given, limit, agent_environment())
        if finished.status:
            raise AgentError(f"the agent exited with status {finished.status}: {finished.errors.strip()[-500:]}")
        output = finished.output.strip()
        if self.reply == "text":
            return output
        try:
            reply = json.loads(output)
        except (ValueError, RecursionError):
            reply = None
        if (message := take_reply(context, reply)) is None:
            raise AgentError(
                f'with --agent-reply json the agent must write only {{"message": "…"}}, and it wrote: {output[:300]}'
            )
        return message


def split_command(command: str, *, windows: bool) -> list[str]:
    """As a POSIX shell would, except that on Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape = ""
    try:
        return list(words)
    except ValueError as error:
        raise BadInput(f"can't read the command after cmd: ({error})") from None
