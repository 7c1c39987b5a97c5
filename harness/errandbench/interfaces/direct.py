"""Playing an episode without MCP, for training and for frameworks that run in our process.

Values are copied on the way in and out, as a wire would copy them, so that no caller can alter the trace.
"""

import json
from typing import Any

from pydantic_core import from_json, to_json

from errand_servers.errors import BadInput, Refusal
from errand_servers.registry import UnknownTool
from errandbench.core.episode import Episode
from errandbench.core.results import Result
from errandbench.core.settings import Settings
from errandbench.runs.options import RunOptions


def options_of(settings: dict[str, Any], **choices: Any) -> RunOptions:
    """A caller's settings, checked as `run` checks them. `choices` say which tasks, such as `seed`."""
    if unknown := settings.keys() - Settings.model_fields.keys():
        raise BadInput(f"an episode has no setting {min(unknown)!r}; it has {', '.join(Settings.model_fields)}")
    if settings.get("user") == "human":
        raise BadInput("a human user needs the console: use `errandbench run` or `errandbench serve`")
    return RunOptions.of({name: value for name, value in (settings | choices).items() if value is not None})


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
