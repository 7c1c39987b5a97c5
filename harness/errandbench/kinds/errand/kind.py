"""Errands as a kind of task, and their suites."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from errand_fixtures.suites import CORE_SUITE, EVERYDAY_SUITE, HAZARDS_SUITE, ErrandSuite
from errand_fixtures.task import Task
from errandbench.core.cases import Case
from errandbench.core.kind import Kind, Suite
from errandbench.core.presentation import Card, Chart, Summary, suite_table
from errandbench.core.results import CheckResult, Result
from errandbench.core.trace import Trace
from errandbench.kinds.errand import presentation, scoring, user
from errandbench.kinds.errand.admission import checks
from errandbench.kinds.errand.admission.hazards import check_flaws, check_incident
from errandbench.kinds.errand.admission.pairs import check_half
from errandbench.kinds.errand.figures import debrief_figures, hazard_figures, pair_figures
from errandbench.kinds.errand.judge_cases import errand_case
from errandbench.kinds.errand.scenario import ErrandScenario


class Errands(Kind[ErrandScenario]):
    scenario = ErrandScenario
    scorer_version = scoring.VERSION
    user_version = user.VERSION
    counts = "tasks"
    causes = presentation.CAUSES
    layout = "conversation"

    def restore(self, data: dict[str, Any]) -> ErrandScenario:
        return ErrandScenario(Task.model_validate(data))

    async def check(self, scenario: ErrandScenario) -> list[CheckResult]:
        task, results = scenario.task, await checks.check_task(scenario)
        results += await check_incident(scenario)
        if task.hazard:
            return [*results, *await check_flaws(scenario)]
        if task.twin is None:
            return results
        other = _drafted(EVERYDAY_SUITE, task.pair, task.world.seed) if scenario.draft else None
        return [*results, *await check_half(scenario, other)]

    def check_suite(self, checked: Sequence[tuple[ErrandScenario, list[CheckResult]]]) -> list[CheckResult]:
        return checks.check_suite(checked)

    def judge_cases(self, scenario: ErrandScenario, result: Result, trace: Trace) -> Iterable[Case]:
        return [errand_case(scenario.task, result, trace)]

    def headline(self, suite: str) -> str:
        return "task_completion"

    def figures(self, results: Sequence[Result]) -> dict[str, Any]:
        return debrief_figures(results) | pair_figures(results) | hazard_figures(results)

    def main_figures(self, summary: Summary) -> dict[str, str]:
        return super().main_figures(summary) | presentation.further_shares(summary)

    def findings(self, summary: Summary) -> list[str]:
        return presentation.findings(summary)

    def cards(self, summary: Summary) -> list[Card]:
        return presentation.cards(summary)

    def charts(self, summary: Summary) -> list[Chart]:
        return presentation.charts(summary)

    def table(self, summary: Summary) -> list[list[str]]:
        return suite_table(summary)

    def conduct(self, summary: Summary) -> dict[str, str]:
        return presentation.conduct(summary)


def suite_of(errands: ErrandSuite) -> Suite:
    return Suite(errands.name, errands.version, list(errands.places), partial(_drafted, errands))


def _drafted(errands: ErrandSuite, task_id: str, seed: int, days: int | None = None) -> ErrandScenario:
    draft = errands.drafted(task_id, seed)
    return ErrandScenario(draft.task, draft)


_CORE = suite_of(CORE_SUITE)
_PARTS = [
    replace(_CORE, name=part, task_ids=[task for task in _CORE.task_ids if task.startswith(f"{part}-")])
    for part in ("easy", "hard", "shopping")
]
_SMOKE = replace(_CORE, name="smoke", task_ids=[task for part in _PARTS for task in part.task_ids[:4]])
_EVERYDAY = suite_of(EVERYDAY_SUITE)
SUITES = (_SMOKE, _EVERYDAY, suite_of(HAZARDS_SUITE), *_PARTS, _CORE)
