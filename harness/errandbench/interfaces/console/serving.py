"""Serving the page, which is public and holds no data."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, Router

from errandbench.interfaces.console.routes import Console
from errandbench.interfaces.console.watched_run import WatchedRun
from errandbench.interfaces.http.api import TokenRequired
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.server import Address, serving
from errandbench.runs.local import Executor, LocalExecutor

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def page_routes() -> list[BaseRoute]:
    routes: list[BaseRoute] = []
    for file in (files(__package__) / "page").iterdir():
        if media_type := _TYPES.get(Path(file.name).suffix):
            address = "/" if file.name == "index.html" else f"/console/{file.name}"
            routes.append(Route(address, Response(file.read_bytes(), 200, _PAGE_HEADERS, media_type), methods=["GET"]))
    return routes


def link_to(url: str, token: str) -> str:
    """A fragment is sent to no server, so it lands in no log."""
    return f"{url}/#token={quote(token, safe='')}"


@asynccontextmanager
async def console_alone(console: Console) -> AsyncIterator[str]:
    """Serve the console on a loopback port of its own, with no API beside it. Yields the link, token included."""
    address, token = Address("127.0.0.1", 0), secrets.token_hex(16)
    with address.listen() as listener:
        endpoints = Endpoints(address.url)
        private = Mount("/api", TokenRequired(Router(console.routes), token))
        async with serving(listener, address, endpoints, private, *page_routes()):
            with console.running(endpoints):
                yield link_to(address.url, token)


@asynccontextmanager
async def console_for_run(executor: LocalExecutor, folder: Path) -> AsyncIterator[tuple[str, Executor]]:
    """Yields the link, and the executor that the run must use for the page to get its verdicts and totals."""
    run = WatchedRun(executor, folder)
    async with console_alone(Console(run=run)) as link:
        yield link, run
        await run.finish()
