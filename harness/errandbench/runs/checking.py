"""Checking many tasks, on every core."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import anyio

from errand_servers import plugins
from errandbench.core.results import CheckResult
from errandbench.kinds import suites

_WORTH_A_PROCESS = 4


def check_each(names: Sequence[str], seed: int) -> Iterator[list[CheckResult]]:
    workers = min(os.cpu_count() or 1, len(names) // _WORTH_A_PROCESS)
    if workers <= 1:
        yield from map(partial(_check, seed=seed), names)
        return
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context("spawn"), plugins.load, (list(plugins.GIVEN),)
    ) as pool:
        yield from pool.map(partial(_check, seed=seed), names)


def _check(name: str, seed: int) -> list[CheckResult]:
    scenario = suites.find(name, seed)
    return anyio.run(suites.kind_named(scenario.kind).check, scenario)
