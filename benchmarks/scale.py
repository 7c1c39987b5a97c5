"""Many episodes at once."""

import os
import re
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import anyio
import httpx
import httpx2
from mcp.client.streamable_http import streamable_http_client

from benchmarks import echo
from benchmarks.figure import Figure
from benchmarks.processes import ERRANDBENCH
from errand_fixtures.task import Say
from errandbench import suites
from errandbench.agents.function import FunctionAgent
from errandbench.runs.launch import Launch, chosen_tasks
from errandbench.runs.options import RunOptions

_TWO_HUNDRED = {"suite": "core", "sample": 100, "trials": 2, "concurrency": 200}


def concurrent_episodes():
    return anyio.run(_together_and_alone)


async def _together_and_alone():
    scenarios = chosen_tasks(RunOptions(**_TWO_HUNDRED))
    turns = {}
    for scenario in scenarios:
        await scenario.complete()
        turns[scenario.task.message] = own = [[]]
        for step in scenario.task.reference:
            own[-1].append(step)
            own += [[]] * isinstance(step, Say)
    longest = max(scenarios, key=lambda one: sum(not isinstance(step, Say) for step in one.task.reference))

    async with httpx2.AsyncClient(timeout=60, limits=httpx2.Limits(max_connections=None)) as http:

        async def slow_agent(turn):
            *calls, say = turns[turn["messages"][0]["content"]][turn["turn"]]
            async with echo.client(streamable_http_client(turn["mcp_url"], http_client=http)) as client:
                for step in calls:
                    await anyio.sleep(1)
                    await client.call_tool(step.call, step.arguments)
            return say.say

        together = await _timed_run(slow_agent, _TWO_HUNDRED)
        alone = await _timed_run(slow_agent, {"tasks": [longest.id]})
    return [
        Figure("200 episodes at once over HTTP, 1 s before each call / the longest alone", together, alone, "s", 1.25)
    ]


async def _timed_run(agent, options):
    with tempfile.TemporaryDirectory() as folder:
        launch = Launch.plan(options | {"agent": "slow"}, Path(folder), False, FunctionAgent(agent))
        started = time.perf_counter()
        summary = await launch.run()
        assert summary["task_completion"] == 1
        return time.perf_counter() - started


def live_episodes():
    environment = os.environ | {"ERRANDBENCH_TOKEN": "bench"}
    with subprocess.Popen([ERRANDBENCH, "serve", "--port", "0"], stdout=subprocess.PIPE, env=environment) as server:
        try:
            url = server.stdout.readline().split()[-1].decode()
            with httpx.Client(base_url=url, headers={"Authorization": "Bearer bench"}, timeout=60) as http:
                # Once through, so that the bases and every import are in the figure for an empty server.
                for task in suites.SUITES["core"]:
                    _delete(http, _create(http, task))
                empty = _resident(server)
                episodes = [_create(http, task) for task in islice(cycle(suites.SUITES["core"]), 1000)]
                full = _resident(server)
                for episode in episodes:
                    _delete(http, episode)
                time.sleep(2)
                emptied = _resident(server)
        finally:
            server.terminate()
    return [
        Figure("memory of a server with 1,000 live episodes / the limit", full, 1.5e9, "MB", 1),
        Figure("memory still held once they are deleted / what they took", emptied - empty, full - empty, "MB", 0.25),
    ]


def _create(http, task):
    episode = http.post("/api/episodes", json={"task": task}).json()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "browse_items"}}
    http.post(
        episode["mcp_url"], json=call, headers={"Accept": "application/json, text/event-stream"}
    ).raise_for_status()
    return episode["id"]


def _delete(http, episode):
    http.delete(f"/api/episodes/{episode}").raise_for_status()


def _resident(process):
    return 1024 * int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
