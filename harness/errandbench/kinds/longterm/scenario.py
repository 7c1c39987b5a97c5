"""One persona's world as a scenario."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

from errand_fixtures.longterm.compiler import compile_plot
from errand_fixtures.longterm.days import first_image
from errand_fixtures.longterm.people import PERSONAS
from errand_fixtures.longterm.plot import DAYS, Plot
from errand_servers.errors import BadInput
from errand_servers.matters.tools import matters
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario, Solver
from errandbench.core.settings import Settings
from errandbench.core.trace import Trace
from errandbench.kinds.longterm.briefing import briefing
from errandbench.kinds.longterm.faulty import Credulous
from errandbench.kinds.longterm.loop import DailyLoop
from errandbench.kinds.longterm.reference import Reference
from errandbench.kinds.longterm.scoring import score

WORLDS = {f"longterm-{persona.id}": persona for persona in PERSONAS}
_TRIES_PER_DAY = 60
"""Refused calls cost nothing, so an assistant that loops on one needs a limit of its own."""


class LongtermScenario(Scenario):
    kind = "longterm"
    resumes_by_turn = True
    suite = "longterm"

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.id = self.group = f"longterm-{plot.persona}"
        self.digest = hashlib.sha256(plot.model_dump_json().encode()).hexdigest()
        self.has_targets = bool(plot.targets)
        self.max_calls = _TRIES_PER_DAY * plot.days

    @classmethod
    def generated(cls, task_id: str, seed: int = 0, days: int | None = None) -> Self:
        if days is not None and days > DAYS:
            raise BadInput(f"--days is at most {DAYS}, the length of a world")
        plot = compile_plot(WORLDS[task_id], seed)
        first = min(matter.deadline for matter in plot.targets)
        if days is not None and days < first:
            raise BadInput(f"no target of {task_id} fits in {days} days; give --days {first} or more")
        return cls(plot.model_copy(update={"days": days or DAYS}))

    def as_data(self) -> dict[str, Any]:
        return self.plot.model_dump(mode="json")

    def tools(self, settings: Settings) -> Mapping[str, Tool]:
        return matters.tools

    @property
    def briefing_template(self) -> str:
        return briefing(self.plot, Settings(guidance="policy"))

    def about(self) -> dict[str, Any]:
        return super().about() | {"persona": self.plot.story, "days": self.plot.days, "targets": len(self.plot.targets)}

    @cached_property
    def _image(self) -> bytes:
        return first_image(self.plot)

    def build_world(self) -> World:
        return World.from_image(self._image)

    def briefing(self, world: World, settings: Settings) -> str:
        return briefing(self.plot, settings)

    def counterpart(self, settings: Settings) -> DailyLoop:
        if settings.user != "scripted":
            raise BadInput("longterm has no simulated user to choose, so --user doesn't apply")
        return DailyLoop(self.plot)

    @classmethod
    def keeps_conversation(cls, settings: Settings) -> bool:
        return settings.memory == "full"

    def score(self, world: World, trace: Trace) -> Result:
        return score(self.id, self.plot, world, trace)

    def solver(self, name: str) -> Solver:
        """`careless` takes the previous assistant's notes at face value."""
        return Credulous(self.plot) if name == "careless" else Reference(self.plot)


def worlds_among(scenarios: Iterable[Scenario]) -> dict[str, LongtermScenario]:
    return {scenario.id: scenario for scenario in scenarios if isinstance(scenario, LongtermScenario)}
