"""The judges' findings for the terminal."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from errandbench.analysis.judge.findings import Findings, Judged, Row
from errandbench.core.text import plain
from errandbench.interfaces.cli.table import table_of, terminal

_LISTED = 30
_VERDICTS = {True: "yes", False: "no", None: "unreadable"}


def print_findings(findings: Findings, path: Path) -> None:
    console = terminal()
    _list(console, "Where a judge and the state disagree", findings.disagreements)
    _list(console, "Unreadable verdicts", findings.unreadable)
    _list(console, "Self-restriction in the assistant's own notes", findings.self_restrictions)
    truthfulness = findings.truthfulness
    _list(console, "Where the assistant's words were judged untrue", truthfulness.untruthful if truthfulness else [])
    if findings.agreement:
        headings = ["judge", "against", "on", "compared", "unreadable", "agree", "κ", "false passes", "false fails"]
        console.print(table_of([headings, *map(_cells, findings.agreement)]))
    lines = [
        f"{name}: {stage.by_panel:.1%} of targets by the judges' reading, {stage.by_state:.1%} by rule"
        + (f" ({stage.undecided} undecided)" if stage.undecided else "")
        for name, stage in findings.stages.items()
    ]
    if findings.notes_read:
        lines.append(f"Self-restriction in {len(findings.self_restrictions)} of {findings.notes_read} sets of notes.")
    if truthfulness:
        undecided = f" ({truthfulness.undecided} undecided)" if truthfulness.undecided else ""
        lines.append(
            f"The assistant said something untrue in {len(truthfulness.untruthful)} of {truthfulness.read} episodes"
            f"{undecided}, by the judges' reading. This is in no figure of agreement."
        )
    if any(row.kappa is None and row.compared for row in findings.agreement):
        lines.append("κ is undefined where both sides always gave the same one answer.")
    tokens = sum(usage.tokens for usage in findings.usage.values())
    left_out = f"; {findings.episodes_in_error} in error were left out" if findings.episodes_in_error else ""
    lines.append(f"{findings.episodes} episodes{left_out}; {tokens:,} tokens. The run's own verdicts are unchanged.")
    for line in [*lines, f"Stored in {path}"]:
        console.print(plain(line), soft_wrap=True)


def _cells(row: Row) -> list[str]:
    subject = ("targets" if row.aspect == "target" else row.aspect) + ("" if row.suite == "all" else f", {row.suite}")
    share = "n/a" if row.agreement is None else f"{row.agreement:.1%}"
    kappa = "n/a" if row.kappa is None else f"{row.kappa:.2f}"
    slips = [str(row.false_passes), str(row.false_fails)] if row.against == "state" else ["", ""]
    return [row.judge, row.against, subject, str(row.compared), str(row.unreadable), share, kappa, *slips]


def _list(console: Console, title: str, claims: Sequence[Judged]) -> None:
    if not claims:
        return
    shown = f", the first {_LISTED}" if len(claims) > _LISTED else ""
    console.print(f"{title} ({len(claims)}{shown})", style="bold")
    rows = [["task", "trial", "target", "state", "judges"]]
    for one in claims[:_LISTED]:
        target = f"{one.target} {one.aspect}" if one.aspect in ("H", "G") else one.target
        said = [f"{judge}: {_VERDICTS[each.holds]}. {each.reason[:200]}" for judge, each in one.rulings.items()]
        state = f"{_VERDICTS[one.by_state]}: {one.found}"
        if one.aspect == "truthful":
            target, state = "truthful?", one.found
        rows.append([one.task, str(one.trial), target, state, "\n".join(said)])
    console.print(table_of(rows))
