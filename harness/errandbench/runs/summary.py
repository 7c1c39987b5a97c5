"""A run's figures: `summary.json`, and what `run --json` prints."""

import json
from typing import Any

from errandbench.agents.specs import SCRIPTED
from errandbench.analysis.report.page import write_report
from errandbench.core.settings import Settings
from errandbench.core.statistics.figures import figures, split
from errandbench.runs.store import RunStore

FORMAT = 1
SCRIPTED_NOTE = "A scripted agent checks the benchmark. This is no model's score."
_SETTINGS = {*Settings.model_fields, "sample", "days", "timeout", "base_url", "temperature", "reasoning_effort"}
"""The options that can change a score."""


def summarize(store: RunStore) -> dict[str, Any]:
    manifest, results, tasks = store.manifest, store.results(), store.task_ids()
    options, scenario = manifest.options, store.scenario(tasks[0])
    return {
        "format": FORMAT,
        "suite": manifest.suite,
        "agent": options.agent,
        "note": SCRIPTED_NOTE if options.agent in SCRIPTED else "",
        "headline": scenario.headline,
        "tasks": len(tasks),
        "trials": options.trials,
        "unplayed": len(tasks) * options.trials - len(results),
        **figures(results),
        **scenario.figures(results),
        "seconds": round(store.seconds(), 3),
        "seed": options.seed,
        **manifest.model_dump(exclude={"options", "suite"}),
        "settings": options.model_dump(mode="json", include=_SETTINGS),
        "suites": {suite: figures(own) for suite, own in split(results, lambda result: result.suite).items()},
        "results": [result.model_dump(mode="json") for result in results],
    }


def publish(store: RunStore) -> dict[str, Any]:
    """Write the files that are made from the store, and return the summary."""
    summary = summarize(store)
    store.write("summary.json", json.dumps(summary, indent=1) + "\n")
    write_report(store, summary)
    return summary
