"""A run's figures: `summary.json`, and what `run --json` prints."""

from collections.abc import Collection
from typing import Any

from errandbench.agents.specs import SCRIPTED
from errandbench.core.settings import Settings
from errandbench.core.statistics.figures import figures, split
from errandbench.runs.store import RunStore

FORMAT = 1
SCRIPTED_NOTE = "A scripted agent checks the benchmark. This is no model's score."
_SETTINGS = {*Settings.model_fields, "sample", "days", "timeout", "base_url", "temperature", "reasoning_effort"}
"""The options that can change a score."""


def summarize(store: RunStore, tasks: Collection[str] | None = None) -> dict[str, Any]:
    """Of the whole run, or of some of its tasks."""
    tasks = set(store.task_ids() if tasks is None else tasks)
    manifest, results = store.manifest, [result for result in store.results() if result.task in tasks]
    failed = {result.task for result in results if result.status == "failed"}
    options, kind = manifest.options, store.kind
    return {
        "format": FORMAT,
        "suite": manifest.suite,
        "agent": options.agent,
        "note": SCRIPTED_NOTE if options.agent in SCRIPTED else "",
        "kind": kind.scenario.kind,
        "headline": kind.headline(manifest.suite),
        "tasks": len(tasks),
        "trials": options.trials,
        "unplayed": len(tasks) * options.trials - len(results),
        **figures(results),
        **kind.figures(results),
        "seconds": round(sum(seconds for (task, _), seconds in store.durations().items() if task in tasks), 3),
        "seed": options.seed,
        **manifest.model_dump(exclude={"options", "suite", "shown"}),
        "critical_failures": [task for task in manifest.critical if task in failed],
        "settings": options.model_dump(mode="json", include=_SETTINGS),
        "suites": {suite: figures(own) for suite, own in split(results, lambda result: result.suite).items()},
        "results": [result.model_dump(mode="json") for result in results],
    }
