"""The tasks that every adapter plays, and the verdict that `run` gives their reference."""

from functools import cache

import errandbench

SEVERAL_TURNS = ["hard-001", "everyday-001"]
"""In both the user has to act before the work can be done. The second ends with a debrief."""


@cache
def reference_of(task):
    return errandbench.load_task(task)["reference"]


def verdict(result):
    """All of a result but what depends on the agent's model, or on the way that it was asked for."""
    return {name: value for name, value in result.items() if name not in ("usage", "done")}


def verdict_of_run(task, folder):
    (result,) = errandbench.run(tasks=[task], out=folder / "reference").summary["results"]
    assert result["status"] == "passed"
    assert result["turns"] > 1 and result["user_calls"]
    assert bool(result["claims"]) == task.startswith("everyday")
    return verdict(result)
