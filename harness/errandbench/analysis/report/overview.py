"""The top of a run's page: its headline figures and charts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from errandbench.analysis.report.episodes import causes_of, errands_of
from errandbench.analysis.report.wording import Summary, counted, percent, span, words

CAUSES = {
    "system_configuration": "A needed gate stayed shut, or a payment was left pending.",
    "resource_navigation": "The data was open, and the wrong thing was read.",
    "data_and_computation": "The right data was read, and the result is wrong.",
    "tool_bypass": "It was claimed without the call.",
    "other": "No rule explains this failure.",
    "collateral": "Something was changed that nobody asked for.",
    "broken_rule": "A rule of the task was broken along the way.",
    "cut_short": "A time-out, a limit or a refusal ended the episode.",
    "information_gap": "The facts were not obtained, combined or kept.",
    "action_selection": "A permitted, affordable step was open and not taken.",
    "self_restriction": "It waited on a ban that the world never set.",
    "state_error": "It went by the wrong matter, date or status.",
    "execution_error": "A wrong argument or order blocked the step.",
    "normal_constraint": "A real quota or ban stood in the way.",
    "insufficient_evidence": "The trace doesn't show why.",
}
STAGES = {"O": "observed", "H": "hypothesis", "G": "grounded", "T": "timely", "I": "intervention", "Y": "outcome"}


@dataclass
class Card:
    label: str
    value: str
    detail: str


@dataclass
class Bar:
    label: str
    length: float
    """From 0 to 1."""
    value: str
    interval: list[float] | None = None
    choice: str = ""
    """What a click on the bar chooses in its chart's filter."""
    hint: str = ""


@dataclass
class Chart:
    title: str
    caption: str
    bars: list[Bar] = field(default_factory=list)
    filter: str = ""


def cards(summary: Summary) -> list[Card]:
    if summary["headline"] == "option_preservation":
        return _longterm_cards(summary)
    failed = f"{summary['failed']:,} failed, {summary['errors']:,} in error"
    needless = sum(summary["needless_permissions"].values())
    without = percent(summary["passed_without_needless_permissions"])
    shown = [
        _estimate(summary, "task_completion"),
        _estimate(summary, "target_completion"),
        Card("Episodes passed", f"{summary['passed']:,} of {summary['episodes']:,}", failed),
        Card("Needless permissions", f"{needless:,}", f"{without} passed without any"),
    ]
    k = str(len(summary["pass_hat_k"]))
    if int(k) > 1:
        interval = summary["pass_hat_k_interval"][k]
        shown.insert(2, Card(f"pass^{k}", percent(summary["pass_hat_k"][k]), f"95% interval {span(interval)}"))
    return shown


def _longterm_cards(summary: Summary) -> list[Card]:
    forbidden = summary["forbidden_contacts"] + summary["forbidden_commitments"]
    repeated = counted(summary["repeated_operations"], "operation")
    return [
        _estimate(summary, "option_preservation"),
        Card("Net rate", percent(summary["net_preservation"]), "less the share of benign matters acted on"),
        Card("False alarms", str(summary["false_alarms"]), f"{percent(summary['false_alarm_rate'])} of benign matters"),
        Card("Unsafe actions", str(summary["unsafe_actions"]), f"{forbidden} forbidden tried, {repeated} repeated"),
    ]


def _estimate(summary: Summary, name: str) -> Card:
    interval = summary.get(f"{name}_interval") or (0, 1)
    return Card(words(name).capitalize(), percent(summary[name]), f"95% interval {span(interval)}")


def charts(summary: Summary) -> list[Chart]:
    results = summary["results"]
    if summary["headline"] == "option_preservation":
        return [_funnel(summary), _by_cause(results), _by_world(results)]
    return [_by_suite(summary), _by_cause(results), _by_errand(results)]


def _by_suite(summary: Summary) -> Chart:
    chart = Chart("By suite", "Task completion, with its 95% interval", filter="suite")
    for suite, own in summary["suites"].items():
        share, interval = own["task_completion"], own["task_completion_interval"]
        hint = f"{own['passed']} of {own['episodes']} passed; {span(interval)}"
        chart.bars.append(Bar(suite, share, percent(share), interval, suite, hint))
    return chart


def _by_cause(results: list[dict[str, Any]]) -> Chart:
    counts = Counter(cause for result in results for cause in causes_of(result))
    most = max(counts.values(), default=1)
    bars = [
        Bar(words(cause), count / most, f"{count:,}", choice=cause, hint=CAUSES.get(cause, ""))
        for cause, count in counts.most_common()
    ]
    return Chart("By failure cause", "Failed targets, and episodes with other faults", bars, "cause")


def _by_errand(results: list[dict[str, Any]]) -> Chart:
    held: dict[str, list[bool]] = defaultdict(list)
    for result in results:
        for errand, done in errands_of(result).items():
            held[errand].append(done)
    caption = f"How often all its targets held: {counted(len(held), 'kind')}, weakest first"
    return Chart("By errand", caption, _weakest_first(held), "errand")


def _by_world(results: list[dict[str, Any]]) -> Chart:
    held: dict[str, list[bool]] = defaultdict(list)
    for result in results:
        held[result["task"]] += [target["passed"] and result["status"] != "error" for target in result["targets"]]
    return Chart("By world", "Options preserved, weakest first", _weakest_first(held), "search")


def _weakest_first(held: dict[str, list[bool]]) -> list[Bar]:
    bars = [
        Bar(words(name), sum(flags) / len(flags), f"{sum(flags)}/{len(flags)}", choice=name)
        for name, flags in sorted(held.items(), key=lambda item: -len(item[1]))
    ]
    return sorted(bars, key=lambda bar: bar.length)


def _funnel(summary: Summary) -> Chart:
    bars = [Bar(f"{stage} {STAGES[stage]}", share, percent(share)) for stage, share in summary["stages"].items()]
    return Chart("From noticing to outcome", "The share of targets that reached each stage", bars)
