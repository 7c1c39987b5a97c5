"""A task as the harness plays it. The episode, runner, store and API know tasks only through this."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.requests import Reading
from errandbench.core.results import CheckResult, Result
from errandbench.core.settings import Settings
from errandbench.core.trace import Trace

if TYPE_CHECKING:
    from errandbench.agents.scripted import Player
    from errandbench.core.episode import Episode

Solver = Callable[["Player"], Awaitable[None]]


@dataclass
class Speech:
    message: str
    state: dict[str, Any] = field(default_factory=dict)
    """Plain JSON, which is handed back at the next turn."""
    done: bool = False
    reading: Reading | None = None


class Counterpart(Protocol):
    """Whoever speaks between the assistant's turns. All that it remembers is in `state`, so episodes can fork."""

    async def speak(self, episode: "Episode", state: dict[str, Any]) -> Speech:
        """Act on the world, and answer the last turn. With no turns yet, open the conversation."""


class Scenario(ABC):
    kind: ClassVar[str]
    """Names the class in a stored run."""
    tools: ClassVar[Mapping[str, Tool]]
    user_tools: ClassVar[Mapping[str, Tool]] = {}
    headline: ClassVar[str] = "task_completion"
    """The summary's figure that `--fail-under` looks at."""
    resumes_by_turn: ClassVar[bool] = False
    """Whether an unfinished episode is saved after each turn and carried on, rather than started again."""

    id: str
    suite: str
    group: str
    digest: str
    has_targets: bool = True
    max_turns: int | None = None
    max_calls: int | None = None

    @abstractmethod
    def as_data(self) -> dict[str, Any]:
        """Plain JSON, from which `from_data` makes the same scenario again."""

    @classmethod
    @abstractmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...

    @abstractmethod
    def build_world(self) -> World:
        """A fresh world, grown from an image that many episodes share."""

    @abstractmethod
    def briefing(self, world: World, settings: Settings) -> str: ...

    @abstractmethod
    def counterpart(self, settings: Settings) -> Counterpart: ...

    @abstractmethod
    def score(self, world: World, trace: Trace) -> Result:
        """A pure function of the task, the snapshots and the trace. `Episode.score` adds counts and the ending."""

    @abstractmethod
    def solver(self, name: str) -> Solver:
        """What `reference` or `careless` does here; `BadInput` if there is no such thing."""

    @abstractmethod
    async def check(self) -> list[CheckResult]:
        """Run the admission gates."""

    @classmethod
    def check_suite(cls, checked: Sequence[tuple[Self, list[CheckResult]]]) -> list[CheckResult]:
        """The gates that concern a suite as a whole."""
        return []

    @classmethod
    def figures(cls, results: Sequence[Result]) -> dict[str, Any]:
        """What a summary holds for this kind of task alone."""
        return {}

    async def complete(self, reference_trace: Trace | None = None) -> None:  # noqa: B027
        """Add what is too costly to make up front. Called before scoring and showing."""

    def keeps_conversation(self, settings: Settings) -> bool:
        return True

    def about(self) -> dict[str, Any]:
        """The task's line in a listing."""
        return {"id": self.id, "suite": self.suite}
