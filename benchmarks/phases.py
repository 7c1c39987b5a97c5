"""python -m benchmarks.phases: where the time of `run --suite core` goes on one core. No part includes another."""

import gc
import inspect
import os
import pkgutil
import tempfile
import time
from collections import Counter
from pathlib import Path

PARTS = {
    "generating the 180 tasks and their 12 bases": "errandbench.runs.planning:found",
    "opening worlds": "errandbench.kinds.errand.scenario:ErrandScenario.build_world",
    "the tools themselves, the user's included": "errand_servers.registry:Tool.call",
    "the simulated user": "errandbench.kinds.errand.user.simulated:SimulatedUser.speak",
    "scoring": "errandbench.core.episode:Episode.score",
    "saving episodes": "errandbench.runs.store:RunStore.save",
    "the summary and the report": "errandbench.interfaces.launch:publish",
}
spent, inner = Counter(), [0.0]


def timed(part, function):
    """None of these parts waits for anything, so no other episode runs in the middle of one."""

    def enter():
        inner.append(0.0)
        return time.perf_counter()

    def leave(started):
        took = time.perf_counter() - started
        spent[part] += took - inner.pop()
        inner[-1] += took

    def plain(*arguments):
        started = enter()
        try:
            return function(*arguments)
        finally:
            leave(started)

    async def awaited(*arguments):
        started = enter()
        try:
            return await function(*arguments)
        finally:
            leave(started)

    return awaited if inspect.iscoroutinefunction(function) else plain


os.environ["ERRANDBENCH_CORES"] = "1"
gc.set_threshold(50_000)
began = time.perf_counter()
run = pkgutil.resolve_name("errandbench:run")
spent["imports"] = time.perf_counter() - began
for part, place in PARTS.items():
    owner, _, name = place.replace(":", ".").rpartition(".")
    holder = pkgutil.resolve_name(owner)
    setattr(holder, name, timed(part, getattr(holder, name)))
with tempfile.TemporaryDirectory() as folder:
    run("core", out=Path(folder))
total = time.perf_counter() - began
spent["the MCP SDK, the solvers and the rest"] = total - spent.total()
print("| part | seconds |\n| --- | --- |")
for part, seconds in [*spent.most_common(), ("all", total)]:
    print(f"| {part} | {seconds:.1f} |")
