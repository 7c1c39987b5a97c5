"""`a2a:URL`: an agent that speaks the Agent2Agent protocol. It needs the `a2a` extra."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio
import httpx
from a2a.client import Client, ClientCallContext, ClientConfig, create_client
from a2a.helpers import get_artifact_text, get_message_text
from a2a.types import GetTaskRequest, Message, Part, Role, SendMessageRequest, Task, TaskState
from a2a.utils.errors import A2AError

from errandbench.agents.agent import AgentContext, AgentError, AgentFailed, AgentLost, TakeTurn
from errandbench.agents.catching_up import RULE, with_earlier
from errandbench.agents.remote import RemoteAgent

_CARD = "/.well-known/agent-card.json"
_POLL_SECONDS = 0.5
_WORKING = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)
_ANSWERED = (TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_INPUT_REQUIRED)


class A2aAgent(RemoteAgent):
    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        async with self._client() as http:
            config = ClientConfig(False, httpx_client=http, supported_protocol_bindings=["JSONRPC", "HTTP+JSON"])
            try:
                with anyio.fail_after(60):
                    client = await create_client(str(self.url).removesuffix(_CARD), config)
            except (A2AError, ValueError, TimeoutError) as error:
                why = self._without_secrets(str(error) or "it took a minute")
                raise AgentError(f"can't use the agent's card at {self.url}: {why}") from None
            conversation = _Conversation(client)

            async def take_turn(turn: dict[str, Any]) -> str:
                try:
                    return self._without_secrets(await conversation.take_turn(turn))
                except A2AError as error:
                    broke_off = isinstance(error.__cause__, httpx.HTTPError)
                    why = self._without_secrets(str(error))[:300]
                    raise (AgentLost if broke_off else AgentError)(f"the agent failed: {why}") from None
                except (AgentError, AgentFailed) as error:
                    raise type(error)(self._without_secrets(str(error))) from None

            yield take_turn


@dataclass
class _Conversation:
    """An A2A agent remembers the conversation itself, so it is sent only what is new."""

    client: Client
    context_id: str = ""
    task_id: str = ""
    """Set while the agent's task waits for input."""
    briefing: str = ""
    known: int = 0
    """How many of the episode's messages the agent has seen or written."""
    seen: set[tuple[str, str]] = field(default_factory=set)
    """A task that goes on over several turns lists its earlier artifacts again."""

    async def take_turn(self, turn: dict[str, Any]) -> str:
        call = ClientCallContext(service_parameters={"traceparent": turn["traceparent"]})
        request = SendMessageRequest(message=self._message(turn))
        (response,) = [event async for event in self.client.send_message(request, context=call)]
        if response.HasField("message"):
            self.context_id, self.task_id = response.message.context_id or self.context_id, ""
            return str(get_message_text(response.message))
        task = response.task
        while task.status.state in _WORKING:
            await anyio.sleep(_POLL_SECONDS)
            task = await self.client.get_task(GetTaskRequest(id=task.id), context=call)
        return self._reply_in(task)

    def _message(self, turn: dict[str, Any]) -> Message:
        *earlier, newest = turn["messages"]
        text = newest["content"]
        if not earlier or len(earlier) != self.known:
            self.context_id, self.task_id, self.briefing = "", "", ""
            text = with_earlier(earlier, text)
        # The protocol has no system prompt.
        if turn["system"] != self.briefing:
            text = turn["system"] + RULE + text
        self.briefing, self.known = turn["system"], len(earlier) + 2
        if not self.task_id:
            self.seen.clear()
        return Message(
            message_id=str(uuid.uuid4()),
            role=Role.ROLE_USER,
            parts=[Part(text=text)],
            context_id=self.context_id,
            task_id=self.task_id,
            metadata={name: turn[name] for name in ("episode", "mcp_url", "traceparent")},
        )

    def _reply_in(self, task: Task) -> str:
        state, said = task.status.state, get_message_text(task.status.message)
        if state not in _ANSWERED:
            fault = AgentFailed if state == TaskState.TASK_STATE_REJECTED else AgentError
            raise fault(f"the agent's task ended as {TaskState.Name(state)}: {said[:300]}")
        self.context_id = task.context_id
        self.task_id = task.id if state == TaskState.TASK_STATE_INPUT_REQUIRED else ""
        # With no break between parts, as an agent that streams makes one for every few words.
        artifacts = [(artifact.artifact_id, get_artifact_text(artifact, "")) for artifact in task.artifacts]
        texts = [text for name, text in artifacts if (name, text) not in self.seen]
        self.seen.update(artifacts)
        return "\n\n".join(dict.fromkeys(filter(None, [*texts, said])))
