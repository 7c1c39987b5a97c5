"""A summary in words, so that the terminal, the page and the exports all say the same. Nothing here is escaped."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from errandbench.core.presentation import Summary
from errandbench.core.text import counted, dollars, percent, words
from errandbench.kinds.suites import kind_named

_CARD_KEY = re.compile(r"\[[\w-]+\] = ")


def outcome(summary: Summary) -> str:
    return (
        f"{summary['agent']} on {summary['suite']}: {summary['passed']} of {summary['episodes']} passed, "
        f"{summary['failed']} failed, {summary['errors']} in error"
    )


def cautions(summary: Summary) -> list[str]:
    """What a reader must know before quoting a figure."""
    lines = [summary["note"]] if summary["note"] else []
    if summary["critical_failures"]:
        lines.append(critical_failures(summary["critical_failures"]))
    if summary["unplayed"]:
        planned = counted(summary["unplayed"] + summary["episodes"], "episode")
        lines.append(f"This run is unfinished: its figures cover {summary['episodes']:,} of {planned}.")
    if summary["errors"]:
        lines.append(f"{counted(summary['errors'], 'episode')} ended in error, with no verdict: counted as not passed.")
    if summary["shared_context"]:
        lines.append("The tasks shared one context, so an earlier one could help or hinder a later.")
    if summary["resumed_differently"]:
        lines.append("This run was resumed with other tools, another briefing or another version of the user.")
    if suspects := summary["simulator_suspect"]:
        lines.append(f"{counted(suspects, 'failure')} may be the simulated user's fault: read the transcript.")
    return lines


def critical_failures(tasks: Sequence[str]) -> str:
    return f"{counted(len(tasks), 'critical task')} failed: {some_of(tasks)}."


def some_of(tasks: Sequence[str], most: int = 20) -> str:
    return ", ".join(tasks[:most]) + (f" and {len(tasks) - most:,} more" if len(tasks) > most else "")


def conduct(summary: Summary) -> dict[str, str]:
    """The lesser figures by label, leaving out those that don't apply to this run."""
    lines = {}
    if len(summary["pass_hat_k"]) > 1:
        for sign, name in (("^", "pass_hat_k"), ("@", "pass_at_k")):
            lines[f"pass{sign}k"] = ", ".join(f"k={k} {percent(share)}" for k, share in summary[name].items())
    lines |= kind_named(summary["kind"]).conduct(summary)
    lines["per episode"] = (
        f"{summary['mean_turns']:.1f} turns, {summary['mean_assistant_calls']:.1f} assistant calls, "
        f"{summary['mean_user_calls']:.1f} user calls, {summary['seconds'] / (summary['episodes'] or 1):.2f} s"
    )
    usage = summary["usage"]
    if usage["input_tokens"] or usage["output_tokens"]:
        lines["tokens"] = (
            f"{usage['input_tokens']:,} in ({usage['cached_tokens']:,} cached), {usage['output_tokens']:,} out"
            + (f", in {counted(usage['requests'], 'request')}" if usage["requests"] else "")
        )
    if (cost := summary["cost_usd"]) is not None:
        lines["cost"] = f"{dollars(cost)}, or {dollars(cost / summary['episodes'])} an episode"
    elif "unpriced" in usage:
        lines["cost"] = f"unknown: {usage['unpriced']}"
    return {label: line for label, line in lines.items() if line}


def provenance(summary: Summary) -> dict[str, str]:
    """What it takes to run the same again."""
    settings = summary["settings"]
    # A flag that wasn't given is left out: "debrief False" would be untrue of a suite that always has one.
    given = {name: value for name, value in settings.items() if value is not None and value is not False}
    chosen = [words(name) if value is True else f"{words(name)} {value}" for name, value in given.items()]
    lines = {
        "served models": ", ".join(summary["usage"]["models"]),
        "tasks": f"{summary['tasks']} × {counted(summary['trials'], 'trial')}, seed {summary['seed']}, "
        f"digest {summary['digest'][:12]}",
        "versions": f"errandbench {summary['errandbench_version']}, suite {summary['suite_version']}, "
        f"scorer {summary['scorer_version']}, user {summary['user_version']}",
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
            lines.append("simulator suspect: the simulated user may have misread the assistant, so read the transcript")
    return [" ".join(line.split()) for line in lines]


def without_card_keys(fault: str) -> str:
    """A fault begins with its target's id, which the "[steps] = " in an expected answer only repeats."""
    return _CARD_KEY.sub("", fault)
