"""Whether a setting would reach the provider. pydantic-ai silently drops or changes those that a model doesn't take."""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import httpx2
from anyio.from_thread import start_blocking_portal
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from errand_servers.errors import BadInput

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def request_body(model_on: Callable[[httpx2.AsyncClient], Model], settings: ModelSettings) -> Any:
    """What a request with these settings would hold, or None if it can't be built. Nothing leaves this process."""
    bodies = []

    def keep(request: httpx2.Request) -> httpx2.Response:
        bodies.append(json.loads(request.content))
        return httpx2.Response(400, json={})

    async def send() -> None:
        # With a tool, as some models take other settings when they have one.
        parameters = ModelRequestParameters(function_tools=[ToolDefinition(name="tool", description="A tool.")])
        async with httpx2.AsyncClient(transport=httpx2.MockTransport(keep)) as http:
            # Each SDK turns the 400 into an exception of its own.
            with suppress(Exception):
                messages = [ModelRequest.user_text_prompt("Hello.")]
                await model_request(
                    model_on(http), messages, model_settings=settings, model_request_parameters=parameters
                )

    # On a loop of its own, as the caller may be inside one.
    with warnings.catch_warnings(action="ignore"), start_blocking_portal() as portal:
        portal.call(send)
    return bodies[0] if bodies else None


def check_sent(label: str, body: Any, temperature: float | None, effort: str | None) -> None:
    """Refuse a setting that the run would record and the provider would never see."""
    if body is None:
        return
    fields = list(_fields(body))
    if temperature is not None and ("temperature", temperature) not in fields:
        raise BadInput(f"{label} takes no --temperature {temperature:g} with these settings; leave it out")
    # A model that takes a budget of tokens for its reasoning is sent no level.
    levels = [str(value).lower() for name, value in fields if name.lower().endswith(("effort", "level"))]
    if effort and (changed := next((level for level in levels if level != effort), None)):
        raise BadInput(f"{label} has no --reasoning-effort {effort}, and would be sent {changed}; choose that instead")


def _fields(body: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(body, dict):
        for name, value in body.items():
            yield from _fields(value) if isinstance(value, dict) else [(name, value)]
