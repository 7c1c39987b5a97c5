"""MCP over HTTP. An endpoint is an unguessable URL that opens one role's tools in one world."""

import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anyio
from anyio.abc import TaskStatus
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from errand_servers.adapter import Context, Toolset, mcp_server
from errandbench.runs.hosting.errors import BODY_LIMIT, error_response

_AFTER_HANDSHAKE = (b"mcp-session-id", b"mcp-protocol-version")


@dataclass
class Endpoint:
    secret: str
    toolset: Toolset
    last_used: float = field(default_factory=time.monotonic)

    def serves(self, service: str) -> bool:
        return not service or any(tool.service == service for tool in self.toolset.tools.values())

    async def quiet_for(self, seconds: float) -> None:
        """Return once that long has passed, from now, without a request."""
        self.last_used = time.monotonic()
        while (wait := self.last_used + seconds - time.monotonic()) > 0:
            await anyio.sleep(wait)


class Endpoints:
    """No MCP session is kept: each request is authorized by its own path, and nothing is held for a client."""

    def __init__(self, base_url: str) -> None:
        self.base_url = base_url
        self._open: dict[str, Endpoint] = {}
        self._transports: dict[str, StreamableHTTPSessionManager] = {}
        self._starting = anyio.Lock()

    def open(self, toolset: Toolset, secret: str | None = None) -> Endpoint:
        endpoint = Endpoint(secret or secrets.token_hex(16), toolset)
        self._open[endpoint.secret] = endpoint
        return endpoint

    def close(self, endpoint: Endpoint) -> None:
        self._open.pop(endpoint.secret, None)

    def url(self, endpoint: Endpoint, base_url: str | None = None) -> str:
        return f"{base_url or self.base_url}/mcp/{endpoint.secret}"

    @property
    def route(self) -> Route:
        return Route("/mcp/{address:path}", self)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._group:
            yield
            self._group.cancel_scope.cancel()

    async def _transport(self, service: str) -> StreamableHTTPSessionManager:
        """Each service has its own, which is started when it is first asked for."""
        if service not in self._transports:
            async with self._starting:
                if service not in self._transports:
                    await self._group.start(self._run_transport, service)
        return self._transports[service]

    async def _run_transport(self, service: str, task_status: TaskStatus[None]) -> None:
        server = mcp_server(_toolset_of, service or None)
        transport = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=BODY_LIMIT
        )
        async with transport.run():
            self._transports[service] = transport
            task_status.started()
            await anyio.sleep_forever()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A trailing slash is served rather than redirected, as some clients don't follow redirects.
        secret, _, service = scope["path_params"]["address"].rstrip("/").partition("/")
        endpoint = self._open.get(secret)
        if endpoint is None or not endpoint.serves(service):
            await error_response(404, "no such MCP endpoint; its episode may be over")(scope, receive, send)
            return
        if scope["method"] != "POST":
            # A GET would open a stream that carries nothing and outlives the endpoint, and a DELETE has nothing to end.
            await error_response(405, "this MCP endpoint takes only POST", {"Allow": "POST"})(scope, receive, send)
            return
        endpoint.last_used = time.monotonic()
        if not any(name in _AFTER_HANDSHAKE for name, _ in scope["headers"]):
            send = _with_session_id(send)
        transport = await self._transport(service)
        await transport.handle_request({**scope, "toolset": endpoint.toolset}, receive, send)


def _with_session_id(send: Send) -> Send:
    """Some handshake clients go no further without one. It opens nothing, and is never looked up."""

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], (b"mcp-session-id", secrets.token_hex(16).encode())]
        await send(message)

    return sending


def _toolset_of(context: Context) -> Toolset:
    assert context.request is not None
    toolset: Toolset = context.request.scope["toolset"]
    return toolset
