"""Playing whatever is left of a run, and saving each episode as it finishes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import anyio

from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.text import dollars
from errandbench.core.trace import Usage
from errandbench.kinds.suites import balanced
from errandbench.runs.local import Executor, Job
from errandbench.runs.options import flag
from errandbench.runs.pricing import Pricing
from errandbench.runs.store import Recording, RunStore

ERRORS_IN_A_ROW = 5
_BUDGETS = ("max_tokens", "max_cost")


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
    dollars: float = 0
    """The same, as far as it has a price."""
    of_finished: Usage = field(default_factory=Usage)
    """What the episodes with a verdict have spent."""
    paused: str = ""
    """Why no further episode is being started."""
    first: Result | None = None
    """The first episode to finish since this start, which shows whether the agent is set up rightly."""

    @property
    def projected_tokens(self) -> int | None:
        tokens = self.of_finished.tokens
        return tokens * self.total // (self.finished - self.errors) if tokens else None

    @property
    def projected_dollars(self) -> float | None:
        cost = self.of_finished.cost_usd
        return None if cost is None else cost * self.total / (self.finished - self.errors)

    def spend(self, usage: Usage) -> None:
        self.tokens += usage.tokens
        self.dollars = round(self.dollars + (usage.cost_usd or 0), 9)

    def count(self, result: Result) -> None:
        self.finished += 1
        self.passed += result.status == "passed"
        self.errors += result.status == "error"
        if result.status != "error":
            self.of_finished += result.usage


@dataclass
class Runner:
    store: RunStore
    scenarios: Sequence[Scenario]
    executor: Executor
    on_progress: Callable[[Progress], None] = lambda progress: None
    on_warning: Callable[[str], None] = lambda warning: None
    at_once: int | None = None
    """In place of the run's own concurrency."""
    progress: Progress = field(init=False)
    _uncounted: set[str] = field(default_factory=set)
    """The budgets that have been warned about."""
    _errors_in_a_row: int = 0
    _last_error: str = ""

    async def run(self) -> Progress:
        options = self.store.manifest.options
        self.progress = Progress(total=len(self.scenarios) * options.trials)
        for usage in self.store.usages():
            self._count(usage)
        if silence := Pricing(options).silence():
            self._warn(silence, *_BUDGETS)
        left = self._left()
        self.on_progress(self.progress)

        async def work() -> None:
            for scenario, trial, attempts in left:
                if self._must_pause():
                    return
                with suppress(_Paused):
                    await self._play(scenario, trial, attempts)

        async with anyio.create_task_group() as group:
            for _ in range(1 if options.fixed_url or options.user == "human" else self.at_once or options.concurrency):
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
        options = self.store.manifest.options
        if self._errors_in_a_row >= ERRORS_IN_A_ROW:
            self.progress.paused = f"{ERRORS_IN_A_ROW} episodes in a row ended in error (the last: {self._last_error})"
        elif options.max_tokens and self.progress.tokens >= options.max_tokens:
            self.progress.paused = f"the budget of {options.max_tokens:,} tokens is spent, so raise --max-tokens"
        elif options.max_cost and self.progress.dollars >= options.max_cost:
            self.progress.paused = f"the budget of {dollars(options.max_cost)} is spent, so raise --max-cost"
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
        if result.turns and not result.usage.tokens:
            self._warn(f"the agent reported no usage on {result.task}", *_BUDGETS)
        self.progress.count(result)
        self.progress.first = self.progress.first or result
        self.on_progress(self.progress)

    def _save_turn(self, scenario: Scenario, trial: int, recording: Recording) -> None:
        self.store.save(scenario, trial, recording, None)
        if not recording.trace.usage.tokens:
            self._warn(f"the agent reported no usage on {scenario.id}", *_BUDGETS)
        if self._must_pause():
            raise _Paused

    def _spend(self, usage: Usage) -> None:
        self._count(usage)
        self.on_progress(self.progress)

    def _count(self, usage: Usage) -> None:
        self.progress.spend(usage)
        if usage.unpriced:
            self._warn(usage.unpriced, *(["max_cost"] if usage.tokens else _BUDGETS))

    def _warn(self, why: str, *budgets: str) -> None:
        for budget in budgets:
            if getattr(self.store.manifest.options, budget) and budget not in self._uncounted:
                self._uncounted.add(budget)
                self.on_warning(f"{flag(budget)} can't be counted, so it may not stop this run: {why}")
