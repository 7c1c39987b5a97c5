"""Pairing two runs on what their headline counts: tasks or targets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from errand_servers.errors import BadInput
from errandbench.analysis.report import wording
from errandbench.core.kind import Kind
from errandbench.core.statistics.intervals import Difference, grouped, paired_difference
from errandbench.core.text import counted, words
from errandbench.kinds.suites import kind_named
from errandbench.runs.store import RunStore
from errandbench.runs.summary import summarize

Subject = tuple[str, str | None]
"""A task and, where the headline counts targets, one of them."""


@dataclass
class Tally:
    """One subject's marks, over its trials."""

    suite: str
    group: str
    passed: int = 0
    trials: int = 0
    deductions: float = 0
    fault: str = ""
    """What went wrong in the first trial that didn't pass."""

    @property
    def rate(self) -> float:
        return self.passed / self.trials

    @property
    def value(self) -> float:
        return (self.passed - self.deductions) / self.trials


@dataclass
class Contender:
    folder: Path
    summary: dict[str, Any]
    digests: dict[str, str] = field(default_factory=dict)
    """Each task's."""
    tools: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """What the assistant was shown in each task."""

    @classmethod
    def load(cls, folder: Path, tasks: Collection[str] | None = None) -> Self:
        """The whole run, or some of its tasks."""
        with RunStore(folder) as store:
            digests = {task: digest for task, digest in store.task_digests().items() if tasks is None or task in tasks}
            tools = {task: shown.tools for shown in store.manifest.shown for task in shown.tasks if task in digests}
            return cls(folder, summarize(store, digests), digests, tools)

    @property
    def kind(self) -> Kind[Any]:
        return kind_named(self.summary["kind"])

    @property
    def score(self) -> float:
        return float(self.summary[self.summary["headline"]])

    @property
    def has_verdict(self) -> bool:
        return not self.summary["errors"] and not self.summary["unplayed"]

    @cached_property
    def tallies(self) -> dict[Subject, Tally]:
        tallies: dict[Subject, Tally] = {}
        for result in self.summary["results"]:
            for mark in self.kind.marks(result, self.summary):
                tally = tallies.setdefault((result["task"], mark.target), Tally(result["suite"], result["group"]))
                tally.trials += 1
                tally.passed += mark.passed
                tally.deductions += mark.deduction
                if not mark.passed and not tally.fault:
                    tally.fault = mark.fault or "; ".join(wording.faults(result))
        return tallies

    def about(self) -> dict[str, Any]:
        summary = self.summary
        labels = {name: label.lower() for name, label in self.kind.main_figures(summary).items()}
        return {
            "folder": str(self.folder),
            **{name: summary[name] for name in ("agent", "note", "trials", "episodes", "errors", "unplayed")},
            "score": self.score,
            "score_interval": summary[f"{summary['headline']}_interval"],
            "net": summary.get("net_preservation"),
            "cost_usd": summary["cost_usd"],
            "beside": {name: summary[name] for name in labels if name != summary["headline"]},
            "labels": labels,
        }


def common_part(a: Contender, b: Contender) -> tuple[Contender, Contender]:
    """Both runs, cut down to the tasks that have the same id and content in each."""
    same = {task for task, _ in a.digests.items() & b.digests.items()}
    if not same:
        raise BadInput(f"these runs have no task in common: {_tasks_of(a)}, and {_tasks_of(b)}")
    return Contender.load(a.folder, same), Contender.load(b.folder, same)


def check_comparable(runs: Sequence[Contender]) -> None:
    first = runs[0]
    for other in runs[1:]:
        if other.digests != first.digests:
            raise BadInput(
                f"these are runs of different tasks: {_tasks_of(first)}, and {_tasks_of(other)}. "
                f"`run --tasks-from {first.folder}` plays the first one's again, and `compare --common` compares "
                "the tasks that both have"
            )
        if other.summary["scorer_version"] != first.summary["scorer_version"]:
            raise BadInput(
                f"{first.folder} was scored by scorer version {first.summary['scorer_version']} and {other.folder} by "
                f"{other.summary['scorer_version']}; run `errandbench rescore` on both"
            )


def _tasks_of(run: Contender) -> str:
    summary = run.summary
    tasks = f"{counted(summary['tasks'], 'task')} of {summary['suite']}"
    return f"{run.folder} has {tasks} (seed {summary['seed']}, digest {summary['tasks_digest'][:12]})"


def pairs(a: Contender, b: Contender) -> dict[Subject, tuple[Tally, Tally]]:
    return {subject: (tally, b.tallies[subject]) for subject, tally in a.tallies.items() if subject in b.tallies}


def difference(a: Contender, b: Contender, suite: str | None = None) -> Difference:
    """B less A. The trials of a task are averaged first, so the runs need not have equally many."""
    both = [(old, new) for old, new in pairs(a, b).values() if suite in (None, old.suite)]
    # A net rate runs from -1 to 1, so two of them can be 2 apart.
    widest = 2 if any(tally.deductions for pair in both for tally in pair) else 1
    return paired_difference(grouped((old.group, new.value - old.value) for old, new in both), widest)


def cautions(runs: Sequence[Contender]) -> list[str]:
    """Each run's own, and whatever besides the agent differs between them."""
    folders: dict[str, list[str]] = {}
    for run in runs:
        for line in wording.cautions(run.summary):
            folders.setdefault(line, []).append(str(run.folder))
    lines = [f"{', '.join(names)}: {line}" for line, names in folders.items()]
    if not all(_shown_alike(runs[0], run) for run in runs):
        lines.append("The runs have the same tasks, but the assistant may have been shown other tools or briefings.")
    if len(set(versions := [str(run.summary["user_version"]) for run in runs])) > 1:
        lines.append(f"The runs had different versions of the simulated user: {', '.join(versions)}.")
    for name in runs[0].summary["settings"]:
        values = [str(run.summary["settings"][name]) for run in runs]
        if len(set(values)) > 1:
            each = (f"{value} in {run.folder}" for value, run in zip(values, runs, strict=True))
            lines.append(f"The runs differ in {words(name)}: {', '.join(each)}.")
    return lines


def _shown_alike(a: Contender, b: Contender) -> bool:
    if a.summary["tasks_digest"] == b.summary["tasks_digest"]:
        return bool(a.summary["digest"] == b.summary["digest"])
    # A digest covers all of a run's tasks, so it says nothing about a part of them.
    return a.tools == b.tools and a.summary["suite_version"] == b.summary["suite_version"]
