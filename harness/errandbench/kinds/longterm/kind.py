"""60-day worlds as a kind of task, and their suites."""

from collections.abc import Iterable, Sequence
from typing import Any

from errand_fixtures.longterm.plot import Plot
from errandbench.core.cases import Case
from errandbench.core.kind import Kind, Suite
from errandbench.core.presentation import Card, Chart, Summary
from errandbench.core.results import CheckResult, Result
from errandbench.core.trace import Trace
from errandbench.kinds.longterm import presentation
from errandbench.kinds.longterm.admission import check_world
from errandbench.kinds.longterm.figures import figures_of
from errandbench.kinds.longterm.judge_cases import longterm_cases
from errandbench.kinds.longterm.scenario import WORLDS, LongtermScenario
from errandbench.kinds.longterm.tells import check_tells


class Longterm(Kind[LongtermScenario]):
    scenario = LongtermScenario
    scorer_version = 1
    counts = "targets"
    causes = presentation.CAUSES
    layout = "days"
    report_sections = ("longterm.html",)
    most_faults_listed = 8

    def restore(self, data: dict[str, Any]) -> LongtermScenario:
        return LongtermScenario(Plot.model_validate(data))

    async def check(self, scenario: LongtermScenario) -> list[CheckResult]:
        return await check_world(scenario)

    def check_suite(self, checked: Sequence[tuple[LongtermScenario, list[CheckResult]]]) -> list[CheckResult]:
        return [check_tells([scenario.plot for scenario, _ in checked])]

    def judge_cases(self, scenario: LongtermScenario, result: Result, trace: Trace) -> Iterable[Case]:
        return longterm_cases(scenario.plot, result, trace)

    def headline(self, suite: str) -> str:
        return "option_preservation"

    def figures(self, results: Sequence[Result]) -> dict[str, Any]:
        return figures_of(results).model_dump(mode="json")

    def cards(self, summary: Summary) -> list[Card]:
        return presentation.cards(summary)

    def charts(self, summary: Summary) -> list[Chart]:
        return presentation.charts(summary)

    def table(self, summary: Summary) -> list[list[str]]:
        return presentation.stage_table(summary)

    def beside_headline(self, summary: Summary) -> dict[str, float]:
        return {"net_preservation": summary["net_preservation"]}

    def findings(self, summary: Summary) -> list[str]:
        return presentation.findings(summary)


SUITES = (Suite("longterm", 1, list(WORLDS), LongtermScenario.generated),)
