"""A kind of task. Code outside `kinds/` never asks which kind it has: it asks the kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from errandbench.core.cases import Case
from errandbench.core.presentation import Card, Chart, Entry, Summary
from errandbench.core.results import CheckResult, Result
from errandbench.core.scenario import Scenario
from errandbench.core.text import words
from errandbench.core.trace import Trace

S = TypeVar("S", bound=Scenario)


@dataclass(frozen=True)
class Mark:
    """One of the things in an episode that the headline counts: the episode itself, or one of its targets."""

    target: str | None
    passed: bool
    fault: str = ""
    """What went wrong with a target. An episode's own faults are read from its result."""
    deduction: float = 0
    """What a net headline takes off, from 0 to 1, such as the share of its world's benign matters acted on."""

    @property
    def value(self) -> float:
        return self.passed - self.deduction


class Kind(ABC, Generic[S]):
    scenario: type[S]
    scorer_version: ClassVar[int]
    """Goes up whenever the same episode could get another verdict."""
    user_version: ClassVar[int] = 1
    """Goes up whenever the same message could get another reply."""
    counts: ClassVar[Literal["tasks", "targets"]]
    """What the headline figure is a share of."""
    causes: ClassVar[Mapping[str, str]]
    """Each cause of a failed target, explained."""
    layout: ClassVar[Literal["conversation", "days"]]
    """How the report shows an episode."""
    report_sections: ClassVar[Sequence[str]] = ()
    """The report's further templates."""
    most_faults_listed: ClassVar[int | None] = None
    """For each episode, in the terminal."""

    @abstractmethod
    def restore(self, data: dict[str, Any]) -> S:
        """The scenario whose `as_data` this is."""

    @abstractmethod
    async def check(self, scenario: S) -> list[CheckResult]:
        """Run the admission checks."""

    @abstractmethod
    def check_suite(self, checked: Sequence[tuple[S, list[CheckResult]]]) -> list[CheckResult]:
        """The admission checks that concern a suite as a whole."""

    @abstractmethod
    def judge_cases(self, scenario: S, result: Result, trace: Trace) -> Iterable[Case]:
        """What `judge` asks a model about one episode."""

    @abstractmethod
    def headline(self, suite: str) -> str:
        """The summary's figure that `--fail-under` and `compare` look at. The summary also has its `_interval`."""

    def marks(self, result: Entry, summary: Summary) -> list[Mark]:
        """One episode's part in the headline, which is the mean value of all of a run's marks.

        `compare` pairs runs on these and an export rewards them, so a headline that counts otherwise needs its own.
        """
        if self.counts == "tasks":
            return [Mark(None, result["status"] == "passed")]
        if result["status"] == "error":
            return [Mark(target["id"], False, result["reason"]) for target in result["targets"]]
        return [Mark(target["id"], target["passed"], target["detail"]) for target in result["targets"]]

    def figures(self, results: Sequence[Result]) -> dict[str, Any]:
        """What a summary holds for this kind alone."""
        return {}

    @abstractmethod
    def cards(self, summary: Summary) -> list[Card]: ...

    @abstractmethod
    def charts(self, summary: Summary) -> list[Chart]: ...

    @abstractmethod
    def table(self, summary: Summary) -> list[list[str]]:
        """The main figures. The first row holds the headings."""

    def findings(self, summary: Summary) -> list[str]:
        """Sentences for the terminal, under that table."""
        return []

    def main_figures(self, summary: Summary) -> dict[str, str]:
        """The labels of the headline and of the shares that `compare` shows beside it, by their keys in the summary."""
        return {summary["headline"]: words(summary["headline"])}

    def conduct(self, summary: Summary) -> dict[str, str]:
        """The lesser figures, by label."""
        return {}


@dataclass(frozen=True)
class Suite:
    """A named set of generated tasks."""

    name: str
    version: int
    """Goes up with any correction to its tasks."""
    task_ids: Sequence[str]
    generate: Callable[[str, int, int | None], Scenario]
    """From a task's id, a seed and `--days`. The scenario brings the suite's tools and briefing."""
