"""The Ray executor. Each episode is one Ray task, and only this process writes the store, so none counts twice."""

import logging
import os
import queue
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ray
from anyio.from_thread import start_blocking_portal
from ray.exceptions import RayError, RayTaskError

from errand_servers import plugins
from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent
from errandbench.agents.specs import agent_for
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.runs.local import Job, local_executor
from errandbench.runs.options import RunOptions
from errandbench.runs.store import Recording

_TRIES = 3
_CPUS_PER_EPISODE = 0.25
"""An episode mostly waits for its agent."""


@dataclass
class _Setup:
    """What a node needs to run the agent. Keys and header values come from the node's own environment."""

    options: RunOptions
    folder: Path
    function_agent: Agent | None
    plugins: list[str]

    def agent(self) -> Agent:
        if self.folder.is_dir():
            os.chdir(self.folder)
        plugins.load(self.plugins)
        return self.function_agent or agent_for(self.options.agent, self.options)

    def options_here(self) -> RunOptions:
        # An agent on another machine must be told this node's address, and not the driver's.
        if self.options.host not in ("0.0.0.0", "::"):
            return self.options
        return self.options.model_copy(update={"host": ray.util.get_node_ip_address()})  # type: ignore[no-untyped-call]


def _try_agent(setup: _Setup, scenarios: list[Scenario]) -> str | None:
    try:
        agent = setup.agent()
        for scenario in scenarios:
            agent.accept(scenario)
    except BadInput as error:
        return str(error)
    return None


def _play_on_node(setup: _Setup, scenario: Scenario, trial: int, saved: Recording | None) -> Iterator[tuple[str, Any]]:
    """Yields the episode's news as it comes, so that the driver can count tokens and save between turns."""
    news: queue.SimpleQueue[tuple[str, Any] | None] = queue.SimpleQueue()

    def after_turn(recording: Recording) -> None:
        news.put(("turn", replace(recording, trace=recording.trace.model_copy(deep=True))))

    async def play() -> tuple[Result, Recording]:
        job = Job(scenario, trial, saved, lambda usage: news.put(("usage", usage)), after_turn)
        async with local_executor(setup.agent(), setup.options_here()) as executor:
            return await executor.play(job)

    with start_blocking_portal() as portal:
        outcome = portal.start_task_soon(play)
        outcome.add_done_callback(lambda _: news.put(None))
        while True:
            # Ray cancels a task by interrupting this thread, which an endless wait wouldn't notice.
            with suppress(queue.Empty):
                if (item := news.get(timeout=0.2)) is None:
                    break
                yield item
        yield "done", (scenario, *outcome.result())


@dataclass
class RayExecutor:
    setup: _Setup
    task: Any

    async def play(self, job: Job) -> tuple[Result, Recording]:
        for _ in range(_TRIES):
            try:
                return await self._try(job)
            except RayTaskError as error:
                return await self._no_verdict(job, f"a Ray node couldn't play the episode: {error.cause}")
            except RayError as error:
                loss = type(error).__name__
        return await self._no_verdict(job, f"the episode's Ray worker was lost {_TRIES} times ({loss})")

    async def _try(self, job: Job) -> tuple[Result, Recording]:
        stream = self.task.remote(self.setup, job.scenario, job.trial, job.saved)
        try:
            while True:
                kind, content = await (await anext(stream))
                if kind == "usage":
                    job.on_usage(content)
                elif kind == "turn":
                    job.saved = content
                    job.on_turn(content)
                else:
                    job.scenario, result, recording = content
                    return result, recording
        except BaseException:
            ray.cancel(stream)
            raise

    async def _no_verdict(self, job: Job, reason: str) -> tuple[Result, Recording]:
        with await job.episode(self.setup.options) as episode:
            episode.stop("error", reason)
            return episode.score().model_copy(update={"trial": job.trial}), Recording.of(episode)


@asynccontextmanager
async def ray_executor(
    agent: Agent | None, options: RunOptions, scenarios: list[Scenario]
) -> AsyncIterator[RayExecutor]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ours = not ray.is_initialized()
    try:
        if ours:
            ray.init(
                options.ray_address or "local",
                log_to_driver=False,
                logging_level=logging.ERROR,
                include_dashboard=False,
            )
    except (ConnectionError, ValueError) as error:
        raise BadInput(f"can't use the Ray cluster at {options.ray_address}: {error}") from None
    try:
        setup = _Setup(options, Path.cwd(), agent, list(plugins.GIVEN))
        # The agent need not exist on this machine, so it is a node that checks it.
        trial = ray.remote(num_cpus=_CPUS_PER_EPISODE)(_try_agent).remote(setup, scenarios)
        if complaint := await trial:
            raise BadInput(f"on a Ray node: {complaint}")
        spread = ray.remote(num_cpus=_CPUS_PER_EPISODE, max_retries=0, scheduling_strategy="SPREAD")
        yield RayExecutor(setup, spread(_play_on_node))
    finally:
        if ours:
            ray.shutdown()
