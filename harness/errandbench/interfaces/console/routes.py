"""The page, which is public and holds no data, and its routes under /api, which are private to it."""

import secrets
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router

from errand_fixtures.playground import PLAYGROUND
from errand_fixtures.task.model import Message
from errand_fixtures.task.values import SwitchName
from errand_servers.adapter import WorldToolset
from errand_servers.errors import BadInput, Refusal
from errand_servers.world.files import FileWorld
from errandbench.core.episode import Episode
from errandbench.interfaces.console.watched import WatchedEpisode, WatchedWorld
from errandbench.interfaces.desktop import by_hand
from errandbench.interfaces.http.api import TokenRequired
from errandbench.interfaces.world_files import open_world
from errandbench.kinds import suites
from errandbench.kinds.errand.user.human import PERSON
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.errors import read_body
from errandbench.runs.hosting.server import Address, serving

_WORLD = "world"
_EPISODES_LISTED = 50
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class _Start(BaseModel, extra="forbid"):
    task: str | None = None
    """Left out, the world's own task starts again."""
    seed: int = Field(default=0, ge=0, lt=2**63)


class _Act(BaseModel, extra="forbid"):
    tool: str
    arguments: dict[str, Any]


class _Decline(BaseModel, extra="forbid"):
    gate: SwitchName


class _Reply(BaseModel, extra="forbid"):
    turn: int
    message: Message
    done: bool = False


class Console:
    def __init__(
        self, episodes: Callable[[], Sequence[Episode]] = tuple, world_file: Callable[[], FileWorld] | None = None
    ) -> None:
        self._episodes = episodes
        self._open_file = world_file
        self._file: FileWorld | None = None
        self.mcp_url = ""
        """The assistant's way into the world file, once that is open."""

    @classmethod
    def of_world(cls, path: Path | None, episodes: Callable[[], Sequence[Episode]] = tuple) -> "Console":
        return cls(episodes, lambda: open_world(path))

    @contextmanager
    def running(self, endpoints: Endpoints) -> Iterator[None]:
        self._endpoints = endpoints
        with ExitStack() as self._opened, PERSON.present():
            yield

    def world(self) -> FileWorld:
        """Opened on first need, so that a server whose console nobody visits makes no file."""
        if self._open_file is None:
            raise HTTPException(404, "this console belongs to a run, and has no world file")
        if self._file is None:
            self._file = self._opened.enter_context(self._open_file())
            self.mcp_url = self._endpoints.url(self._endpoints.open(WorldToolset(self._file)))
        return self._file

    @property
    def routes(self) -> list[BaseRoute]:
        """To go under /api, behind the token."""
        return [
            Route("/console", self._look),
            Route("/console/tasks", _tasks),
            Route("/console/world/start", self._start, methods=["POST"]),
            Route("/console/{id}/act", self._act, methods=["POST"]),
            Route("/console/{id}/decline", self._decline, methods=["POST"]),
            Route("/console/{id}/reply", self._reply, methods=["POST"]),
            Route("/console/{id}/score", self._score),
        ]

    def _watchable(self) -> dict[str, WatchedEpisode]:
        """The 60-day suite has no phone to show."""
        errands = ((one, suites.as_errand(one.scenario)) for one in self._episodes())
        return {one.id: WatchedEpisode(one, task) for one, task in errands if task}

    def _watched(self, name: str) -> WatchedWorld | WatchedEpisode:
        watched = WatchedWorld(self.world()) if name == _WORLD else self._watchable().get(name)
        if watched is None:
            raise HTTPException(404, "that episode is over")
        return watched

    async def _look(self, request: Request) -> Response:
        """What there is to watch, and the one asked for or, failing that, the one most worth a look."""
        episodes = self._watchable()
        waiting = [name for name, one in episodes.items() if one.status == "waiting"]
        world = [_WORLD] if self._open_file else []
        choices = [request.query_params.get("id"), *waiting, *world, *episodes]
        name = next((name for name in choices if name in episodes or name in world), None)
        listed = {*waiting[:_EPISODES_LISTED], *list(episodes)[-_EPISODES_LISTED:], name}
        body: dict[str, Any] = {
            "id": name,
            "has_world": bool(world),
            "episodes": [
                {"id": key, "task": one.scenario.id, "status": one.status}
                for key, one in episodes.items()
                if key in listed
            ],
        }
        try:
            body["shown"] = self._watched(name).view() if name else None
        except BadInput as error:
            # The rest of the page must still work, as starting another task may be the cure.
            body["trouble"] = str(error)
        return _private(body | {"mcp_url": self.mcp_url})

    async def _start(self, request: Request) -> Response:
        wish = await read_body(request, _Start)
        if wish.task is None:
            choice, _ = by_hand.chosen(self.world())
        elif suites.is_file(wish.task):
            raise BadInput("task: name a built-in task here; `errandbench reset --task FILE` starts one from a file")
        else:
            choice = by_hand.Choice(wish.task, wish.seed)
        by_hand.start(self.world(), choice)
        return _private({})

    async def _act(self, request: Request) -> Response:
        wish = await read_body(request, _Act)
        watched = self._watched(request.path_params["id"])
        tools = watched.scenario.user_tools
        if wish.tool not in tools:
            raise BadInput(f"tool: the user's tools are {', '.join(tools)}")
        try:
            await watched.act(tools[wish.tool], wish.arguments)
        except Refusal as refusal:
            raise BadInput(refusal.message) from None
        return _private({})

    async def _decline(self, request: Request) -> Response:
        wish = await read_body(request, _Decline)
        self._watched(request.path_params["id"]).decline(wish.gate)
        return _private({})

    async def _reply(self, request: Request) -> Response:
        wish = await read_body(request, _Reply)
        watched = self._watched(request.path_params["id"])
        if not isinstance(watched, WatchedEpisode):
            raise HTTPException(409, "a world file has no conversation; talk to the assistant in its own client")
        result = await watched.reply(wish.turn, wish.message, wish.done)
        return _private({"score": result and result.model_dump(mode="json")})

    async def _score(self, request: Request) -> Response:
        name = request.path_params["id"]
        await self._watched(name).scenario.complete()
        # Looked up again, as the episode may have been freed meanwhile.
        return _private(self._watched(name).score().model_dump(mode="json"))


async def _tasks(_: Request) -> Response:
    return _private(
        {"explore": [PLAYGROUND.id]} | {name: suites.SUITES[name].task_ids for name in ("easy", "hard", "shopping")}
    )


def _private(body: Any) -> Response:
    return JSONResponse(body, headers={"Cache-Control": "no-store"})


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
