"""`chat:URL`: a product that offers only OpenAI-style chat completions, and calls the tools from its own side."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

import httpx
from pydantic import BaseModel, Field, ValidationError

from errandbench.agents.agent import AgentContext, AgentError, AgentFailed
from errandbench.agents.remote import RemoteAgent
from errandbench.agents.replies import take_reply

_PATH = "/chat/completions"


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[Any] | None = None

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else "".join(part.text for part in self.content or ())


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: dict[str, Any] | None = None


class ChatAgent(RemoteAgent):
    needs_fixed_url = True

    def __init__(self, address: str, headers: Sequence[str] = ()) -> None:
        """The address is the API's base or the whole URL, with `#MODEL` if the product wants a model named."""
        url, _, model = address.partition("#")
        super().__init__(url, headers)
        self.url = self.url.copy_with(path=self.url.path.rstrip("/").removesuffix(_PATH) + _PATH)
        self.model = unquote(model)

    async def _take_turn(self, context: AgentContext, client: httpx.AsyncClient, turn: dict[str, Any]) -> str:
        briefing = [{"role": "system", "content": turn["system"]}] if turn["system"] else []
        request = {"messages": briefing + turn["messages"], "user": turn["episode"], "stream": False}
        body = await self._post(client, request | ({"model": self.model} if self.model else {}), turn)
        try:
            completion = _Completion.model_validate_json(body)
        except ValidationError:
            raise AgentError(
                f"the agent must answer with a chat completion, and it sent: {self._excerpt(body)}"
            ) from None
        take_reply(context, {"usage": completion.usage and {"model": completion.model} | completion.usage})
        choice = completion.choices[0]
        # Some products list the calls that they have already made beside their answer.
        if choice.finish_reason == "tool_calls" or (choice.message.tool_calls and not choice.message.text):
            raise AgentError(
                "the agent asked us to run a tool, but a chat: agent calls its own. "
                "For a bare model use model:openai:NAME with --base-url"
            )
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise AgentFailed(f"the assistant refused: {self._without_secrets(choice.message.refusal or 'filtered')}")
        return self._without_secrets(choice.message.text)
