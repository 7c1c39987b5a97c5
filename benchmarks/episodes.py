"""An episode in process, as a trainer plays it: reset, list the tools, make the calls, hear the user, score."""

import asyncio
import time
from contextlib import ExitStack
from statistics import median

import errandbench
from benchmarks import echo
from benchmarks.figure import Figure
from errandbench.kinds import suites

ROUNDS = 3


def further_episode(clock=time.perf_counter):
    with ExitStack() as stack, asyncio.Runner() as runner:
        tasks = [
            (stack.enter_context(errandbench.open_episode(name)), errandbench.load_task(name)["reference"])
            for name in suites.names_in("core")
        ]
        for episode, steps in tasks:
            _play(episode, steps)
        rounds = []
        for _ in range(ROUNDS):
            ours = echoes = 0
            # The two sides take turns, task by task, so that both meet the same conditions.
            for episode, steps in tasks:
                started = clock()
                _play(episode, steps)
                ours += clock() - started
                echoes += runner.run(_echo(sum("call" in step for step in steps), clock))
            rounds.append((ours / len(tasks), echoes / len(tasks)))
    means = map(median, zip(*rounds, strict=True))
    return [Figure("a further `core` episode in process, with reset, user and score / its echo calls", *means, "ms", 6)]


def _play(episode, steps):
    episode.reset()
    assert episode.tools and episode.system and episode.messages
    for step in steps:
        if "call" in step:
            episode.call(step["call"], step["arguments"])
        else:
            episode.end_turn(step["say"])
    assert episode.score()["status"] == "passed"


async def _echo(count, clock):
    async with echo.client(echo.server()) as client:
        # Connecting and the first call are left out, as they would make the baseline easier to meet.
        await client.call_tool("echo", echo.ARGUMENTS)
        started = clock()
        for _ in range(count):
            await client.call_tool("echo", echo.ARGUMENTS)
        return clock() - started
