"""Running a suite, and reading a stored run."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from anyio.from_thread import start_blocking_portal

from errand_servers.errors import BadInput
from errandbench.agents.function import FunctionAgent
from errandbench.interfaces.launch import Launch
from errandbench.runs.store import RunStore
from errandbench.runs.summary import summarize
from errandbench.runs.workers import Workers


class Run:
    """A stored run. Get one from `run` or `load_run`."""

    def __init__(self, folder: Path, summary: dict[str, Any]) -> None:
        self.folder = folder
        self.summary = summary
        """What `summary.json` holds."""

    def transcript(self, task: str, trial: int = 0) -> list[dict[str, Any]]:
        """An episode's turns, each with `user`, `user_actions`, `calls` and `assistant`."""
        with RunStore(self.folder) as store:
            recording = store.recording(task, trial)
        if recording is None:
            raise BadInput(f"{self.folder} has no episode of task {task!r}, trial {trial}")
        trace = recording.trace

        def steps(turn: int, actor: str) -> list[dict[str, Any]]:
            own = (step for step in trace.steps if (step.turn, step.actor) == (turn, actor))
            return [step.model_dump(include={"tool", "arguments", "result", "error"}) for step in own]

        return [
            {
                "user": turn.user,
                "user_actions": steps(number, "user"),
                "calls": steps(number, "assistant"),
                "assistant": turn.assistant,
            }
            for number, turn in enumerate(trace.turns)
        ]


def run(
    suite: str | None = None,
    *,
    agent: str | Callable[[dict[str, Any]], Any] | None = None,
    tasks: Sequence[str | os.PathLike[str]] = (),
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    **options: Any,
) -> Run:
    """As `errandbench run`. `agent` is a spec or a function; `options` are the other flags, such as `trials=3`."""
    if isinstance(tasks, str | os.PathLike):
        tasks = [tasks]
    connector = None
    if callable(agent):
        connector = FunctionAgent(agent)
        agent = f"python:{agent.__module__}:{getattr(agent, '__qualname__', type(agent).__qualname__)}"
    given = {"suite": suite, "agent": agent, "tasks": [os.fspath(task) for task in tasks] or None, **options}
    chosen = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in given.items()
        if value is not None
    }
    with Workers() as workers:
        launch = Launch.plan(chosen, None if out is None else Path(out), resume, connector, workers)
        # On a loop of its own, so that it also works where one is already running, as in a notebook.
        with start_blocking_portal() as portal:
            return Run(launch.folder, portal.call(launch.run))


def load_run(folder: str | os.PathLike[str]) -> Run:
    with RunStore(Path(folder)) as store:
        return Run(store.folder, summarize(store))
