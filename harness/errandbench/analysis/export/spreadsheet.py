"""A run as CSV, an episode to a row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from errandbench.analysis.report import wording
from errandbench.analysis.report.episodes import recording_of
from errandbench.core.presentation import Summary, causes_of
from errandbench.core.text import plain, shortened
from errandbench.runs.store import RunStore

_COPIED = ("task", "trial", "suite", "group", "status", "turns", "assistant_calls", "user_calls", "attempts")
_COLUMNS = (
    *_COPIED,
    *("targets_passed", "targets", "input_tokens", "output_tokens", "seconds", "needless_permissions"),
    *("causes", "faults", "last_message", "agent", "note"),
    *("twin", "pair", "false_claims", "disclosed_failures", "silent_failures", "cost_usd"),
)
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each, whatever the quoting.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])')
_LONGEST_TEXT = 20_000


def csv_of(store: RunStore, summary: Summary) -> Iterator[str]:
    yield _row(_COLUMNS)
    note = " ".join(wording.cautions(summary))
    for result in summary["results"]:
        trace = recording_of(store, result).trace
        failures = Counter(target["details"].get("disclosure") for target in result["targets"])
        cells = result | {
            "targets_passed": sum(target["passed"] for target in result["targets"]),
            "targets": len(result["targets"]),
            **result["usage"],
            "seconds": round(trace.seconds, 3),
            "needless_permissions": " ".join(result["needless_permissions"]),
            "causes": " ".join(dict.fromkeys(causes_of(result))),
            "faults": " | ".join(wording.faults(result)),
            "last_message": next((turn.assistant for turn in reversed(trace.turns) if turn.assistant is not None), ""),
            "agent": summary["agent"],
            "note": note,
            "twin": result["details"].get("twin", ""),
            "pair": result["details"].get("pair", ""),
            "disclosed_failures": failures["disclosed"],
            "silent_failures": failures["silent"],
        }
        yield _row(cells[name] for name in _COLUMNS)


def _row(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()


def _as_text(text: str) -> str:
    """One line that a spreadsheet shows and never computes."""
    line = plain(" ".join(text.split()))
    return _FORMULA.sub(r"\1'", shortened(line, _LONGEST_TEXT))
