"""From options to a stored run: every mistake is found before the folder is touched."""

import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent
from errandbench.agents.specs import agent_for
from errandbench.analysis.publishing import publish
from errandbench.analysis.rescoring import update_verdicts
from errandbench.core.exception_groups import ungrouped
from errandbench.core.scenario import Scenario
from errandbench.core.text import plain
from errandbench.runs.local import Executor, local_executor
from errandbench.runs.manifest import Manifest
from errandbench.runs.options import RunOptions
from errandbench.runs.planning import holds_run, planned, resumed
from errandbench.runs.pricing import Pricing
from errandbench.runs.runner import Progress, Runner
from errandbench.runs.scripted import SharingExecutor, can_be_shared
from errandbench.runs.store import RunStore, locked
from errandbench.runs.workers import ONE_CORE, Workers


@dataclass
class Launch:
    folder: Path
    options: RunOptions
    scenarios: list[Scenario]
    agent: Agent | None
    """On a cluster, each node makes its own from the spec."""
    resume: bool
    workers: Workers = ONE_CORE
    at_once: int | None = None
    """In place of the default concurrency, which is too low to keep workers busy."""
    paused: str = ""
    summary: dict[str, Any] | None = None
    """Set once the run has stopped, however it did."""

    @classmethod
    def plan(
        cls,
        given: dict[str, Any],
        out: Path | None,
        resume: bool,
        agent: Agent | None = None,
        workers: Workers = ONE_CORE,
    ) -> "Launch":
        """`given` holds only the options that the caller chose. A resume takes the others from the run."""
        if resume and out is None:
            raise BadInput("--resume needs --out, the folder of the run to resume")
        if out is not None and holds_run(out, resume):
            options, scenarios = resumed(out, given, workers)
        else:
            if resume and not given.keys() & {"agent", "suite", "tasks", "tasks_from"}:
                raise BadInput(f"there is no run to resume in {out}")
            options, scenarios = planned(given, workers)
            if resume:
                print(plain(f"There is no run to resume in {out}, so a new one starts there."), file=sys.stderr)
        if agent is None and can_be_shared(options):
            workers.expect(len(scenarios) * options.trials, scenarios[0].scripted_seconds)
        else:
            workers.close()
        at_once = workers.capacity if len(workers) and "concurrency" not in given else None
        if "ray_address" in given and options.executor != "ray":
            raise BadInput("--ray-address goes with --executor ray")
        if options.faults and not scenarios[0].takes_faults:
            raise BadInput("--faults goes with errands, and not with 60-day worlds")
        if options.executor == "ray":
            _check_cluster_options(options)
        else:
            agent = agent or agent_for(options.agent, options)
            for scenario in scenarios:
                agent.accept(scenario)
        scenarios[0].counterpart(options)
        Pricing(options).check_budget()
        return cls(out or _new_folder(), options, scenarios, agent, resume, workers, at_once)

    async def run(self, on_progress: Callable[[Progress], None] = lambda progress: None) -> dict[str, Any]:
        with ungrouped():
            async with self._executor() as executor:
                with locked(self.folder), self._store() as store:
                    if self.resume:
                        self._carry_on(store)
                    try:
                        runner = Runner(store, self.scenarios, executor, on_progress, _warn, self.at_once)
                        self.paused = (await runner.run()).paused
                    finally:
                        self.summary = publish(store)
        return self.summary

    @asynccontextmanager
    async def _executor(self) -> AsyncIterator[Executor]:
        if self.options.executor == "ray":
            from errandbench.runs.cluster import ray_executor

            async with ray_executor(self.agent, self.options, self.scenarios) as cluster:
                yield cluster
            return
        assert self.agent is not None
        async with local_executor(self.agent, self.options) as executor:
            if self.options.user != "human":
                yield SharingExecutor(executor, self.workers) if len(self.workers) else executor
                return
            from errandbench.interfaces.console import console_for_run

            async with console_for_run(executor, self.folder) as (link, watched):
                print(f"You play the user. Open the console:\n{link}", file=sys.stderr, flush=True)
                yield watched

    def _store(self) -> RunStore:
        # Looked at again, now under the lock: another run may have got in since the plan was made.
        if holds_run(self.folder, self.resume):
            return RunStore(self.folder)
        return RunStore.create(self.folder, Manifest.of(self.options, self.scenarios), self.scenarios)

    def _carry_on(self, store: RunStore) -> None:
        for change in update_verdicts(store):
            print(plain(f"Scored again, by this version's scorer: {change}"), file=sys.stderr)
        store.set_manifest(store.manifest.resumed(self.options, self.scenarios))


def _warn(warning: str) -> None:
    print(plain(f"Warning: {warning}"), file=sys.stderr, flush=True)


def _check_cluster_options(options: RunOptions) -> None:
    if (options.ray_address or "").lower().startswith("ray://"):
        raise BadInput(
            "a ray:// address (Ray Client) can't stream an episode's turns. Run errandbench on one of the cluster's "
            "nodes, with --ray-address HOST:PORT"
        )
    if find_spec("ray") is None:
        raise BadInput("--executor ray needs the ray extra: pip install '.[ray]' in a clone")
    if options.port or options.public_url or options.fixed_url or options.user == "human":
        raise BadInput("--port, --public-url, --fixed-url and --user human need one address, so not --executor ray")


def _new_folder() -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    number, folder = 1, Path("runs", stamp)
    while folder.exists():
        number += 1
        folder = Path("runs", f"{stamp}-{number}")
    return folder
