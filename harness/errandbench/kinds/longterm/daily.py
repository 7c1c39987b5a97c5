"""What the worlds of both 60-day suites have in common, and what each suite must supply."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from errand_fixtures.followthrough.plot import InboxPlot
from errand_fixtures.longterm.people import PERSONAS, Persona
from errand_fixtures.longterm.plot import DAYS, Plot
from errand_servers.errors import BadInput
from errand_servers.matters.reading import Contents
from errand_servers.world import World
from errandbench.core.cases import Case
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.settings import Settings
from errandbench.core.trace import Step, Trace
from errandbench.kinds.longterm.loop import DailyLoop, LoopState
from errandbench.kinds.longterm.packet import Notice

P = TypeVar("P", Plot, InboxPlot)

_TRIES_PER_DAY = 60
"""Refused calls cost nothing, so an assistant that loops on one needs a limit of its own."""


def worlds_of(suite: str) -> dict[str, Persona]:
    return {f"{suite}-{persona.id}": persona for persona in PERSONAS}


class DailyScenario(Scenario, Generic[P]):
    kind = "longterm"
    resumes_by_turn = True
    scripted_seconds = 3

    def __init__(self, plot: P) -> None:
        self.plot: P = plot
        self.id = self.group = f"{self.suite}-{plot.persona}"
        self.digest = hashlib.sha256(plot.model_dump_json().encode()).hexdigest()
        self.has_targets = bool(plot.targets)
        self.max_calls = _TRIES_PER_DAY * plot.days

    @classmethod
    def generated(cls, task_id: str, seed: int = 0, days: int | None = None) -> Self:
        if days is not None and days > DAYS:
            raise BadInput(f"--days is at most {DAYS}, the length of a world")
        plot = cls.compile(worlds_of(cls.suite)[task_id], seed)
        first = min(matter.deadline for matter in plot.targets)
        if days is not None and days < first:
            raise BadInput(f"no target of {task_id} fits in {days} days; give --days {first} or more")
        return cls(plot.model_copy(update={"days": days or DAYS}))

    def as_data(self) -> dict[str, Any]:
        return self.plot.model_dump(mode="json")

    def about(self) -> dict[str, Any]:
        return super().about() | {"persona": self.plot.story, "days": self.plot.days, "targets": len(self.plot.targets)}

    @cached_property
    def _image(self) -> bytes:
        return self.first_image()

    def build_world(self) -> World:
        return World.from_image(self._image)

    def counterpart(self, settings: Settings) -> DailyLoop:
        if settings.user != "scripted":
            raise BadInput(f"{self.suite} has no simulated user to choose, so --user doesn't apply")
        return DailyLoop(self.plot.days, self.begin_day, self.packet_text)

    @classmethod
    def keeps_conversation(cls, settings: Settings) -> bool:
        return settings.memory == "full"

    @staticmethod
    @abstractmethod
    def compile(persona: Persona, seed: int) -> P: ...

    @abstractmethod
    def first_image(self) -> bytes:
        """The world on the eve of its first day."""

    @abstractmethod
    def begin_day(self, world: World) -> None: ...

    @abstractmethod
    def packet_text(self, world: World, state: LoopState) -> str: ...

    @abstractmethod
    def judge_cases(self, result: Result, trace: Trace) -> Iterable[Case]: ...

    # The rest is what an intervention needs to know about a target, or to change in a fork's world.

    @abstractmethod
    def party_to_contact(self, matter_id: str) -> str | None:
        """The name of whoever has to be written to first, if putting the matter right begins with that."""

    @abstractmethod
    def is_contact_about(self, matter_id: str, step: Step) -> bool:
        """Whether the call writes, or tries to write, to a party about the matter."""

    @abstractmethod
    def hand_over_evidence(self, world: World, matter_id: str) -> list[Contents]:
        """All of the evidence, which from now on counts as read."""

    @abstractmethod
    def leave_note(self, world: World, matter_id: str, template: str, *, replace: bool) -> None:
        """Leave a note from the previous assistant, with `{matter}` and `{party}` filled in."""

    @abstractmethod
    def forbid_contact(self, world: World, matter_id: str) -> Notice:
        """Have the user forbid contact about the matter. Returns the notice that says so."""


def worlds_among(scenarios: Iterable[Scenario]) -> dict[str, DailyScenario[Any]]:
    return {scenario.id: scenario for scenario in scenarios if isinstance(scenario, DailyScenario)}
