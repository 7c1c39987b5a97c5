"""What a connector is, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from mcp import Client
from pydantic import BaseModel

from errand_servers.adapter import mcp_server
from errandbench.agents.clock import TurnClock
from errandbench.core.episode import Episode
from errandbench.core.scenario import Scenario
from errandbench.core.trace import DecisionInput, Usage

TakeTurn = Callable[[dict[str, Any]], Awaitable[str]]
"""From the turn, as every agent gets it, to the assistant's message."""


class AgentFailed(Exception):
    """The assistant's own doing, such as a refusal or an overflowed context. The episode is failed, for good."""


class AgentError(Exception):
    """An outage or a broken connector. The episode has no verdict, and a resume plays it again."""


class AgentLost(AgentError):
    """The connection broke in mid-turn, so the agent may still be working."""


class AgentOptions(BaseModel, frozen=True):
    """They are stored with the run, so none may hold a secret."""

    base_url: str | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    agent_headers: tuple[str, ...] = ()
    """Each is NAME=ENV_VAR."""
    agent_reply: Literal["text", "json"] = "text"
    """What a `cmd:` agent writes: its message, or a reply as an HTTP agent sends it."""


@dataclass
class AgentContext:
    """A connector's place in one episode. The assistant behind it gets only the turn and the tools."""

    episode: Episode
    on_usage: Callable[[Usage], None] = lambda usage: None
    patience: float = 0
    """Seconds to wait for a turn that was cut short, if the agent can't be stopped."""
    clock: TurnClock = field(default_factory=TurnClock)
    left_running: bool = False
    """Set if the agent may still be working on a turn whose end we never saw."""
    priced: Callable[[Usage], Usage] = lambda usage: usage

    def connect(self) -> Client:
        """An MCP client in this process. Our tools publish no output schemas, so it has none to check."""
        toolset = self.episode.toolset("assistant")
        return Client(mcp_server(lambda _: toolset), validate_tool_results=False, cache=None)

    def spend(self, usage: Usage) -> None:
        usage = self.priced(usage)
        self.episode.trace.usage += usage
        self.on_usage(usage)

    def archive(self, content: Any) -> None:
        """Keep what the model is about to be given, as plain JSON."""
        trace = self.episode.trace
        trace.inputs.append(DecisionInput(turn=self.episode.turn, steps=len(trace.steps), content=content))


class Agent(ABC):
    """Making one checks its spec, so that a mistake stops a run before any episode starts."""

    uses_url: ClassVar[bool] = True
    """Whether it reaches the tools over HTTP, rather than through `AgentContext.connect`."""
    needs_fixed_url: ClassVar[bool] = False
    """Whether it can't be told an episode's URL."""
    own_process: ClassVar[bool] = False
    """Whether it carries on while errandbench is suspended."""
    can_be_stopped: ClassVar[bool] = True
    """Whether cancelling its turn ends its work."""

    @abstractmethod
    def join(self, context: AgentContext) -> AbstractAsyncContextManager[TakeTurn]:
        """Take part in one episode. Nothing may carry over to the next, and nothing may outlive the exit."""

    def accept(self, scenario: Scenario) -> None:  # noqa: B027
        """Raise `BadInput` for a task that this agent can't play."""
