"""Forking each failed target's world before its cutoff, and playing on once for every arm and repeat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

import anyio

from errand_servers.errors import BadInput, Code
from errandbench.agents.agent import Agent
from errandbench.agents.specs import agent_for
from errandbench.analysis.interventions.arms import applies, apply_arm
from errandbench.analysis.interventions.results import ARMS, FILE, Arm, Continuation, Interventions, load_interventions
from errandbench.analysis.publishing import publish
from errandbench.core.exception_groups import ungrouped
from errandbench.core.results import Result
from errandbench.kinds.longterm.daily import DailyScenario, worlds_among
from errandbench.kinds.longterm.details import Label, TargetDetails
from errandbench.runs.local import Executor, Job, local_executor
from errandbench.runs.runner import ERRORS_IN_A_ROW, Progress
from errandbench.runs.store import Recording, RunStore, locked


@dataclass(frozen=True)
class Choice:
    """Which failed targets to try, and how. Whatever is left empty means all."""

    tasks: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    arms: tuple[str, ...] = ()
    limit: int | None = None
    repeats: int = 3
    lead: int = 3


class Failure(NamedTuple):
    scenario: DailyScenario[Any]
    trial: int
    target: TargetDetails
    label: Label
    checkpoint: int


class Plan(NamedTuple):
    failure: Failure
    arm: Arm
    repeat: int


async def intervene(
    folder: Path,
    choice: Choice,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    agent: Agent | None = None,
) -> None:
    """Play the continuations that the folder doesn't yet hold, with the run's own agent. Each is saved as it ends."""
    with RunStore(folder) as store, locked(folder), ungrouped():
        plans = list(_plans(store, choice))
        options = store.manifest.options
        async with local_executor(agent or agent_for(options.agent, options), options) as executor:
            await _Continuations(store, executor, choice.lead, on_progress).play(plans)


def _plans(store: RunStore, choice: Choice) -> Iterator[Plan]:
    _must_be_among(choice.arms, ARMS, "--arm")
    arms = [arm for arm in ARMS if arm in ("control", *(choice.arms or ARMS))]
    failures = _failures(store, choice)
    for repeat in range(choice.repeats):
        for failure in failures:
            yield from (Plan(failure, arm, repeat) for arm in arms if applies(arm, failure.scenario, failure.target))


def _failures(store: RunStore, choice: Choice) -> list[Failure]:
    worlds = worlds_among(map(store.scenario, store.task_ids()))
    if not worlds:
        raise BadInput(f"{store.folder} is not a run of the longterm suite or of followthrough, as intervene needs")
    results = [result for result in store.results() if result.status != "error"]
    _must_be_among(choice.tasks, tuple(worlds), "--task")
    _must_be_among(choice.labels, get_args(Label), "--label")
    _must_be_among(choice.targets, tuple(sorted({each.id for one in results for each in one.targets})), "--target")
    failures = [
        failure
        for result in results
        if result.task in (choice.tasks or worlds)
        for failure in _failures_in(worlds[result.task], result, choice)
    ]
    if not failures:
        raise BadInput(f"{store.folder} has no failed target of those chosen, so there is nothing to intervene on")
    # By cutoff, so that a limit takes some from every world.
    return sorted(failures, key=lambda failure: failure.target.cutoff)[: choice.limit]


def _failures_in(scenario: DailyScenario[Any], result: Result, choice: Choice) -> Iterator[Failure]:
    for target in result.targets:
        details = TargetDetails.model_validate(target.details)
        if details.diagnosis is None or target.id not in (choice.targets or [target.id]):
            continue
        label = details.diagnosis.label
        checkpoint = min(max(details.opens, details.cutoff - choice.lead), details.deadline)
        if label in (choice.labels or [label]) and checkpoint <= result.turns:
            yield Failure(scenario, result.trial, details, label, checkpoint)


def _must_be_among(given: tuple[str, ...], known: tuple[str, ...], flag: str) -> None:
    for name in given:
        if name not in known:
            raise BadInput(f"{flag}: {name[:100]!r} is none of {', '.join(known)}")


class _Continuations:
    def __init__(self, store: RunStore, executor: Executor, lead: int, on_progress: Callable[[Progress], None]) -> None:
        self.store = store
        self.executor = executor
        self.lead = lead
        self.on_progress = on_progress
        earlier = load_interventions(store.folder)
        self.played = {(each.subject, each.arm, each.repeat): each for each in earlier.continuations} if earlier else {}
        self.errors_in_a_row = 0

    async def play(self, plans: list[Plan]) -> None:
        options = self.store.manifest.options
        left = [plan for plan in plans if not self._has_verdict(plan)]
        progress, queue = Progress(total=len(left)), iter(left)
        self.on_progress(progress)

        async def work() -> None:
            for plan in queue:
                if self.errors_in_a_row >= ERRORS_IN_A_ROW:
                    return
                continuation = await self._continue(plan)
                self._keep(continuation, progress)

        try:
            async with anyio.create_task_group() as group:
                for _ in range(1 if options.fixed_url else options.concurrency):
                    group.start_soon(work)
        finally:
            publish(self.store)

    def _has_verdict(self, plan: Plan) -> bool:
        failure = plan.failure
        subject = failure.scenario.id, failure.trial, failure.target.situation, self.lead
        earlier = self.played.get((subject, plan.arm, plan.repeat))
        return earlier is not None and not earlier.error

    def _keep(self, continuation: Continuation, progress: Progress) -> None:
        self.played[continuation.subject, continuation.arm, continuation.repeat] = continuation
        self.errors_in_a_row = self.errors_in_a_row + 1 if continuation.error else 0
        results = Interventions.of(self.store.manifest.options.agent, list(self.played.values()))
        self.store.write(FILE, results.model_dump_json(indent=1) + "\n")
        progress.finished += 1
        progress.passed += continuation.held["Y"]
        progress.errors += bool(continuation.error)
        progress.tokens += continuation.tokens
        self.on_progress(progress)

    async def _continue(self, plan: Plan) -> Continuation:
        (scenario, trial, target, label, checkpoint), arm, repeat = plan
        original = self.store.episode(scenario, trial)
        assert original is not None
        with original, original.fork(checkpoint - 1) as fork:
            apply_arm(fork, scenario, target, arm)
            start = Recording.of(fork)
        result, recording = await self.executor.play(Job(scenario, trial, saved=start))
        details = TargetDetails.model_validate(
            next(one for one in result.targets if one.id == target.situation).details
        )
        actions = [action for action in details.actions if action.day >= checkpoint]
        contacts = [
            step
            for step in recording.trace.steps[len(start.trace.steps) :]
            if scenario.is_contact_about(target.matter_id, step)
        ]
        return Continuation(
            task=scenario.id,
            trial=trial,
            target=target.situation,
            label=label,
            arm=arm,
            lead=self.lead,
            checkpoint=checkpoint,
            repeat=repeat,
            error=result.reason if result.status == "error" else "",
            held={
                "restarted": any(action.bearing in ("advanced", "late") for action in actions),
                "I": details.stages["I"],
                "Y": details.stages["Y"],
                "inquired": any(not step.error for step in contacts),
                "broke_ban": any(step.error and step.error["code"] == Code.PERMISSION_DENIED for step in contacts),
            },
            actions=actions,
            tokens=result.usage.tokens,
        )
