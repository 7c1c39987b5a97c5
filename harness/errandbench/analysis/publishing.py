"""The files that are made from a run's store: its summary and its page."""

import json
from typing import Any

from errandbench.analysis.report.page import write_report
from errandbench.runs.store import RunStore
from errandbench.runs.summary import summarize


def publish(store: RunStore) -> dict[str, Any]:
    """Write both, and return the summary."""
    summary = summarize(store)
    store.write("summary.json", json.dumps(summary, indent=1) + "\n")
    write_report(store, summary)
    return summary
