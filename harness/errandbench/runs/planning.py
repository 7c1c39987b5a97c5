"""Which tasks a run plays, and whether its folder can take it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from errand_servers.errors import BadInput
from errandbench.core.scenario import Scenario
from errandbench.kinds import suites
from errandbench.runs.manifest import digest_of
from errandbench.runs.options import TASK_CHOICES, RunOptions, flag
from errandbench.runs.store import FILE, RunStore
from errandbench.runs.workers import ONE_CORE, Workers

_SECONDS_TO_GENERATE = 0.025
"""Roughly, for one task."""


def planned(given: dict[str, Any], workers: Workers) -> tuple[RunOptions, list[Scenario]]:
    """A new run's options and tasks."""
    if "tasks_from" in given:
        if clash := given.keys() & {"suite", "seed", "days"}:
            raise BadInput(f"--tasks-from plays a run's own tasks, so {flag(min(clash))} doesn't go with it")
        with RunStore(Path(given["tasks_from"])) as source:
            first = source.manifest.options
            inherited = {"suite": source.manifest.suite, "seed": first.seed, "days": first.days}
            given = given | inherited | {"tasks_from": str(source.folder)}
    options = RunOptions.of(given)
    return options, chosen_tasks(options, workers)


def found(names: Sequence[str], seed: int, days: int | None, workers: Workers) -> list[Scenario]:
    workers.expect(len(names), _SECONDS_TO_GENERATE)
    return list(workers.map(partial(suites.find, seed=seed, days=days), names))


def chosen_tasks(options: RunOptions, workers: Workers = ONE_CORE) -> list[Scenario]:
    if options.tasks_from:
        with RunStore(Path(options.tasks_from)) as source:
            scenarios = _stored_tasks(
                source, workers, _failed(source, options.tasks) if options.only else options.tasks
            )
    elif options.only:
        raise BadInput("--only failed goes with --tasks-from, the run whose failures to play again")
    else:
        names = suites.names_in(options.suite, options.tasks)
        scenarios = suites.for_one_run(names, found(names, options.seed, options.days, workers))
    scenarios = suites.tagged(scenarios, options.tags)
    for scenario in scenarios:
        if not scenario.has_targets:
            raise BadInput(f"task {scenario.id} has no targets, so there is nothing to score")
    if options.sample is None:
        return scenarios
    if options.sample > len(scenarios):
        raise BadInput(f"--sample {options.sample} is more than the {len(scenarios)} tasks there are")
    # A task comes with its twin, or the sample would have no pairs to count and could be mostly of the easier halves.
    ids = {scenario.id for scenario in scenarios}
    order = (name for one in suites.balanced(scenarios, options.seed) for name in (one.id, one.pair) if name in ids)
    sample = list(dict.fromkeys(order))[: options.sample]
    return [scenario for scenario in scenarios if scenario.id in sample]


def _failed(store: RunStore, chosen: tuple[str, ...]) -> tuple[str, ...]:
    """The tasks that failed in any trial. An error is no failure, and `--resume` plays it again."""
    failed = {result.task for result in store.results() if result.status == "failed"}
    if not (tasks := tuple(task for task in _stored_ids(store, chosen) if task in failed)):
        among = " among the tasks named" if chosen else ""
        raise BadInput(f"{store.folder} has no failed episode{among}, so there is nothing to play again")
    return tasks


def _stored_tasks(store: RunStore, workers: Workers, chosen: tuple[str, ...] = ()) -> list[Scenario]:
    options, ids = store.manifest.options, _stored_ids(store, chosen)
    workers.expect(len(ids), _SECONDS_TO_GENERATE)
    stored = [store.scenario(task) for task in ids]
    return list(workers.map(partial(suites.with_solver, seed=options.seed, days=options.days), stored))


def _stored_ids(store: RunStore, chosen: tuple[str, ...]) -> list[str]:
    if not chosen:
        return store.task_ids()
    ids = {task.lower(): task for task in store.task_ids()}
    if missing := [task for task in chosen if task.lower() not in ids]:
        raise BadInput(f"{store.folder} has no task {missing[0]!r}")
    return list(dict.fromkeys(ids[task.lower()] for task in chosen))


def holds_run(folder: Path, resume: bool) -> bool:
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"--out {folder} is a file, not a folder")
    if (folder / FILE).exists():
        if not resume:
            raise BadInput(f"{folder} already holds a run; add --resume to carry it on, or choose another --out")
        return True
    for name in ("summary.json", "report.html"):
        if (folder / name).exists():
            raise BadInput(f"{folder} already has a {name}, which a run would overwrite; choose another --out")
    return False


def resumed(folder: Path, given: dict[str, Any], workers: Workers) -> tuple[RunOptions, list[Scenario]]:
    with RunStore(folder) as store:
        manifest = store.manifest
        options = manifest.options.resumed_with(given)
        trials = max((result.trial + 1 for result in store.results()), default=0)
        if options.trials < trials:
            raise BadInput(f"this run already has episodes of {trials} trials, so --trials can't go below that")
        if not given.keys() & TASK_CHOICES:
            return options, _stored_tasks(store, workers)
        scenarios = chosen_tasks(options, workers)
        if digest_of(scenarios) == manifest.tasks_digest:
            return options, scenarios
        if not is_earlier_version(store, options, scenarios):
            raise BadInput(f"{folder} holds a run of other tasks; resume it with its own, or use another --out")
        return options, _stored_tasks(store, workers)


def is_earlier_version(store: RunStore, options: RunOptions, scenarios: list[Scenario]) -> bool:
    """Whether the run's tasks are these, from before a correction to their suite."""
    manifest = store.manifest
    same_choice = (options.seed, options.days) == (manifest.options.seed, manifest.options.days)
    corrected = any(scenario.suite_version > manifest.suite_version for scenario in scenarios)
    return same_choice and corrected and {scenario.id for scenario in scenarios} == set(store.task_ids())
