"""A conversation with a model. Nothing outside this package sees pydantic-ai's types."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from errandbench.agents.models import ModelFailed
from errandbench.agents.models.inputs import Input, Message
from errandbench.agents.models.providers import Model
from errandbench.agents.models.requests import Meter, botched_a_call, request

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass
class Call:
    id: str
    tool: str
    arguments: dict[str, Any] | None
    """None if they are not a JSON object."""


@dataclass
class Reply:
    text: str
    calls: list[Call]
    flaw: Literal["cut_off", "botched_call", "commentary"] | None
    input_tokens: int


@dataclass
class Chat:
    model: Model
    meter: Meter
    system: str = ""
    tools: list[dict[str, Any]] = field(default_factory=list)
    """Each has a name, a description and parameters."""
    _history: list[ModelMessage] = field(default_factory=list)
    _messages: list[Message] = field(default_factory=list)
    _archived: Input = field(default_factory=Input)

    def forget(self) -> None:
        self._history, self._messages, self._archived.kept = [], [], 0

    def tell(self, text: str) -> None:
        # Providers reject a message with no text.
        text = text if text.strip() else "(no message)"
        self._send(UserPromptPart(text), Message(role="user", content=text))

    def recall(self, text: str) -> None:
        """Something that the assistant said before this chat began."""
        if text.strip():
            self._history.append(ModelResponse([TextPart(text)]))
            self._messages.append(Message(role="assistant", content=text))

    def answer(self, call: Call, result: str) -> None:
        self._send(ToolReturnPart(call.tool, result, call.id), Message(role="result", tool=call.tool, content=result))

    def _send(self, part: ModelRequestPart, message: Message) -> None:
        # The results of parallel calls must go back in one message.
        if self._history and isinstance(last := self._history[-1], ModelRequest):
            self._history[-1] = replace(last, parts=[*last.parts, part])
        else:
            self._history.append(ModelRequest([part]))
        self._messages.append(message)

    def news(self) -> dict[str, Any]:
        """The next input as it is archived: what has changed since this was last called."""
        before = self._archived
        self._archived = Input(kept=len(self._messages), system=self.system, tools=self.tools)
        return Input(
            kept=before.kept,
            messages=self._messages[before.kept :],
            system=None if self.system == before.system else self.system,
            tools=None if self.tools == before.tools else self.tools,
        ).model_dump(exclude_none=True)

    async def reply(self) -> Reply:
        parameters = ModelRequestParameters(
            instruction_parts=[InstructionPart(self.system)] if self.system else None,
            # Strict mode would rewrite the schemas, and every agent must get the same ones.
            function_tools=[
                ToolDefinition(
                    name=tool["name"],
                    description=tool["description"],
                    parameters_json_schema=tool["parameters"],
                    strict=False,
                )
                for tool in self.tools
            ],
        )
        response = await request(self.model, self._history, parameters, self.meter)
        said = [part for part in response.parts if isinstance(part, TextPart)]
        if everything := self._joined(said):
            self._messages.append(Message(role="assistant", content=everything))
        calls = [self._note_call(part) for part in response.tool_calls]
        if everything or calls:
            self._history.append(response)
        # OpenAI's models mark what they say on the way to an answer.
        text = self._joined([part for part in said if (part.provider_details or {}).get("phase") != "commentary"])
        reply = Reply(text, calls, None, response.usage.input_tokens)
        if botched_a_call(response):
            reply.flaw = "botched_call"
        elif response.finish_reason == "length":
            reply.flaw = "cut_off"
        elif everything and not text:
            reply.flaw = "commentary"
        return reply

    def _joined(self, parts: list[TextPart]) -> str:
        return self._storable("\n\n".join(part.content for part in parts))

    def _note_call(self, part: ToolCallPart) -> Call:
        written = part.args if isinstance(part.args, str) else json.dumps(part.args or {}, ensure_ascii=False)
        tool, written = self._storable(part.tool_name), self._storable(written)
        self._messages.append(Message(role="call", tool=tool, content=written))
        try:
            arguments = ToolCallPart(tool, written).args_as_dict(raise_if_invalid=True)
        except (ValueError, AssertionError):
            arguments = None
        return Call(part.tool_call_id, tool, arguments)

    def _storable(self, text: str) -> str:
        return self.model.without_keys(text).encode(errors="replace").decode().strip()


class Unreadable(Exception):
    """A reply that doesn't hold what was asked for."""


async def ask(model: Model, meter: Meter, instructions: str, data: Any, shape: type[Shape]) -> Shape:
    """One question, answered in JSON. The data goes in a message of its own, as JSON, so it can't pose as our words."""
    chat = Chat(model, meter, instructions)
    chat.tell(json.dumps(data, ensure_ascii=False, default=str))
    try:
        async with model:
            reply = await chat.reply()
    except ModelFailed as failure:
        raise Unreadable(str(failure)) from None
    # From the first brace to the last: a fence or a preamble is fine, but a quoted object beside the answer is not.
    written = reply.text[reply.text.find("{") : reply.text.rfind("}") + 1]
    try:
        return shape.model_validate_json(written)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            problem = "the reply was cut off" if reply.flaw == "cut_off" else "the reply is not one JSON object"
            raise Unreadable(f"{problem}: {reply.text[:120]!r}") from None
        raise Unreadable(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
