"""A run's summary for the terminal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from errandbench.analysis.report import wording
from errandbench.core.text import plain
from errandbench.kinds.suites import kind_named

_COLOURS = {"passed": "green", "failed": "red", "error": "yellow"}
_ALL_ROWS_UP_TO = 24
_LOG_WIDTH = 160


def terminal() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    return console


def table_of(rows: Sequence[Sequence[str]]) -> Table:
    """The first row holds the headings."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in rows[0]:
        table.add_column(Text(plain(heading)), overflow="fold")
    for row in rows[1:]:
        table.add_row(*(Text(plain(cell)) for cell in row))
    return table


def print_summary(summary: dict[str, Any], folder: Path, page: Path | None = None) -> None:
    console = terminal()
    results = summary["results"]
    shown = [one for one in results if one["status"] != "passed" or len(results) <= _ALL_ROWS_UP_TO]
    if shown:
        console.print(_episodes(shown, summary))
    console.print(plain(wording.outcome(summary)), style="bold")
    kind = kind_named(summary["kind"])
    if results:
        console.print(table_of(kind.table(summary)))
        for finding in kind.findings(summary):
            console.print(finding)
    lines = Table.grid(padding=(0, 2))
    lines.add_column(style="dim", no_wrap=True)
    lines.add_column(overflow="fold")
    for label, line in (wording.conduct(summary) | wording.provenance(summary)).items():
        lines.add_row(label, Text(plain(line)))
    console.print(lines, "")
    print_cautions(console, wording.cautions(summary))
    console.print(plain(f"Saved in {folder}. The report is {page or folder / 'report.html'}"), soft_wrap=True)


def print_cautions(console: Console, cautions: Sequence[str]) -> None:
    for caution in cautions:
        console.print(plain(caution), style="yellow", soft_wrap=True)


def _episodes(results: list[dict[str, Any]], summary: dict[str, Any]) -> Table:
    table = Table("task", "status", "targets", "turns", "calls", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("what went wrong", overflow="fold")
    most = kind_named(summary["kind"]).most_faults_listed
    for result in results:
        held = sum(target["passed"] for target in result["targets"])
        faults = wording.faults(result)
        if most and len(faults) > most:
            faults[most - 1 :] = [f"and {len(faults) - most + 1} more, in report.html"]
        table.add_row(
            Text(plain(result["task"]) + (f" #{result['trial']}" if summary["trials"] > 1 else "")),
            Text(result["status"], _COLOURS[result["status"]]),
            f"{held}/{len(result['targets'])}",
            str(result["turns"]),
            str(result["assistant_calls"]),
            Text("\n".join(map(plain, faults))),
        )
    return table
