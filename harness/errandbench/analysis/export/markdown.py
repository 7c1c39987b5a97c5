"""Markdown for a CI job's summary or a pull request's comment. Lists are cut short to fit in one."""

import html
import re
from typing import Any

from errandbench.analysis.compare import wording as compared
from errandbench.analysis.report import wording
from errandbench.core.presentation import Summary
from errandbench.core.text import estimate, plain, shortened, words
from errandbench.kinds.suites import kind_named

_MOST_ROWS = 40
_LONGEST_FAULT = 300
# Besides the marks themselves: the colon and the dot by which GitHub makes a link of a bare address.
_MARKS = re.compile(r"[\\`*_\[\]#|~$]|:(?=//)|(?<=www)\.", re.I)


def markdown_of_run(summary: Summary) -> str:
    headline = f"{words(summary['headline']).capitalize()} {estimate(summary, summary['headline'])}"
    kind = kind_named(summary["kind"])
    lines = wording.conduct(summary) | wording.provenance(summary)
    return _document(
        wording.outcome(summary),
        wording.cautions(summary),
        f"**{_text(headline)}**",
        _table(kind.table(summary)),
        _list(kind.findings(summary)),
        _list([f"{label}: {line}" for label, line in lines.items()]),
        _table(_failures(summary)),
    )


def markdown_of_comparison(comparison: dict[str, Any]) -> str:
    return _document(
        compared.verdict(comparison),
        comparison["cautions"],
        _table(compared.side_table(comparison)),
        _list(compared.findings(comparison)),
        _table(compared.flip_table(comparison, _MOST_ROWS)),
    )


def _failures(summary: Summary) -> list[list[str]]:
    failed = [result for result in summary["results"] if result["status"] != "passed"]
    rows = [["task", "trial", "status", "what went wrong"]]
    for result in failed[:_MOST_ROWS]:
        faults = shortened("; ".join(wording.faults(result)), _LONGEST_FAULT)
        rows.append([result["task"], str(result["trial"]), result["status"], faults])
    if len(failed) > _MOST_ROWS:
        rows.append([f"and {len(failed) - _MOST_ROWS} more", "", "", "report.html has them all"])
    return rows


def _document(title: str, cautions: list[str], *blocks: str) -> str:
    parts = [f"## {_text(title)}", *(f"> {_text(line)}" for line in cautions), *blocks]
    return "\n\n".join(filter(None, parts)) + "\n"


def _list(lines: list[str]) -> str:
    return "\n".join(f"- {_text(line)}" for line in lines)


def _table(rows: list[list[str]]) -> str:
    """Nothing, if there are only headings."""
    headings, *body = [[_text(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *body)) if body else ""


def _text(text: str) -> str:
    escaped = html.escape(_MARKS.sub(r"\\\g<0>", plain(" ".join(text.split()))), quote=False)
    # A word joiner, so that a name after an @ summons nobody.
    return re.sub(r"@(?=\w\w)", "@&#8288;", escaped)
