"""What a suite costs for each call of its reference. As a program, it generates, plays and scores one suite."""

import sys
import time
from statistics import median

import anyio

from benchmarks.figure import Figure
from benchmarks.processes import measure
from errandbench.agents.playing import rehearse
from errandbench.kinds import suites

ROUNDS = 3


def everyday_per_call():
    # Each in a new process, or one suite would find the other's bases already built.
    rounds = [
        [float(measure(sys.executable, "-m", "benchmarks.suites", suite)[2]) for suite in ("everyday", "core")]
        for _ in range(ROUNDS)
    ]
    medians = map(median, zip(*rounds, strict=True))
    return [Figure("generating and playing `everyday`, for each call / the same for `core`", *medians, "ms", 1)]


async def _cpu_seconds_per_call(suite):
    started, calls = time.process_time(), 0
    for scenario in suites.select(suite):
        with await rehearse(scenario, scenario.solve) as episode:
            await scenario.complete(episode.trace)
            result = episode.score()
        assert result.status == "passed"
        calls += result.assistant_calls
    return (time.process_time() - started) / calls


if __name__ == "__main__":
    print(anyio.run(_cpu_seconds_per_call, sys.argv[1]))
