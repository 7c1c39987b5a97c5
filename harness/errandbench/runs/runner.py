"""Playing whatever is left of a run, and saving each episode as it finishes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import anyio

from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.trace import Usage
from errandbench.kinds.suites import balanced
from errandbench.runs.local import Executor, Job
from errandbench.runs.store import Recording, RunStore

ERRORS_IN_A_ROW = 5


class _Paused(Exception):
    """An episode that is saved between turns stops there, rather than at its distant end."""


@dataclass
class Progress:
    total: int
    finished: int = 0
    passed: int = 0
    errors: int = 0
    tokens: int = 0
    """All that the run has spent, episodes under way included."""
    tokens_of_finished: int = 0
    paused: str = ""
    """Why no further episode is being started."""
    first: Result | None = None
    """The first episode to finish since this start, which shows whether the agent is set up rightly."""

    @property
    def projected_tokens(self) -> int | None:
        judged = self.finished - self.errors
        return self.tokens_of_finished * self.total // judged if self.tokens_of_finished and judged else None

    def count(self, result: Result) -> None:
        self.finished += 1
        self.passed += result.status == "passed"
        self.errors += result.status == "error"
        self.tokens_of_finished += result.usage.tokens * (result.status != "error")


@dataclass
class Runner:
    store: RunStore
    scenarios: Sequence[Scenario]
    executor: Executor
    on_progress: Callable[[Progress], None] = lambda progress: None
    progress: Progress = field(init=False)
    _errors_in_a_row: int = 0
    _last_error: str = ""

    async def run(self) -> Progress:
        options = self.store.manifest.options
        self.progress = Progress(total=len(self.scenarios) * options.trials, tokens=self.store.tokens())
        left = self._left()
        self.on_progress(self.progress)

        async def work() -> None:
            for scenario, trial, attempts in left:
                if self._must_pause():
                    return
                with suppress(_Paused):
                    await self._play(scenario, trial, attempts)

        async with anyio.create_task_group() as group:
            for _ in range(1 if options.fixed_url or options.user == "human" else options.concurrency):
                group.start_soon(work)
        return self.progress

    def _left(self) -> Iterator[tuple[Scenario, int, int]]:
        """The episodes with no verdict yet, a whole trial at a time, and how often each has been tried."""
        options = self.store.manifest.options
        attempts: dict[tuple[str, int], int] = {}
        judged = set()
        for result in self.store.results():
            if result.status == "error":
                attempts[result.task, result.trial] = result.attempts
            else:
                judged.add((result.task, result.trial))
                self.progress.count(result)
        order = balanced(self.scenarios, options.seed)
        left = [(one, trial) for trial in range(options.trials) for one in order if (one.id, trial) not in judged]
        # Those that erred go last, or five that always do would pause every resume before it got anywhere.
        left.sort(key=lambda pair: attempts.get((pair[0].id, pair[1]), 0))
        return iter([(one, trial, attempts.get((one.id, trial), 0)) for one, trial in left])

    def _must_pause(self) -> bool:
        budget = self.store.manifest.options.max_tokens
        if self._errors_in_a_row >= ERRORS_IN_A_ROW:
            self.progress.paused = f"{ERRORS_IN_A_ROW} episodes in a row ended in error (the last: {self._last_error})"
        elif budget and self.progress.tokens >= budget:
            self.progress.paused = f"the budget of {budget:,} tokens is spent"
        return bool(self.progress.paused)

    async def _play(self, scenario: Scenario, trial: int, attempts: int) -> None:
        store = self.store
        job = Job(scenario, trial, on_usage=self._spend)
        if scenario.resumes_by_turn:
            job.saved = store.recording(scenario.id, trial)
            job.on_turn = partial(self._save_turn, scenario, trial)
        result, recording = await self.executor.play(job)
        result.attempts = attempts + 1
        store.save(job.scenario, trial, recording, result)
        self._errors_in_a_row = self._errors_in_a_row + 1 if result.status == "error" else 0
        self._last_error = result.reason
        self.progress.count(result)
        self.progress.first = self.progress.first or result
        self.on_progress(self.progress)

    def _save_turn(self, scenario: Scenario, trial: int, recording: Recording) -> None:
        self.store.save(scenario, trial, recording, None)
        if self._must_pause():
            raise _Paused

    def _spend(self, usage: Usage) -> None:
        self.progress.tokens += usage.tokens
        self.on_progress(self.progress)
