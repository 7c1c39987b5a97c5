"""The local executor: episodes played in this process."""

import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

import anyio

from errand_servers.errors import BadInput
from errand_servers.world import World
from errandbench.agents.agent import Agent, AgentContext
from errandbench.agents.playing import play
from errandbench.agents.proxies import exempt_loopback
from errandbench.core.episode import Episode
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.settings import Settings
from errandbench.core.trace import Usage
from errandbench.runs.options import RunOptions
from errandbench.runs.pricing import Pricing
from errandbench.runs.store import Recording
from errandbench.runs.telemetry import tracer

if TYPE_CHECKING:
    from errandbench.runs.hosting.endpoints import Endpoints

_SHORTEST_SECRET = 16
_QUIET_SECONDS = 1
_PATIENCE_SECONDS = 60
"""With a fixed URL: how long an agent gets to finish a turn that was cut short, and then to stop calling."""


@dataclass
class Job:
    scenario: Scenario
    trial: int
    saved: Recording | None = None
    """Where to carry on from, if not from the start."""
    on_usage: Callable[[Usage], None] = lambda usage: None
    on_turn: Callable[[Recording], None] = lambda recording: None
    """Called between turns, for scenarios that resume by turn."""

    async def episode(self, settings: Settings) -> Episode:
        if self.saved is None:
            return await Episode.start(self.scenario, settings)
        past = self.saved.trace
        with Episode(self.scenario, settings, World.from_image(self.saved.origin, self.saved.changes), past) as saved:
            episode = saved.fork(saved.turn)
        episode.trace.usage, episode.trace.user_usage, episode.trace.seconds = past.usage, past.user_usage, past.seconds
        return episode


class Executor(Protocol):
    async def play(self, job: Job) -> tuple[Result, Recording]:
        """Afterwards `job.scenario` is complete, as it should be stored."""


@dataclass
class LocalExecutor:
    agent: Agent
    options: RunOptions
    endpoints: "Endpoints | None" = None
    fixed_secret: str | None = None
    playing: list[Episode] = field(default_factory=list)
    _unsettled: str = ""
    """With a fixed URL: a task on which the agent may still be working."""

    async def play(self, job: Job) -> tuple[Result, Recording]:
        scenario = job.scenario

        def after_turn(episode: Episode) -> None:
            if scenario.resumes_by_turn and not episode.done:
                job.on_turn(Recording.of(episode))

        with await job.episode(self.options) as episode, self._listed(episode):
            episode.export_spans(tracer(), job.trial)
            context = AgentContext(episode, job.on_usage, _PATIENCE_SECONDS if self.fixed_secret else 0)
            context.priced = Pricing(self.options).priced
            if self._unsettled:
                episode.stop(
                    "error",
                    f"not played: the agent may still be working on {self._unsettled}, and with --fixed-url its calls "
                    "would land here. Resume once it has stopped",
                )
            else:
                async with self._endpoint(context) as url:
                    await play(self.agent, context, url, self.options.timeout, after_turn)
            hindered = self.options.max_turns or self.options.max_calls or self.options.faults
            plain = self.options.user == "scripted" and not hindered
            await scenario.complete(episode.trace if self.options.agent == "reference" and plain else None)
            result = episode.score()
            result.trial = job.trial
            return result, Recording.of(episode)

    @contextmanager
    def _listed(self, episode: Episode) -> Iterator[None]:
        self.playing.append(episode)
        try:
            yield
        finally:
            self.playing.remove(episode)

    @asynccontextmanager
    async def _endpoint(self, context: AgentContext) -> AsyncIterator[str]:
        if self.endpoints is None:
            yield ""
            return
        endpoint = self.endpoints.open(context.episode.toolset("assistant"), self.fixed_secret)
        try:
            yield self.endpoints.url(endpoint)
            if self.fixed_secret:
                # The next episode has the same address, so late calls must land on this one, which refuses them.
                with anyio.move_on_after(_PATIENCE_SECONDS) as waiting:
                    await endpoint.quiet_for(_QUIET_SECONDS)
                if context.left_running or waiting.cancelled_caught:
                    self._unsettled = context.episode.scenario.id
        finally:
            self.endpoints.close(endpoint)


@asynccontextmanager
async def local_executor(agent: Agent, options: RunOptions) -> AsyncIterator[LocalExecutor]:
    """With an MCP server, if the agent needs one."""
    if agent.needs_fixed_url and not options.fixed_url:
        raise BadInput("this agent can't be told an episode's MCP URL, so it needs --fixed-url and --port")
    exempt_loopback()
    executor = LocalExecutor(agent, options)
    async with AsyncExitStack() as stack:
        if agent.uses_url:
            from errandbench.runs.hosting.server import Address, mcp_only

            executor.fixed_secret = _fixed_secret(options) if options.fixed_url else None
            address = Address(options.host, options.port, options.public_url)
            executor.endpoints = await stack.enter_async_context(mcp_only(address))
        yield executor


def _fixed_secret(options: RunOptions) -> str:
    secret = os.environ.get("ERRANDBENCH_MCP_SECRET", "")
    if len(secret) < _SHORTEST_SECRET or not (secret.isascii() and secret.replace("-", "").replace("_", "").isalnum()):
        raise BadInput(f"--fixed-url needs ERRANDBENCH_MCP_SECRET: {_SHORTEST_SECRET} or more letters, digits, - or _")
    if not options.port:
        raise BadInput("--fixed-url needs --port, or the address would change with every run")
    return secret
