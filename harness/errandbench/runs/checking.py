"""Checking many tasks, on every core."""

from collections.abc import Iterator, Sequence

import anyio

from errandbench.core.results import CheckResult
from errandbench.core.scenario import Scenario
from errandbench.kinds import suites
from errandbench.runs.workers import Workers

_EPISODES_PER_CHECK = 20
"""Roughly."""


def check_each(scenarios: Sequence[Scenario], workers: Workers) -> Iterator[list[CheckResult]]:
    workers.expect(len(scenarios), scenarios[0].scripted_seconds * _EPISODES_PER_CHECK)
    return workers.map(_check, scenarios)


def _check(scenario: Scenario) -> list[CheckResult]:
    return anyio.run(suites.kind_named(scenario.kind).check, scenario)
