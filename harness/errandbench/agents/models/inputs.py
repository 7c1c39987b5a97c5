"""Decision inputs as they are stored. Each holds only what the one before it lacked, so a trace grows linearly."""

import json
from typing import Any, Literal

from pydantic import BaseModel

from errandbench.core.trace import Trace


class Message(BaseModel):
    role: Literal["user", "assistant", "call", "result"]
    content: str
    tool: str | None = None


class Input(BaseModel):
    kept: int = 0
    """How many of the previous input's messages come before these."""
    messages: list[Message] = []
    system: str | None = None
    tools: list[dict[str, Any]] | None = None
    """With `system`: None means as in the previous input."""


def whole_input(trace: Trace, index: int) -> Input:
    whole = Input()
    for given in trace.inputs[: range(len(trace.inputs))[index] + 1]:
        if not _is_ours(given.content):
            continue
        part = Input.model_validate(given.content)
        whole.messages[part.kept :] = part.messages
        whole.system = whole.system if part.system is None else part.system
        whole.tools = whole.tools if part.tools is None else part.tools
    return whole


def input_text(trace: Trace, index: int) -> str:
    """All that the model could read at one decision, but for the tools' definitions and its own hidden reasoning."""
    content = trace.inputs[index].content
    if not _is_ours(content):
        return json.dumps(content, ensure_ascii=False)
    whole = whole_input(trace, index)
    return "\n\n".join([whole.system or "", *(message.content for message in whole.messages)])


def _is_ours(content: Any) -> bool:
    return isinstance(content, dict) and "kept" in content
