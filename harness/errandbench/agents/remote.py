"""`http://…` and `https://…`: a deployed product, which is POSTed each turn."""

import json
import os
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import httpx

from errand_fixtures.task.values import MESSAGE_LIMIT
from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentContext, AgentError, AgentFailed, AgentLost, TakeTurn
from errandbench.agents.replies import take_reply

_BODY_LIMIT = 12 * MESSAGE_LIMIT
"""JSON may spend twelve bytes on one character."""
_CONNECT_SECONDS = 15
_GATEWAY_GAVE_UP = (502, 504, 524)


class RemoteAgent(Agent):
    own_process = True
    can_be_stopped = False

    def __init__(self, url: str, headers: Sequence[str] = ()) -> None:
        try:
            self.url = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise BadInput(f"the agent's URL is not valid: {error}") from None
        if not self.url.host or self.url.scheme not in ("http", "https"):
            raise BadInput(f"the agent's URL {url!r} names no host, or doesn't start with http:// or https://")
        if self.url.userinfo:
            raise BadInput("the agent's URL is stored with the run, so give its credentials with --agent-header")
        self.headers = dict(map(_header, headers))
        self._tls = httpx.create_ssl_context()

    @asynccontextmanager
    async def join(self, context: AgentContext) -> AsyncIterator[TakeTurn]:
        async with self._client() as client:
            yield partial(self._take_turn, context, client)

    def _client(self) -> httpx.AsyncClient:
        """One for each episode, so that no cookie carries over. The turn's own time-out bounds the wait."""
        timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
        return httpx.AsyncClient(headers=self.headers, timeout=timeout, verify=self._tls)

    async def _take_turn(self, context: AgentContext, client: httpx.AsyncClient, turn: dict[str, Any]) -> str:
        body = await self._post(client, turn, turn)
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if (message := take_reply(context, reply)) is None:
            raise AgentError(f'the agent must answer {{"message": "…"}}, and it sent: {self._excerpt(body)}')
        return self._without_secrets(message)

    async def _post(self, client: httpx.AsyncClient, request: dict[str, Any], turn: dict[str, Any]) -> bytearray:
        body, headers = bytearray(), {"traceparent": turn["traceparent"]}
        try:
            async with client.stream("POST", self.url, json=request, headers=headers) as response:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _BODY_LIMIT:
                        raise AgentFailed(f"the assistant's reply was larger than {_BODY_LIMIT:,} bytes")
        except httpx.HTTPError as error:
            fault = AgentError if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) else AgentLost
            raise fault(f"can't reach the agent at {self.url}: {type(error).__name__} {error}".strip()) from None
        if response.status_code in (401, 403):
            raise AgentError(
                f"the agent answered {response.status_code}. Check --agent-header NAME=ENV_VAR: the variable must hold "
                "the header's whole value, such as 'Bearer …'"
            )
        if not response.is_success:
            fault = AgentLost if response.status_code in _GATEWAY_GAVE_UP else AgentError
            raise fault(f"the agent answered {response.status_code}: {self._excerpt(body)}")
        return body

    def _excerpt(self, body: bytearray) -> str:
        return self._without_secrets(body.decode(errors="replace"))[:300]

    def _without_secrets(self, text: str) -> str:
        """Error pages like to echo a request's headers."""
        for value in self.headers.values():
            secret = value.split()[-1]
            if len(secret) >= 8:
                text = text.replace(secret, "[secret]")
        return text


def _header(option: str) -> tuple[str, str]:
    name, _, variable = option.partition("=")
    # The option isn't repeated in these messages: a slip may have put the secret itself there.
    if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII):
        raise BadInput("--agent-header is NAME=ENV_VAR: a header's name, and the variable that holds its value")
    value = os.environ.get(variable, "").strip()
    if not value:
        raise BadInput(f"--agent-header {name}: the environment variable {variable} is not set")
    if not (value.isascii() and value.isprintable()):
        raise BadInput(f"--agent-header {name}: the value of {variable} must be one line of ASCII")
    return name, value
