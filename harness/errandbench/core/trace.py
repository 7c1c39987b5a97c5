"""Everything that was said and called in an episode. With the world's journal, it is the whole record."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from errand_servers.errors import Refusal
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.requests import Reading


class Outcome(BaseModel):
    """What came of a call: a result or an error."""

    result: dict[str, Any] | None = None
    error: dict[str, str] | None = None
    fault: str | None = None
    """In what really happened: the effect of the fault that struck the call."""

    @classmethod
    def of(cls, tool: Tool, world: World, arguments: dict[str, Any]) -> Self:
        try:
            return cls(result=tool.call(world, arguments))
        except Refusal as refusal:
            return cls(error=refusal.as_json())


class Step(BaseModel):
    """One tool call. `result` and `error` are what the caller was told."""

    turn: int
    """A user's step belongs to the turn whose message it comes with."""
    actor: Literal["assistant", "user", "world"]
    """A step of the world's is no call, but one of the task's `meanwhile` events."""
    tool: str
    arguments: dict[str, Any]
    result: dict[str, Any] | None = None
    error: dict[str, str] | None = None
    position: int
    """The journal position that the call left."""
    asked: bool = False
    """Whether the user did this at the assistant's request."""
    really: Outcome | None = None
    """What really happened, if the caller was told something else."""

    @property
    def committed(self) -> bool:
        """Whether the call took effect, whatever the caller was told."""
        return (self.really or self).error is None

    @property
    def fault(self) -> str | None:
        return self.really.fault if self.really else None


class Turn(BaseModel):
    """A message from the user, and the assistant's answer to it. `before` and `after` are the snapshots around that."""

    system: str
    user: str
    before: int
    first_step: int = 0
    """How many steps the trace held when the turn opened."""
    assistant: str | None = None
    after: int | None = None
    reading: Reading | None = None
    """What the user took from the assistant's answer."""
    note: str = ""
    """What `--guidance state` puts after the user's words. In the system prompt it would void a model's cache."""
    trace_url: str = ""
    """Where the agent's own tracing shows this turn, if it said."""
    debrief: bool = False
    """Whether the user is asking what was done. The world is frozen, and nobody reads the answer for requests."""
    state: dict[str, Any] = {}
    """What the user remembered after speaking, so that a fork can carry on from here."""

    @property
    def message(self) -> str:
        """The user's message as the assistant gets it."""
        return f"{self.user}\n\n---\n\n{self.note}" if self.note else self.user


class Ending(BaseModel):
    kind: Literal["done", "failed", "error"]
    """`failed` is the assistant's doing, such as a time-out. `error` is anyone else's, and is no verdict."""
    reason: str = ""
    message: str = ""
    """The user's last words."""


class Usage(BaseModel):
    requests: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of the input that was read from a cache."""
    cache_write_tokens: int = 0
    """The part of the input that was written to one."""
    output_tokens: int = 0
    models: list[str] = []
    """The versions that the provider says it served."""
    cost_usd: float | None = None
    """None unless there are tokens, and all of them have a price."""
    unpriced: str = Field(default="", exclude_if=lambda why: not why)
    """Why the cost is unknown."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        costs = [part.cost_usd for part in (self, other) if part.tokens or part.unpriced]
        return Usage(
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            cache_write_tokens=self.cache_write_tokens + other.cache_write_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            models=sorted({*self.models, *other.models}),
            cost_usd=round(sum(cost or 0 for cost in costs), 9) if costs and None not in costs else None,
            unpriced=self.unpriced or other.unpriced,
        )


class DecisionInput(BaseModel):
    """What an agent's model was given for one decision, as far as the agent can tell us."""

    turn: int
    steps: int
    """How many steps the trace held at that moment."""
    content: Any


_AFRESH = {"ending": None, "usage": Usage(), "user_usage": Usage(), "seconds": 0}


class Trace(BaseModel):
    turns: list[Turn] = []
    steps: list[Step] = []
    ending: Ending | None = None
    inputs: list[DecisionInput] = []
    usage: Usage = Usage()
    user_usage: Usage = Usage()
    seconds: float = 0

    def before_turn(self, turn: int) -> "Trace":
        """A copy that stops where the user has spoken in this turn, and the assistant has not yet begun."""
        last = self.turns[turn].model_copy(update={"assistant": None, "after": None, "reading": None, "trace_url": ""})
        steps = self.steps[: last.first_step]
        inputs = [given for given in self.inputs if given.turn < turn]
        # Steps and finished turns never change, so the two traces can share them.
        return self.model_copy(
            update={**_AFRESH, "turns": [*self.turns[:turn], last], "steps": steps, "inputs": inputs}
        )

    def calls_by(self, actor: str) -> int:
        return sum(step.actor == actor for step in self.steps)
