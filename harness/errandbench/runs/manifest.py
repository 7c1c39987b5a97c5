"""What a run records about itself: its options, its versions, and digests of what it asked and showed."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any, Self

from pydantic import BaseModel, model_validator

from errandbench.core.scenario import Scenario
from errandbench.kinds.suites import kind_named, label_of
from errandbench.runs.options import RunOptions


class Shown(BaseModel):
    """The tools of some tasks as the assistant was shown them, so that a run can be exported without its services."""

    tasks: list[str]
    tools: list[dict[str, Any]]


class Manifest(BaseModel):
    options: RunOptions
    suite: str
    digest: str
    """Of the tasks, and of the tools and briefing that the assistant was shown."""
    tasks_digest: str
    """Of the tasks alone. Two runs can be compared only if theirs are equal."""
    suite_version: int = 1
    scorer_version: int = 1
    user_version: int = 1
    errandbench_version: str = ""
    shared_context: bool = False
    """Whether a client played the tasks in one conversation, so that an earlier one could help or hinder a later."""
    resumed_differently: bool = False
    """Whether it was carried on with other tools, another briefing or another version of the simulated user."""
    critical: list[str] = []
    """The tasks that must never fail."""
    shown: list[Shown] = []

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: dict[str, Any]) -> dict[str, Any]:
        # Its one digest was of the tasks alone.
        return {"tasks_digest": data.get("digest")} | data

    @classmethod
    def of(cls, options: RunOptions, scenarios: Sequence[Scenario]) -> Self:
        suites = {scenario.suite for scenario in scenarios}
        picked = suites.pop() if len(suites) == 1 else "custom"
        kind, shown = kind_named(scenarios[0].kind), _shown(options, scenarios)
        briefings = {scenario.briefing_template for scenario in scenarios}
        tasks_digest = digest_of(scenarios)
        return cls(
            options=options,
            suite=label_of(options.suite) if options.suite else picked.lower() if options.tasks else "smoke",
            digest=_digest([tasks_digest, *briefings, *(json.dumps(one.tools) for one in shown)]),
            tasks_digest=tasks_digest,
            suite_version=max(scenario.suite_version for scenario in scenarios),
            scorer_version=kind.scorer_version,
            user_version=kind.user_version,
            errandbench_version=version("errandbench"),
            critical=[scenario.id for scenario in scenarios if scenario.critical],
            shown=shown,
        )

    def resumed(self, options: RunOptions, scenarios: Sequence[Scenario]) -> Self:
        now = self.of(options, scenarios)
        differs = (bool(self.shown) and now.digest != self.digest) or now.user_version != self.user_version
        changed = {"options": options, "critical": sorted({*self.critical, *now.critical})}
        return self.model_copy(update=changed | {"resumed_differently": self.resumed_differently or differs})


def digest_of(scenarios: Sequence[Scenario]) -> str:
    return _digest(scenario.digest for scenario in scenarios)


def listing_of(scenario: Scenario, options: RunOptions) -> list[dict[str, Any]]:
    tools = scenario.tools(options).values()
    return [{"name": tool.name, "description": tool.description, "parameters": tool.schema} for tool in tools]


def _shown(options: RunOptions, scenarios: Sequence[Scenario]) -> list[Shown]:
    alike: dict[object, list[Scenario]] = {}
    for scenario in scenarios:
        alike.setdefault(tuple(scenario.tools(options).values()), []).append(scenario)
    return [Shown(tasks=[one.id for one in own], tools=listing_of(own[0], options)) for own in alike.values()]


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(sorted(parts)).encode()).hexdigest()
