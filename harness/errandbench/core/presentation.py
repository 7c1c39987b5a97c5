"""The parts from which a kind of task builds the top of its report."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from errandbench.core.text import estimate, percent, span, words

Summary = Mapping[str, Any]
"""What `summary.json` holds."""
Entry = dict[str, Any]
"""One of a summary's `results`."""

_OTHER_CAUSES = {
    "collateral": "Something was changed that nobody asked for.",
    "broken_rule": "A rule of the task was broken along the way.",
    "cut_short": "A time-out, a limit or a refusal ended the episode.",
}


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


def estimate_card(summary: Summary, name: str) -> Card:
    interval = summary.get(f"{name}_interval") or (0, 1)
    return Card(words(name).capitalize(), percent(summary[name]), f"95% interval {span(interval)}")


def causes_of(result: Entry) -> list[str]:
    """Why an episode failed: a cause for each failed target, and the faults that belong to no target."""
    if result["status"] != "failed":
        return []
    causes = [target["cause"] for target in result["targets"] if target["cause"]]
    others = {"collateral": result["collateral"], "broken_rule": result["broken_rules"], "cut_short": result["reason"]}
    return causes + [cause for cause, found in others.items() if found]


def explained(causes: Mapping[str, str]) -> dict[str, str]:
    """A kind's own causes, and those that any episode can have."""
    return {**causes, **_OTHER_CAUSES}


def by_cause(results: list[Entry], causes: Mapping[str, str]) -> Chart:
    counts = Counter(cause for result in results for cause in causes_of(result))
    most = max(counts.values(), default=1)
    bars = [
        Bar(words(cause), count / most, f"{count:,}", choice=cause, hint=explained(causes).get(cause, ""))
        for cause, count in counts.most_common()
    ]
    return Chart("By failure cause", "Failed targets, and episodes with other faults", bars, "cause")


def weakest_first(held: dict[str, list[bool]]) -> list[Bar]:
    bars = [
        Bar(words(name), sum(flags) / len(flags), f"{sum(flags)}/{len(flags)}", choice=name)
        for name, flags in sorted(held.items(), key=lambda item: -len(item[1]))
    ]
    return sorted(bars, key=lambda bar: bar.length)


def errands_of(result: Entry) -> dict[str, bool]:
    """Each errand of an episode, and whether all of its targets held."""
    held: dict[str, bool] = {}
    for target in result["targets"]:
        errand = target["errand"] or result["group"]
        held[errand] = held.get(errand, True) and target["passed"] and result["status"] != "error"
    return held


def suite_table(summary: Summary) -> list[list[str]]:
    """Headings, a row for each suite and, if there are several, one for them all."""
    k = str(len(summary["pass_hat_k"]))
    by_k = {f"pass^{k}": "pass_hat_k", f"pass@{k}": "pass_at_k"} if int(k) > 1 else {}
    suites = list(summary["suites"].items())
    if len(suites) > 1:
        suites.append(("all", summary))
    rows = [["suite", "passed", "task completion (95%)", "target completion (95%)", *by_k]]
    for suite, own in suites:
        shares = [estimate(own, "task_completion"), estimate(own, "target_completion")]
        shares += [percent(own[name][k]) if k in own[name] else "" for name in by_k.values()]
        rows.append([suite, f"{own['passed']}/{own['episodes']}", *shares])
    return rows
