"""A task as the harness plays it. The episode, runner, store and API know tasks only through this."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol, Self

from errand_fixtures.errands.errand import Assistant
from errand_servers.errors import BadInput
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.requests import Reading
from errandbench.core.results import Result
from errandbench.core.settings import Settings
from errandbench.core.trace import Outcome, Trace

Role = Literal["assistant", "user"]


class Player(Assistant, Protocol):
    """What a solver is given."""

    turn: dict[str, Any]
    """The current turn, as any agent gets it."""


Solver = Callable[[Player], Awaitable[None]]


class Conversation(Protocol):
    """An episode, as far as its counterpart needs it."""

    id: str
    world: World
    trace: Trace
    settings: Settings

    @property
    def turn(self) -> int: ...

    @property
    def max_turns(self) -> int | None: ...

    async def call(
        self, role: Role, tool: Tool, arguments: dict[str, Any], *, asked: bool = False
    ) -> dict[str, Any]: ...


@dataclass
class Speech:
    message: str
    state: dict[str, Any] = field(default_factory=dict)
    """Plain JSON, which is handed back at the next turn."""
    done: bool = False
    reading: Reading | None = None
    debrief: bool = False


class Counterpart(Protocol):
    """Whoever speaks between the assistant's turns. All that it remembers is in `state`, so episodes can fork."""

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        """Act on the world, and answer the last turn. With no turns yet, open the conversation."""


class Scenario(ABC):
    kind: ClassVar[str]
    """The name of its `Kind`."""
    resumes_by_turn: ClassVar[bool] = False
    """Whether an unfinished episode is saved after each turn and carried on, rather than started again."""
    scripted_seconds: ClassVar[float] = 0.06
    """Roughly what a scripted agent's episode takes, which decides how many cores are worth using."""
    takes_faults: ClassVar[bool] = False
    """Whether `--faults` applies to it."""

    id: str
    suite: str
    group: str
    digest: str
    pair: str = ""
    """The id of the task that is its twin, or whose twin it is."""
    suite_version: int = 1
    tags: Sequence[str] = ()
    critical: bool = False
    has_targets: bool = True
    max_turns: int | None = None
    max_calls: int | None = None

    @abstractmethod
    def as_data(self) -> dict[str, Any]:
        """Plain JSON, from which its kind makes the same scenario again."""

    @abstractmethod
    def tools(self, settings: Settings) -> Mapping[str, Tool]:
        """The assistant's."""

    @property
    def user_tools(self) -> Mapping[str, Tool]:
        return {}

    @property
    @abstractmethod
    def briefing_template(self) -> str:
        """All the text that the briefing is made from, for the run's digest."""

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

    def flawed_solver(self, flaw: str) -> Solver:
        """The reference with one bad habit, such as `retry-blindly`."""
        raise BadInput(f"the agent {flaw} plays only errands")

    def scripted(self, player: Player) -> Player:
        """The player that every solver is given. A kind wraps it to do what all its scripted agents do alike."""
        return player

    def with_solver_of(self, generated: Self) -> Self:
        """This stored task with the solver of the generated one of its id, if that fits. A solver can't be stored."""
        return self

    def state_note(self, world: World, settings: Settings) -> str:
        """What `--guidance state` adds to a turn's message."""
        return ""

    async def carry_out(self, episode: Conversation, tool: Tool, arguments: dict[str, Any]) -> tuple[Outcome, Outcome]:
        """Make one call. Returns what the caller is told, and what really happened."""
        outcome = Outcome.of(tool, episode.world, arguments)
        return outcome, outcome

    async def complete(self, reference_trace: Trace | None = None) -> None:  # noqa: B027
        """Add what is too costly to make up front. Called before scoring and showing."""

    @classmethod
    def keeps_conversation(cls, settings: Settings) -> bool:
        return True

    def about(self) -> dict[str, Any]:
        """The task's line in a listing."""
        return {"id": self.id, "suite": self.suite}
