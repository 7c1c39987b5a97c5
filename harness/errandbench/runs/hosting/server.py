"""An HTTP server inside the caller's event loop, which answers only to the host names that it was given."""

import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import anyio
import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from errand_servers.errors import BadInput
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.errors import BODY_LIMIT, HANDLERS, error_response

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_CONNECTOR_ORIGINS = ("https://claude.ai", "https://claude.com", "https://chatgpt.com", "https://chat.openai.com")
"""What the remote connectors of claude.ai and ChatGPT may send as their Origin."""
_CONNECTOR_PATHS = ("/mcp/", "/.well-known/")
"""They look for a login under the second, and a 404 tells them that there is none."""
_KEEP_ALIVE_SECONDS = 120
"""Longer than clients keep an idle connection, so that neither side sends into one that the other is closing."""


@dataclass
class Address:
    host: str
    port: int
    public_url: str | None = None
    allowed_hosts: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.public_url is not None:
            self.public_url = self.public_url.rstrip("/")
            if not self.public_url.startswith(("http://", "https://")) or not _host_in(self.public_url):
                raise BadInput(f"--public-url must be like http://sandbox:8765, not {self.public_url!r}")

    def listen(self) -> socket.socket:
        """Take the port. If it was 0, `port` becomes the one that the system chose."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
            raise BadInput(f"can't listen on {self.host} port {self.port}: {cause}. Choose another --port") from None
        # Accepted connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        return listener

    @property
    def local_url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def url(self) -> str:
        return self.public_url or self.local_url

    @property
    def names(self) -> set[str | None]:
        given = {_host_in(f"//{name}") for name in self.allowed_hosts}
        return {*_LOOPBACK, _host_in(self.local_url), _host_in(self.url), *given} - {None}


def _host_in(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


@dataclass
class _KnownHostsOnly:
    """Stops a web page from reaching the sandbox through DNS rebinding, whatever interface we listen on."""

    app: ASGIApp
    names: set[str | None]
    for_connectors: ASGIApp | None = None
    """Given a public URL, this serves them the MCP endpoints, whose secret is in the path."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        app = self.app
        if scope["path"] != "/healthz" and _host_in("//" + headers.get("host", "")) not in self.names:
            app = error_response(421, "this Host is not allowed; name it in --public-url, or in serve's --allow-host")
        elif (
            self.for_connectors
            and headers.get("origin") in _CONNECTOR_ORIGINS
            and scope["path"].startswith(_CONNECTOR_PATHS)
        ):
            app = self.for_connectors
        elif "origin" in headers and _host_in(headers["origin"]) not in self.names:
            app = error_response(403, "requests from this Origin are not allowed")
        await app(scope, receive, send)


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the command that runs the server."""
        yield


@asynccontextmanager
async def serving(
    listener: socket.socket, address: Address, endpoints: Endpoints, *routes: BaseRoute, websockets: bool = False
) -> AsyncIterator[None]:
    app = Starlette(routes=[endpoints.route, *routes], exception_handlers=HANDLERS)
    with_cors = CORSMiddleware(
        app, _CONNECTOR_ORIGINS, ["GET", "POST", "DELETE"], ["*"], expose_headers=["mcp-session-id"]
    )
    config = uvicorn.Config(
        _KnownHostsOnly(app, address.names, with_cors if address.public_url else None),
        interface="asgi3",
        lifespan="off",
        ws="websockets-sansio" if websockets else "none",
        ws_max_size=BODY_LIMIT,
        # An access log would print the secrets that are in the paths.
        access_log=False,
        log_config=None,
        log_level="error",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=1,
    )
    server = _Embedded(config)

    async def serve() -> None:
        with anyio.CancelScope(shield=True):
            await server.serve([listener])

    async with endpoints.running(), anyio.create_task_group() as group:
        group.start_soon(serve)
        try:
            yield
        finally:
            server.should_exit = True


@asynccontextmanager
async def mcp_only(address: Address) -> AsyncIterator[Endpoints]:
    """What a run serves: MCP endpoints, and no API for an agent to find."""
    with address.listen() as listener:
        endpoints = Endpoints(address.url)
        async with serving(listener, address, endpoints):
            yield endpoints
