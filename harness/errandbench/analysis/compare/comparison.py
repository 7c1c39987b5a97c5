"""Whether run B is worse than run A."""

from typing import Any, Literal

from errandbench.analysis.compare.pairing import Contender, cautions, check_comparable, common_part, difference, pairs
from errandbench.analysis.report import wording
from errandbench.core.statistics.intervals import Difference
from errandbench.core.text import points

FORMAT = 1
Verdict = Literal["pass", "regression", "inconclusive"]
COLLAPSE = 0.2
"""Without a margin, the drop that must be ruled out before a run passes in which any task got worse."""


def compare(a: Contender, b: Contender, margin: float | None = None, common: bool = False) -> dict[str, Any]:
    """What `compare --json` prints."""
    # These go by the whole of B: a task that was just added must be able to stop a release too.
    critical, finished = _critical_failures(a, b), b.has_verdict
    left_out = {
        "only_in_a": [task for task in a.digests if task not in b.digests],
        "only_in_b": [task for task in b.digests if task not in a.digests],
        "changed": [task for task, digest in b.digests.items() if a.digests.get(task, digest) != digest],
    }
    unchecked = _unchecked(a, b, left_out, critical)
    if common:
        a, b = common_part(a, b)
    check_comparable([a, b])
    change = difference(a, b)
    verdict: Verdict = "inconclusive"
    reason = "Some episodes ended in error or were never played; finish them with `run --resume`."
    if critical:
        verdict, reason = "regression", wording.critical_failures([failure["task"] for failure in critical])
    elif a.has_verdict and finished:
        verdict, reason = decide(change, margin)
    return {
        "format": FORMAT,
        "verdict": verdict,
        "reason": reason,
        "suite": a.summary["suite"],
        "figure": a.summary["headline"],
        "a": a.about(),
        "b": b.about(),
        "difference": change.mean,
        "difference_interval": list(change.interval),
        "p_value": change.p_value,
        "detectable_difference": change.detectable,
        "margin": margin,
        "cautions": [*cautions([a, b]), *_masked_drops(a, b, verdict), *unchecked],
        "flipped": _flipped(a, b),
        "critical_failures": critical,
        "compared": len(a.digests),
        "left_out": left_out,
    }


def _critical_failures(a: Contender, b: Contender) -> list[dict[str, str]]:
    """B's failures on the tasks that either run calls critical, so that a candidate can't take the label off."""
    critical = {*a.summary["critical"], *b.summary["critical"]}
    faults: dict[str, str] = {}
    for result in b.summary["results"]:
        if result["task"] in critical and result["status"] == "failed":
            faults.setdefault(result["task"], "; ".join(wording.faults(result)))
    return [{"task": task, "fault": fault} for task, fault in faults.items()]


def _unchecked(a: Contender, b: Contender, left_out: dict[str, list[str]], critical: list[dict[str, str]]) -> list[str]:
    """What the verdict doesn't cover, and a reader would want to know."""
    lines = []
    if missing := [task for task in left_out["only_in_a"] if task in a.summary["critical"]]:
        lines.append(f"Critical in A, and not played in B: {wording.some_of(missing)}.")
    failed = {result["task"] for result in b.summary["results"] if result["status"] == "failed"}
    failed -= {failure["task"] for failure in critical}
    if new := [task for task in (*left_out["only_in_b"], *left_out["changed"]) if task in failed]:
        lines.append(f"Failed in B, with no baseline to compare with: {wording.some_of(new)}.")
    return lines


def decide(change: Difference, margin: float | None) -> tuple[Verdict, str]:
    low, high = change.interval
    if margin is None:
        if high < 0:
            return "regression", "B is worse than A, beyond noise."
        if low > 0:
            return "pass", "B is better than A, beyond noise."
        if change.some_worse and low <= -COLLAPSE:
            doubt = f"these runs can't rule out a drop of {COLLAPSE * 100:g} points"
            return "inconclusive", f"Some tasks got worse, and {doubt}; run more tasks or trials."
        return "pass", "No difference beyond noise."
    allowed = f"{margin * 100:g} points"
    if low > -margin:
        return "pass", f"A drop of {allowed} or more is ruled out."
    if high < 0 and change.mean <= -margin:
        return "regression", f"B is worse than A, beyond noise, and by at least the margin of {allowed}."
    return "inconclusive", f"A drop of {allowed} is neither shown nor ruled out; run more tasks or trials."


def _masked_drops(a: Contender, b: Contender, verdict: Verdict) -> list[str]:
    """One suite's gain can hide another's loss from the headline."""
    if verdict != "pass" or len(a.summary["suites"]) < 2:
        return []
    changes = {suite: difference(a, b, suite) for suite in a.summary["suites"]}
    return [
        f"On {suite} alone, B is worse than A beyond noise: {points(change.mean)} points."
        for suite, change in changes.items()
        if change.interval[1] < 0
    ]


def _flipped(a: Contender, b: Contender) -> list[dict[str, Any]]:
    """Whatever passed at another rate, the largest drop first, with a fault from the run in which it did worse."""
    flipped: list[dict[str, Any]] = [
        {
            "task": task,
            "target": target,
            "a": {"passed": old.passed, "trials": old.trials},
            "b": {"passed": new.passed, "trials": new.trials},
            "difference": new.rate - old.rate,
            "fault": new.fault if new.rate < old.rate else old.fault,
        }
        for (task, target), (old, new) in pairs(a, b).items()
        if old.rate != new.rate
    ]
    return sorted(flipped, key=lambda flip: flip["difference"])
