"""`request_user_action`: an exact request for one of the user's actions, like an app's consent sheet."""

from functools import cache
from inspect import Parameter, Signature
from typing import Any, Literal, Optional

from errand_servers.app import App
from errand_servers.errors import Code, Refusal
from errand_servers.registry import Tool
from errand_servers.world import World

NAME = "request_user_action"
_DESCRIPTION = (
    "Ask the user to do something that only they can. They see the request when you next send a message, and their "
    "reply says what they did. The actions, each with its arguments and as the user sees it:"
)


@cache
def request_tool(app: App) -> Tool:
    """It changes nothing. Its result holds the user tool's name and checked arguments, for the user to act on."""
    actions = app.user_tools

    def request_user_action(world: World, action: str, **given: Any) -> dict[str, Any]:
        tool = actions[action]
        arguments = {name: value for name, value in given.items() if value is not None}
        if stray := arguments.keys() - tool.schema["properties"].keys():
            raise Refusal(Code.INVALID_ARGUMENT, f"{min(stray)}: {action} takes only {_arguments_of(tool)}.")
        parsed = tool.parse(tool.inputs.model_construct(**arguments).model_dump(mode="json", exclude_unset=True))
        return {"status": "waiting for the user", "action": action, "arguments": parsed.model_dump(mode="json")}

    # Its parameters are those of all the user's tools, each optional, as no client takes a schema with alternatives.
    optional = {name: Optional[kind] for tool in actions.values() for name, kind in tool.argument_types.items()}  # noqa: UP045
    types = {"world": World, "action": Literal[tuple(actions)], **optional}
    request_user_action.__annotations__ = types
    request_user_action.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None if name in optional else Parameter.empty)
            for name in types
        ]
    )
    listed = " ".join(f"{tool.name}({_arguments_of(tool)}): {tool.description}" for tool in actions.values())
    return Tool(request_user_action, NAME, f"{_DESCRIPTION} {listed}", service="chat")


def _arguments_of(tool: Tool) -> str:
    return ", ".join(tool.schema["properties"])
