"""What a preset must say about its product: how to start it for a turn, and how to read what it printed."""

import json
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from errandbench.agents.processes import Finished
from errandbench.core.trace import Usage

SERVER = "errands"
"""Our name among the product's MCP servers. Short, because products put it before each tool's name."""
NO_TOOLS = "it could not load the sandbox's tools"
"""Some products would carry on without them, and the assistant would get the blame."""


@dataclass
class Conversation:
    """One of the product's own conversations."""

    mcp_url: str
    model: str | None
    system: str
    """The system prompt, or nothing if the product is to keep its own."""
    folder: Path
    """Where the product runs."""
    settings_folder: Path
    id: str | None = None
    """The product's name for it, once it has answered."""
    spent: Usage = field(default_factory=Usage)

    def file(self, name: str, text: str) -> str:
        path = self.settings_folder / name
        path.write_text(text, encoding="utf-8")
        return str(path)

    def model_and_id(self, resume_flag: str) -> list[str]:
        flags = {"--model": self.model, resume_flag: self.id}
        return [f"{flag}={value}" for flag, value in flags.items() if value]


@dataclass
class Invocation:
    arguments: list[str]
    given: str
    """Standard input. The message always goes here, so that it can't be taken for a flag."""
    env: dict[str, str] = field(default_factory=dict)


@dataclass
class Outcome:
    conversation: str | None = None
    message: str = ""
    usage: Usage = field(default_factory=Usage)
    failure: str | None = None


class Product(ABC):
    program: ClassVar[str]
    package: ClassVar[str]
    """On npm."""

    def prepare(self, program: str, model: str | None) -> None:  # noqa: B027
        """Called once, before any episode. Raise `BadInput` for what would fail every episode."""

    @abstractmethod
    def invoke(self, conversation: Conversation, message: str) -> Invocation: ...

    @abstractmethod
    def read(self, conversation: Conversation, finished: Finished) -> Outcome: ...


def events_in(output: str) -> list[dict[str, Any]]:
    """The JSON objects that a product printed, one to a line, without the notices between them."""
    events = []
    for line in output.split("\n"):
        if line.startswith("{"):
            with suppress(ValueError):
                events.append(json.loads(line))
    return events
