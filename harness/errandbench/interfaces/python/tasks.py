"""Tasks as plain data."""

import os
from typing import Any

from anyio.from_thread import start_blocking_portal

from errandbench.kinds import suites


def load_task(task: str | os.PathLike[str], *, seed: int = 0) -> dict[str, Any]:
    """A built-in task or a task file, in the task file format. Edit it freely and hand it to `open_episode`."""
    scenario = suites.find(os.fspath(task), seed)
    with start_blocking_portal() as portal:
        portal.call(scenario.complete)
    return scenario.as_data()
