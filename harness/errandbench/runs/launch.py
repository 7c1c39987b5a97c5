"""From options to a stored run: every mistake is found before the folder is touched."""

import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent
from errandbench.agents.specs import agent_for
from errandbench.core.exception_groups import ungrouped
from errandbench.core.scenario import Scenario
from errandbench.kinds import suites
from errandbench.kinds.errand import scoring
from errandbench.runs.local import Executor, local_executor
from errandbench.runs.options import TASK_CHOICES, RunOptions
from errandbench.runs.runner import Progress, Runner
from errandbench.runs.store import FILE, Manifest, RunStore, digest_of, locked
from errandbench.runs.summary import publish


@dataclass
class Launch:
    folder: Path
    options: RunOptions
    scenarios: list[Scenario]
    agent: Agent | None
    """On a cluster, each node makes its own from the spec."""
    resume: bool
    paused: str = ""
    summary: dict[str, Any] | None = None
    """Set once the run has stopped, however it did."""

    @classmethod
    def plan(cls, given: dict[str, Any], out: Path | None, resume: bool, agent: Agent | None = None) -> "Launch":
        """`given` holds only the options that the caller chose. A resume takes the others from the run."""
        if resume and out is None:
            raise BadInput("--resume needs --out, the folder of the run to resume")
        if out is not None and holds_run(out, resume):
            options, scenarios = _resumed(out, given)
        else:
            options = RunOptions.of(given)
            scenarios = chosen_tasks(options)
        if "ray_address" in given and options.executor != "ray":
            raise BadInput("--ray-address goes with --executor ray")
        if options.executor == "ray":
            _check_cluster_options(options)
        else:
            agent = agent or agent_for(options.agent, options)
            for scenario in scenarios:
                agent.accept(scenario)
        scenarios[0].counterpart(options)
        return cls(out or _new_folder(), options, scenarios, agent, resume)

    async def run(self, on_progress: Callable[[Progress], None] = lambda progress: None) -> dict[str, Any]:
        with ungrouped():
            async with self._executor() as executor:
                with locked(self.folder), self._store() as store:
                    try:
                        self.paused = (await Runner(store, self.scenarios, executor, on_progress).run()).paused
                    finally:
                        self.summary = publish(store)
        return self.summary

    def _executor(self) -> AbstractAsyncContextManager[Executor]:
        if self.options.executor == "ray":
            from errandbench.runs.cluster import ray_executor

            return ray_executor(self.agent, self.options, self.scenarios)
        assert self.agent is not None
        return local_executor(self.agent, self.options)

    def _store(self) -> RunStore:
        # Looked at again, now under the lock: another run may have got in since the plan was made.
        if not holds_run(self.folder, self.resume):
            return RunStore.create(self.folder, Manifest.of(self.options, self.scenarios), self.scenarios)
        store = RunStore(self.folder)
        store.set_manifest(store.manifest.model_copy(update={"options": self.options}))
        return store


def chosen_tasks(options: RunOptions) -> list[Scenario]:
    scenarios = suites.select(options.suite, options.tasks, options.seed, options.days)
    for scenario in scenarios:
        if not scenario.has_targets:
            raise BadInput(f"task {scenario.id} has no targets, so there is nothing to score")
    if options.sample is None:
        return scenarios
    if options.sample > len(scenarios):
        raise BadInput(f"--sample {options.sample} is more than the {len(scenarios)} tasks there are")
    sample = suites.balanced(scenarios, options.seed)[: options.sample]
    return [scenario for scenario in scenarios if scenario in sample]


def _check_cluster_options(options: RunOptions) -> None:
    if find_spec("ray") is None:
        raise BadInput("--executor ray needs the ray extra: pip install '.[ray]' in a clone")
    if options.port or options.public_url or options.fixed_url or options.user == "human":
        raise BadInput("--port, --public-url, --fixed-url and --user human need one address, so not --executor ray")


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


def _resumed(folder: Path, given: dict[str, Any]) -> tuple[RunOptions, list[Scenario]]:
    with RunStore(folder) as store:
        manifest = store.manifest
        options = manifest.options.resumed_with(given)
        if manifest.scorer_version != scoring.VERSION:
            raise BadInput(f"{folder} was scored by another version; run `errandbench rescore {folder}` first")
        trials = max((result.trial + 1 for result in store.results()), default=0)
        if options.trials < trials:
            raise BadInput(f"this run already has episodes of {trials} trials, so --trials can't go below that")
        if given.keys() & TASK_CHOICES:
            scenarios = chosen_tasks(options)
            if digest_of(scenarios) != manifest.digest:
                raise BadInput(f"{folder} holds a run of other tasks; resume it with its own, or use another --out")
            return options, scenarios
        return options, [with_solver(store.scenario(task), options) for task in store.task_ids()]


def with_solver(stored: Scenario, options: RunOptions) -> Scenario:
    """A built-in task is generated again, as its solver can't be stored. Any other stands as it was stored."""
    if any(stored.id in ids for ids in suites.SUITES.values()):
        generated = suites.by_id(stored.id, options.seed, options.days)
        if generated.digest == stored.digest:
            return generated
    return stored


def _new_folder() -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    number, folder = 1, Path("runs", stamp)
    while folder.exists():
        number += 1
        folder = Path("runs", f"{stamp}-{number}")
    return folder
