"""Many episodes at once."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice, pairwise
from pathlib import Path

import anyio
import httpx

from benchmarks.figure import Figure
from benchmarks.processes import ERRANDBENCH, measure
from errandbench.kinds import suites
from errandbench.runs.options import RunOptions
from errandbench.runs.planning import chosen_tasks

_SAMPLE = 100


def concurrent_episodes():
    turns, calls = {}, {}
    for scenario in chosen_tasks(RunOptions(suite="core", sample=_SAMPLE)):
        anyio.run(scenario.complete)
        steps = scenario.as_data()["reference"]
        ends = [index + 1 for index, step in enumerate(steps) if "say" in step]
        turns[scenario.task.message] = [steps[start:end] for start, end in pairwise([0, *ends])]
        calls[scenario.id] = len(steps) - len(ends)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "turns.json").write_text(json.dumps(turns))
        command = [sys.executable, "-m", "benchmarks.slow_agent", f"{folder}/turns.json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as agent:
            try:
                run = [ERRANDBENCH, "run", "--agent", agent.stdout.readline().strip(), "--fail-under", "1", "--out"]
                alone = measure(*run, f"{folder}/alone", "--task", max(calls, key=calls.get))[0]
                many = f"--suite core --sample {_SAMPLE} --trials 2 --concurrency 200".split()
                together = measure(*run, f"{folder}/together", *many)[0]
            finally:
                agent.terminate()
    return [Figure("200 episodes at once, 1 s before each call / the longest alone", together, alone, "s", 1.25)]


def live_episodes():
    environment = os.environ | {"ERRANDBENCH_TOKEN": "bench"}
    with subprocess.Popen([ERRANDBENCH, "serve", "--port", "0"], stdout=subprocess.PIPE, env=environment) as server:
        try:
            url = server.stdout.readline().split()[-1].decode()
            with httpx.Client(base_url=url, headers={"Authorization": "Bearer bench"}, timeout=60) as http:
                # Once through, so that the bases and every import are in the figure for an empty server.
                for task in suites.SUITES["core"].task_ids:
                    _delete(http, _create(http, task))
                empty = _resident(server)
                episodes = [_create(http, task) for task in islice(cycle(suites.SUITES["core"].task_ids), 1000)]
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
