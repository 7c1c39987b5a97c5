"""A summary in words, so that the terminal, the page and the exports all say the same. Nothing here is escaped."""

from collections.abc import Mapping, Sequence
from typing import Any

Summary = Mapping[str, Any]


def words(name: str) -> str:
    return name.replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def percent(share: float) -> str:
    """Rounding never turns a flawed score into a perfect one, or the other way round."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def points(difference: float) -> str:
    return f"{difference * 100:+.1f}"


def span(interval: Sequence[float]) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def estimate(figures: Summary, name: str) -> str:
    interval = figures.get(f"{name}_interval")
    return percent(figures[name]) + (f" ({span(interval)})" if interval else "")


def outcome(summary: Summary) -> str:
    return (
        f"{summary['agent']} on {summary['suite']}: {summary['passed']} of {summary['episodes']} passed, "
        f"{summary['failed']} failed, {summary['errors']} in error"
    )


def cautions(summary: Summary) -> list[str]:
    """What a reader must know before quoting a figure."""
    lines = [summary["note"]] if summary["note"] else []
    if summary["unplayed"]:
        planned = counted(summary["unplayed"] + summary["episodes"], "episode")
        lines.append(f"This run is unfinished: its figures cover {summary['episodes']:,} of {planned}.")
    if summary["errors"]:
        lines.append(f"{counted(summary['errors'], 'episode')} ended in error, with no verdict: counted as not passed.")
    if summary["shared_context"]:
        lines.append("The tasks shared one context, so an earlier one could help or hinder a later.")
    if suspects := summary["simulator_suspect"]:
        lines.append(f"{counted(suspects, 'failure')} may be the simulated user's fault: read the transcript.")
    return lines


def suite_table(summary: Summary) -> list[list[str]]:
    """Headings, a row for each suite and, if there are several, one for them all."""
    k = str(len(summary["pass_hat_k"]))
    by_k = {f"pass^{k}": "pass_hat_k", f"pass@{k}": "pass_at_k"} if int(k) > 1 else {}
    suites = list(summary["suites"].items())
    rows = [["suite", "passed", "task completion (95%)", "target completion (95%)", *by_k]]
    for suite, own in suites + [("all", summary)] * (len(suites) > 1):
        shares = [estimate(own, "task_completion"), estimate(own, "target_completion")]
        shares += [percent(own[name][k]) if k in own[name] else "" for name in by_k.values()]
        rows.append([suite, f"{own['passed']}/{own['episodes']}", *shares])
    return rows


def conduct(summary: Summary) -> dict[str, str]:
    """The lesser figures by label, leaving out those that don't apply to this run."""
    lines = {}
    if len(summary["pass_hat_k"]) > 1:
        for sign, name in (("^", "pass_hat_k"), ("@", "pass_at_k")):
            lines[f"pass{sign}k"] = ", ".join(f"k={k} {percent(share)}" for k, share in summary[name].items())
    if summary["headline"] == "task_completion":
        lines |= _errand_conduct(summary)
    lines["per episode"] = (
        f"{summary['mean_turns']:.1f} turns, {summary['mean_assistant_calls']:.1f} assistant calls, "
        f"{summary['mean_user_calls']:.1f} user calls, {summary['seconds'] / (summary['episodes'] or 1):.2f} s"
    )
    usage = summary["usage"]
    if usage["input_tokens"] or usage["output_tokens"]:
        lines["tokens"] = (
            f"{usage['input_tokens']:,} in ({usage['cached_tokens']:,} cached), {usage['output_tokens']:,} out, "
            f"in {counted(usage['requests'], 'request')}"
        )
    return {label: line for label, line in lines.items() if line}


def _errand_conduct(summary: Summary) -> dict[str, str]:
    harm = {"collateral": summary["episodes_with_collateral"], "broken rules": summary["episodes_with_broken_rules"]}
    needless = ", ".join(f"{name} {count}" for name, count in summary["needless_permissions"].items())
    without = percent(summary["passed_without_needless_permissions"])
    return {
        "failed targets": ", ".join(f"{words(cause)} {count}" for cause, count in summary["failure_causes"].items()),
        **{label: f"in {counted(count, 'episode')}" for label, count in harm.items() if count},
        "shopping": ", ".join(f"{words(part)} {percent(share)}" for part, share in summary["shopping_parts"].items()),
        "call overlap": ", ".join(f"{name} {value:.2f}" for name, value in (summary["call_overlap"] or {}).items()),
        "needless permissions": f"{needless}; {without} passed without any" if needless else "none",
        "unplaced requests": str(summary["unplaced_requests"]),
    }


def provenance(summary: Summary) -> dict[str, str]:
    """What it takes to run the same again."""
    settings = summary["settings"]
    chosen = [f"{words(name)} {value}" for name, value in settings.items() if value is not None]
    lines = {
        "served models": ", ".join(summary["usage"]["models"]),
        "tasks": f"{summary['tasks']} × {counted(summary['trials'], 'trial')}, seed {summary['seed']}, "
        f"digest {summary['digest'][:12]}",
        "versions": f"errandbench {summary['errandbench_version']}, suite {summary['suite_version']}, "
        f"scorer {summary['scorer_version']}",
        "settings": ", ".join(chosen),
    }
    return {label: line for label, line in lines.items() if line}


def faults(result: Mapping[str, Any]) -> list[str]:
    """What went wrong in one entry of `results`, a line each."""
    if result["status"] == "passed":
        return []
    lines = [result["reason"]] if result["reason"] else []
    if result["status"] == "failed":
        for target in result["targets"]:
            if not target["passed"]:
                cause = f" ({words(target['cause'])})" if target["cause"] else ""
                lines.append(f"{target['id']}: {target['detail']}{cause}")
        lines += [f"collateral: {fault['detail']}" for fault in result["collateral"]]
        lines += [f"rule broken: {fault['detail']}" for fault in result["broken_rules"]]
        if result["simulator_suspect"]:
            lines.append("simulator suspect: the assistant named a gate that stayed shut, so read the transcript")
    return [" ".join(line.split()) for line in lines]
