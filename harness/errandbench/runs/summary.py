"""A run's figures: `summary.json`, and what `run --json` prints."""

import json
from statistics import fmean
from typing import Any

from errandbench.agents.specs import SCRIPTED
from errandbench.runs.store import RunStore

FORMAT = 1
SCRIPTED_NOTE = "A scripted agent checks the benchmark. This is no model's score."


def summarize(store: RunStore) -> dict[str, Any]:
    manifest, results, tasks = store.manifest, store.results(), store.task_ids()
    options = manifest.options
    statuses = [result.status for result in results]
    return {
        "format": FORMAT,
        "suite": manifest.suite,
        "agent": options.agent,
        "note": SCRIPTED_NOTE if options.agent in SCRIPTED else "",
        "episodes": len(results),
        "unplayed": len(tasks) * options.trials - len(results),
        "passed": statuses.count("passed"),
        "failed": statuses.count("failed"),
        "errors": statuses.count("error"),
        "task_completion": statuses.count("passed") / len(results) if results else 0.0,
        "target_completion": fmean(result.target_completion for result in results) if results else 0.0,
        **store.scenario(tasks[0]).figures(results),
        "results": [result.model_dump(mode="json") for result in results],
    }


def publish(store: RunStore) -> dict[str, Any]:
    """Write the files that are made from the store, and return the summary."""
    summary = summarize(store)
    store.write("summary.json", json.dumps(summary, indent=1) + "\n")
    return summary
