"""Each suite as an Inspect AI task: `inspect eval errandbench/everyday`. Inspect loads this by its entry point."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import anyio
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    get_model,
)
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo, ToolParams
from inspect_ai.util import LimitExceededError

from errand_servers.errors import Code, Refusal
from errandbench.agents.agent import Agent, AgentContext, AgentFailed, TakeTurn
from errandbench.agents.playing import play
from errandbench.core.episode import Episode
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.statistics.figures import figures
from errandbench.interfaces import direct
from errandbench.kinds import suites
from errandbench.runs.options import RunOptions
from errandbench.runs.planning import chosen_tasks
from errandbench.runs.telemetry import tracer

_RESULT = "errandbench:result"
_UNREADABLE_IN_A_ROW = 8
"""Replies whose calls all have broken JSON. The episode's limit on calls never sees them."""


@dataclass
class _InspectModel(Agent):
    """The model that Inspect was given. Its conversation is the sample's, so Inspect's viewer shows it."""

    state: TaskState
    known: int = 0
    """How many of the episode's messages the sample's conversation holds."""

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        async def take_turn(turn: dict[str, Any]) -> str:
            try:
                self._catch_up(turn)
                return await self._work(context.episode)
            except LimitExceededError as limit:
                raise AgentFailed(f"Inspect's {limit.type} limit was reached") from None

        yield take_turn

    def _catch_up(self, turn: dict[str, Any]) -> None:
        said = turn["messages"]
        # Anything but one more message is a fresh conversation, as on each day of a 60-day world.
        carries_on = len(said) == self.known + 1 > 1
        kept = [message for message in self.state.messages if message.role != "system"] if carries_on else []
        for message in said[-1:] if carries_on else said:
            speaker = ChatMessageUser if message["role"] == "user" else ChatMessageAssistant
            kept.append(speaker(content=message["content"]))
        self.known = len(said) + 1
        briefing = [ChatMessageSystem(content=turn["system"])] if turn["system"] else []
        self.state.messages = [*briefing, *kept]

    async def _work(self, episode: Episode) -> str:
        unreadable = 0
        while unreadable < _UNREADABLE_IN_A_ROW:
            tools = [
                ToolInfo(
                    name=tool["name"], description=tool["description"], parameters=ToolParams(**tool["input_schema"])
                )
                for tool in await direct.list_tools(episode)
            ]
            output = self.state.output = await get_model().generate(self.state.messages, tools)
            if output.stop_reason in ("model_length", "content_filter"):
                raise AgentFailed(f"the model stopped with {output.stop_reason}")
            self.state.messages.append(output.message)
            calls = output.message.tool_calls
            if not calls:
                return str(output.completion)
            for call in calls:
                told = json.dumps(await _carry_out(episode, call), ensure_ascii=False, separators=(",", ":"))
                self.state.messages.append(ChatMessageTool(content=told, tool_call_id=call.id, function=call.function))
            unreadable = unreadable + 1 if all(call.parse_error for call in calls) else 0
        raise AgentFailed(f"{_UNREADABLE_IN_A_ROW} replies in a row had only calls that can't be read")


async def _carry_out(episode: Episode, call: ToolCall) -> dict[str, Any]:
    """Not through Inspect's own executor, which checks arguments and shortens results by rules other than ours."""
    if call.parse_error:
        return {"error": Refusal(Code.INVALID_ARGUMENT, call.parse_error).as_json()}
    return await direct.call_tool(episode, call.function, call.arguments)


def _solver_of(scenarios: dict[str, Scenario], options: RunOptions) -> Solver:
    @solver
    def assistant() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            with await Episode.start(scenarios[str(state.sample_id)], options) as episode:
                episode.export_spans(tracer(), state.epoch - 1)
                try:
                    await play(_InspectModel(state), AgentContext(episode))
                finally:
                    # Inspect cancels a sample at its time limit, and then still scores it.
                    episode.stop("failed", "Inspect stopped the sample")
                    with anyio.CancelScope(shield=True):
                        result = await direct.score(episode)
                    result.trial = state.epoch - 1
                    state.store.set(_RESULT, result.model_dump(mode="json"))
            if result.status == "error":
                raise RuntimeError(f"the episode has no verdict: {result.reason}")
            return state

        return solve

    return assistant()


@metric(scores="unreduced")
def summary(kind: str, suite: str) -> Metric:
    """The shares in errandbench's own summary, with the headline and its interval first."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        results = [Result.model_validate(one.score.metadata) for one in scores]
        of_kind = suites.kind_named(kind)
        found, headline = figures(results) | of_kind.figures(results), of_kind.headline(suite)
        ends = dict(zip(("low", "high"), found[f"{headline}_interval"] or (), strict=False))
        shares = {headline: found[headline]} | {f"{headline}_{end}": value for end, value in ends.items()}
        shares |= {name: value for name, value in found.items() if f"{name}_interval" in found}
        return {name: value for name, value in shares.items() if isinstance(value, int | float)}

    return compute


def _scorer_of(first: Scenario) -> Scorer:
    @scorer(metrics=[summary(first.kind, first.suite)])
    def verdict() -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            stored = state.store.get(_RESULT)
            result = Result.model_validate(stored)
            faults = [one.detail for one in result.targets if not one.passed]
            faults += [one.detail for one in (*result.collateral, *result.broken_rules)]
            why = "\n".join(filter(None, [result.reason, *faults])) or "Every target holds."
            return Score(value=direct.reward(first.kind, result), explanation=why, metadata=stored)

        return score

    return verdict()


def _task_of(suite: str | None) -> Callable[..., Task]:
    def make(
        tasks: str | list[str] | None = None,
        tags: str | list[str] | None = None,
        seed: int = 0,
        sample: int | None = None,
        days: int | None = None,
        **settings: Any,
    ) -> Task:
        # Inspect makes a list only of a value with a comma in it.
        named, tagged = ([given] if isinstance(given, str) else given for given in (tasks, tags))
        options = direct.options_of(
            settings, suite=suite, tasks=named, tags=tagged, seed=seed, sample=sample, days=days
        )
        scenarios = {scenario.id: scenario for scenario in chosen_tasks(options)}
        first = next(iter(scenarios.values()))
        direct.check_fit(first, options)
        return Task(
            dataset=[Sample(id=name, input=name, metadata=scenario.about()) for name, scenario in scenarios.items()],
            solver=_solver_of(scenarios, options),
            scorer=_scorer_of(first),
            version=first.suite_version,
        )

    return make


for _name in suites.SUITES:
    task(name=_name)(_task_of(_name))
task(name="tasks")(_task_of(None))
