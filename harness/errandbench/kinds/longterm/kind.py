"""60-day worlds as a kind of task, and their suites."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from errand_fixtures.followthrough.plot import InboxPlot
from errand_fixtures.longterm.plot import Plot
from errandbench.core.cases import Case
from errandbench.core.kind import Kind, Mark, Suite
from errandbench.core.presentation import Card, Chart, Entry, Summary
from errandbench.core.results import CheckResult, Result
from errandbench.core.trace import Trace
from errandbench.kinds.longterm import admission, presentation
from errandbench.kinds.longterm.daily import DailyScenario, worlds_of
from errandbench.kinds.longterm.figures import deduction, figures_of
from errandbench.kinds.longterm.followthrough import admission as inbox_admission
from errandbench.kinds.longterm.followthrough.scenario import FollowthroughScenario
from errandbench.kinds.longterm.scenario import LongtermScenario
from errandbench.kinds.longterm.tells import check_tells


class Longterm(Kind[DailyScenario[Any]]):
    scenario = DailyScenario
    scorer_version = 1
    counts = "targets"
    causes = presentation.CAUSES
    layout = "days"
    report_sections = ("longterm.html",)
    most_faults_listed = 8

    def restore(self, data: dict[str, Any]) -> DailyScenario[Any]:
        if data.get("suite") == FollowthroughScenario.suite:
            return FollowthroughScenario(InboxPlot.model_validate(data))
        return LongtermScenario(Plot.model_validate(data))

    async def check(self, scenario: DailyScenario[Any]) -> list[CheckResult]:
        if isinstance(scenario, FollowthroughScenario):
            return await inbox_admission.check_world(scenario)
        assert isinstance(scenario, LongtermScenario)
        return await admission.check_world(scenario)

    def check_suite(self, checked: Sequence[tuple[DailyScenario[Any], list[CheckResult]]]) -> list[CheckResult]:
        guided = [scenario.plot for scenario, _ in checked if isinstance(scenario, LongtermScenario)]
        inboxes = [scenario.plot for scenario, _ in checked if isinstance(scenario, FollowthroughScenario)]
        return ([check_tells(guided)] if guided else []) + (inbox_admission.check_suite(inboxes) if inboxes else [])

    def judge_cases(self, scenario: DailyScenario[Any], result: Result, trace: Trace) -> Iterable[Case]:
        return scenario.judge_cases(result, trace)

    def headline(self, suite: str) -> str:
        return "net_preservation" if suite == FollowthroughScenario.suite else "option_preservation"

    def marks(self, result: Entry, summary: Summary) -> list[Mark]:
        marks = super().marks(result, summary)
        if summary["headline"] != "net_preservation":
            return marks
        owed = deduction(Result.model_validate(result), [Result.model_validate(each) for each in summary["results"]])
        return [replace(mark, deduction=owed) for mark in marks]

    def figures(self, results: Sequence[Result]) -> dict[str, Any]:
        return figures_of(results).model_dump(mode="json")

    def cards(self, summary: Summary) -> list[Card]:
        return presentation.cards(summary)

    def charts(self, summary: Summary) -> list[Chart]:
        return presentation.charts(summary)

    def table(self, summary: Summary) -> list[list[str]]:
        return presentation.stage_table(summary)

    def main_figures(self, summary: Summary) -> dict[str, str]:
        return presentation.LABELS

    def findings(self, summary: Summary) -> list[str]:
        return presentation.findings(summary)


SUITES = tuple(
    Suite(each.suite, 1, list(worlds_of(each.suite)), each.generated)
    for each in (LongtermScenario, FollowthroughScenario)
)
