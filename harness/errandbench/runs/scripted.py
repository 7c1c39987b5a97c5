"""A scripted agent's episodes on every core. Only this process writes the store, so none counts twice."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import anyio

from errandbench.agents.specs import SCRIPTED, agent_for
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.runs.local import Job, LocalExecutor
from errandbench.runs.options import RunOptions
from errandbench.runs.store import Recording
from errandbench.runs.telemetry import records_spans
from errandbench.runs.workers import NotDone, Workers


def can_be_shared(options: RunOptions) -> bool:
    """Any other agent or user mostly waits, and keeps its state in this process, as a tracer does."""
    scripted = options.agent in SCRIPTED and options.user == "scripted"
    return scripted and options.executor == "local" and not options.fixed_url and not records_spans()


@dataclass
class SharingExecutor:
    """Each episode goes to whoever is free first: a worker, or this process."""

    local: LocalExecutor
    workers: Workers
    _here: asyncio.Lock = field(default_factory=asyncio.Lock)
    _completed: dict[str, Scenario] = field(default_factory=dict)
    """As workers sent them back, so that a later trial need not complete them again."""

    async def play(self, job: Job) -> tuple[Result, Recording]:
        job.scenario = self._completed.get(job.scenario.id, job.scenario)
        offered = self.workers.submit(_play, self.local.options, job.scenario, job.trial, job.saved)
        elsewhere = asyncio.wrap_future(offered)
        free: asyncio.Future[Any] = asyncio.ensure_future(self._here.acquire())
        try:
            await asyncio.wait([elsewhere, free], return_when=asyncio.FIRST_COMPLETED)
            # This succeeds only if no worker has taken the episode yet.
            if offered.cancel():
                return await self.local.play(job)
        except BaseException:
            elsewhere.cancel()
            raise
        finally:
            if not free.cancel():
                self._here.release()
        with suppress(NotDone):
            job.scenario, result, recording = await elsewhere
            self._completed[job.scenario.id] = job.scenario
            return result, recording
        return await self.local.play(job)


def _play(
    options: RunOptions, scenario: Scenario, trial: int, saved: Recording | None
) -> tuple[Scenario, Result, Recording]:
    executor = LocalExecutor(agent_for(options.agent, options), options)
    return scenario, *anyio.run(executor.play, Job(scenario, trial, saved))
