"""Every call of core's reference solutions, each followed by an echo call so that both meet the same conditions."""

import time
from contextlib import asynccontextmanager
from statistics import median

import anyio
import uvicorn

from benchmarks import echo
from benchmarks.figure import Figure
from errand_fixtures.task import Say
from errandbench.agents.agent import AgentContext
from errandbench.core.episode import Episode
from errandbench.kinds import suites
from errandbench.runs.hosting.server import Address, mcp_only


def tool_calls():
    return anyio.run(_both_transports)


async def _both_transports():
    scenarios = suites.select("core")
    for scenario in scenarios:
        await scenario.complete()
    async with echo.client(echo.server()) as bare:
        in_memory = await _medians(scenarios, lambda episode: AgentContext(episode).connect(), bare)
    async with mcp_only(Address("127.0.0.1", 0)) as endpoints, _echo_over_http() as url, echo.client(url) as bare:
        over_http = await _medians(
            scenarios, lambda one: echo.client(endpoints.url(endpoints.open(one.toolset("assistant")))), bare
        )
    return [
        Figure("median tool call, in memory / echo", *in_memory, "ms", 3),
        Figure("median tool call, over HTTP / echo", *over_http, "ms", 1.5),
    ]


async def _medians(scenarios, connect, bare):
    ours, echoes = [], []
    for scenario in scenarios:
        with await Episode.start(scenario) as episode:
            async with connect(episode) as client:
                for step in scenario.task.reference:
                    if isinstance(step, Say):
                        await episode.end_turn(step.say)
                    else:
                        ours.append(await _timed(client, step.call, step.arguments))
                        echoes.append(await _timed(bare, "echo", echo.ARGUMENTS))
            assert episode.score().status == "passed"
    return median(ours), median(echoes)


async def _timed(client, tool, arguments):
    started = time.perf_counter()
    await client.call_tool(tool, arguments)
    return time.perf_counter() - started


@asynccontextmanager
async def _echo_over_http():
    address = Address("127.0.0.1", 0)
    app = echo.server().streamable_http_app(json_response=True, stateless_http=True)
    server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="error"))
    with address.listen() as listener:
        async with anyio.create_task_group() as group:
            group.start_soon(server.serve, [listener])
            yield address.url + "/mcp"
            server.should_exit = True
