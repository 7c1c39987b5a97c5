"""A run's summary for the terminal."""

from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from errandbench.cli.terminal import plain

_COLOURS = {"passed": "green", "failed": "red", "error": "yellow"}
_ALL_ROWS_UP_TO = 24
_LOG_WIDTH = 160


def terminal() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    return console


def print_summary(summary: dict[str, Any], folder: Path) -> None:
    console = terminal()
    results = summary["results"]
    shown = [one for one in results if one["status"] != "passed" or len(results) <= _ALL_ROWS_UP_TO]
    if shown:
        console.print(_episodes(shown))
    console.print(
        plain(
            f"{summary['agent']} on {summary['suite']}: {summary['passed']} of {summary['episodes']} passed, "
            f"{summary['failed']} failed, {summary['errors']} in error"
        ),
        style="bold",
    )
    console.print(
        f"task completion {summary['task_completion']:.1%}, target completion {summary['target_completion']:.1%}"
    )
    if "option_preservation" in summary:
        from errandbench.longterm.terminal import print_figures

        print_figures(console, summary)
    if summary["note"]:
        console.print(summary["note"])
    console.print(plain(f"Saved in {folder}"), soft_wrap=True)


def _episodes(results: list[dict[str, Any]]) -> Table:
    table = Table("task", "status", "targets", "turns", "calls", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("what went wrong", overflow="fold")
    trials = any(result["trial"] for result in results)
    for result in results:
        held = sum(target["passed"] for target in result["targets"])
        table.add_row(
            Text(plain(result["task"]) + (f" #{result['trial']}" if trials else "")),
            Text(result["status"], _COLOURS[result["status"]]),
            f"{held}/{len(result['targets'])}",
            str(result["turns"]),
            str(result["assistant_calls"]),
            Text("\n".join(plain(" ".join(fault.split())) for fault in _faults(result))),
        )
    return table


def _faults(result: dict[str, Any]) -> list[str]:
    faults = [result["reason"]] if result["reason"] else []
    if result["status"] == "error":
        return faults
    for target in result["targets"]:
        if not target["passed"]:
            cause = f" ({target['cause'].replace('_', ' ')})" if target["cause"] else ""
            faults.append(f"{target['id']}: {target['detail']}{cause}")
    faults += [f"collateral: {fault['detail']}" for fault in result["collateral"]]
    faults += [f"rule broken: {fault['detail']}" for fault in result["broken_rules"]]
    if result["simulator_suspect"]:
        faults.append("simulator suspect: the assistant named a gate that stayed shut, so read the transcript")
    return faults
