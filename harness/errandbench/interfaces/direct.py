"""Playing an episode without MCP, for training and for frameworks that run in our process.

Values are copied on the way in and out, as a wire would copy them, so that no caller can alter the trace.
"""

import json
from functools import lru_cache
from statistics import fmean
from typing import Any

from pydantic_core import from_json, to_json

from errand_fixtures.playground import PLAYGROUND
from errand_servers.errors import BadInput, Refusal
from errand_servers.registry import UnknownTool
from errandbench.core.episode import Episode
from errandbench.core.results import Result
from errandbench.core.scenario import Scenario
from errandbench.core.settings import Settings
from errandbench.kinds import suites
from errandbench.runs.options import RunOptions


def options_of(settings: dict[str, Any], **choices: Any) -> RunOptions:
    """A caller's settings, checked as `run` checks them. `choices` say which tasks, such as `seed`."""
    if unknown := settings.keys() - Settings.model_fields.keys():
        raise BadInput(f"an episode has no setting {min(unknown)!r}; it has {', '.join(Settings.model_fields)}")
    if settings.get("user") == "human":
        raise BadInput("a human user needs the console: use `errandbench run` or `errandbench serve`")
    return RunOptions.of({name: value for name, value in (settings | choices).items() if value is not None})


def check_fit(scenario: Scenario, settings: Settings) -> None:
    """Raise `BadInput` for settings with which this task can't be played."""
    if settings.faults and not scenario.takes_faults:
        raise BadInput("faults go with errands, and not with 60-day worlds")
    scenario.counterpart(settings)


def built_in(task_id: str, seed: int, days: int | None) -> Scenario:
    # The playground has whichever plugins are loaded now.
    return (suites.by_id if task_id.lower() == PLAYGROUND.id else _generated)(task_id, seed, days)


_generated = lru_cache(maxsize=512)(suites.by_id)
"""Generating a task, and recording its reference for the first score, costs more than playing it."""


async def list_tools(episode: Episode) -> list[dict[str, Any]]:
    listed = await episode.toolset("assistant").listed()
    tools = [{"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in listed]
    copied: list[dict[str, Any]] = from_json(to_json(tools))
    return copied


async def call_tool(episode: Episode, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """What an MCP client would be told: the result, or `{"error": {"code", "message"}}`."""
    if not isinstance(name, str) or not isinstance(arguments, dict):
        raise BadInput("a call takes the tool's name as a string, and its arguments as a dict")
    try:
        arguments = json.loads(json.dumps(arguments))
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInput(f"a call's arguments must be plain JSON: {error}") from None
    tool = episode.toolset("assistant").tools.get(name) or UnknownTool.named(name)
    try:
        result: dict[str, Any] = from_json(to_json(await episode.call("assistant", tool, arguments)))
    except Refusal as refusal:
        return {"error": refusal.as_json()}
    return result


async def score(episode: Episode) -> Result:
    await episode.scenario.complete()
    return episode.score()


def reward(kind: str, result: Result) -> float:
    """The headline figure of a run of this one episode: for an errand, 1 if it passed and otherwise 0."""
    of_kind, entry = suites.kind_named(kind), result.model_dump(mode="json")
    marks = of_kind.marks(entry, {"headline": of_kind.headline(result.suite), "results": [entry]})
    return fmean([mark.value for mark in marks] or [0])
