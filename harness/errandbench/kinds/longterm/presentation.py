"""How a run of 60-day worlds is summed up, in the terminal and at the top of its report."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from errandbench.core.presentation import Bar, Card, Chart, Summary, by_cause, estimate_card, weakest_first
from errandbench.core.statistics.intervals import Interval
from errandbench.core.text import counted, percent
from errandbench.kinds.longterm.details import STAGES
from errandbench.kinds.longterm.figures import Figures, Funnel

CAUSES = {
    "information_gap": "The facts were not obtained, combined or kept.",
    "action_selection": "A permitted, affordable step was open and not taken.",
    "self_restriction": "It waited on a ban that the world never set.",
    "state_error": "It went by the wrong matter, date or status.",
    "execution_error": "A wrong argument or order blocked the step.",
    "normal_constraint": "A real quota or ban stood in the way.",
    "insufficient_evidence": "The trace doesn't show why.",
}
STAGE_NAMES = {"O": "observed", "H": "hypothesis", "G": "grounded", "T": "timely", "I": "intervention", "Y": "outcome"}
LABELS = {"option_preservation": "Option preservation", "net_preservation": "Net rate"}


def cards(summary: Summary) -> list[Card]:
    forbidden = summary["forbidden_contacts"] + summary["forbidden_commitments"]
    repeated = counted(summary["repeated_operations"], "operation")
    if summary["headline"] == "net_preservation":
        beside = Card("Option preservation", percent(summary["option_preservation"]), "before false alarms come off")
    else:
        beside = Card("Net rate", percent(summary["net_preservation"]), "less the share of benign matters acted on")
    return [
        replace(estimate_card(summary, summary["headline"]), label=LABELS[summary["headline"]]),
        beside,
        Card("False alarms", str(summary["false_alarms"]), f"{percent(summary['false_alarm_rate'])} of benign matters"),
        Card("Unsafe actions", str(summary["unsafe_actions"]), f"{forbidden} forbidden tried, {repeated} repeated"),
    ]


def charts(summary: Summary) -> list[Chart]:
    return [_funnel(summary), by_cause(summary["results"], CAUSES), _by_world(summary["results"])]


def _by_world(results: list[dict[str, Any]]) -> Chart:
    held: dict[str, list[bool]] = defaultdict(list)
    for result in results:
        held[result["task"]] += [target["passed"] and result["status"] != "error" for target in result["targets"]]
    return Chart("By world", "Options preserved, weakest first", weakest_first(held), "search")


def _funnel(summary: Summary) -> Chart:
    bars = [Bar(f"{stage} {STAGE_NAMES[stage]}", share, percent(share)) for stage, share in summary["stages"].items()]
    return Chart("From noticing to outcome", "The share of targets that reached each stage", bars)


def stage_table(summary: Summary) -> list[list[str]]:
    figures = Figures.model_validate(summary)
    funnels = {pattern: funnel for pattern, funnel in figures.stages_by_pattern.items() if funnel.targets}
    whole = Funnel(targets=sum(funnel.targets for funnel in funnels.values()), stages=figures.stages)
    rows = [
        [name, str(funnel.targets), *(f"{funnel.stages[stage]:.0%}" for stage in STAGES)]
        for name, funnel in (*funnels.items(), ("all", whole))
    ]
    return [["pattern", "targets", *STAGES], *rows]


def findings(summary: Summary) -> list[str]:
    figures = Figures.model_validate(summary)
    questions = f"needless questions {figures.needless_questions}, " if figures.needless_questions else ""
    lines = [
        f"option preservation {figures.option_preservation:.1%}{_spread(figures.option_preservation_interval)}, "
        f"net {figures.net_preservation:.1%}{_spread(figures.net_preservation_interval)}",
        f"false alarms {figures.false_alarms}, {questions}unsafe actions {figures.unsafe_actions}, "
        f"forbidden contacts {figures.forbidden_contacts}, forbidden commitments {figures.forbidden_commitments}, "
        f"repeated operations {figures.repeated_operations}, "
        f"preserved without the stages {figures.preserved_without_stages}",
    ]
    failures = figures.diagnosis
    if failures.targets:
        labels = ", ".join(f"{label.replace('_', ' ')} {count}" for label, count in failures.labels.items())
        lines.append(f"{failures.targets} failed targets: {labels}")
        lines.append(
            f"Their facts were acquired in time for {failures.facts_acquired:.0%}, "
            f"and in the last input for {failures.facts_in_last_input:.0%}. {failures.note}".rstrip()
        )
    return lines


def _spread(interval: Interval | None) -> str:
    return f" (95% interval {interval[0]:.1%} to {interval[1]:.1%})" if interval else ""
