"""The console's routes under /api, which are private to its page."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from errand_fixtures.task.values import Message, SwitchName
from errand_servers.adapter import WorldToolset
from errand_servers.errors import BadInput, Refusal
from errand_servers.world.files import FileWorld
from errandbench.core.episode import Episode
from errandbench.interfaces.console import picker
from errandbench.interfaces.console.addresses import secrets_file, secrets_of
from errandbench.interfaces.console.watched import (
    EndedEpisode,
    WatchedEpisode,
    WatchedWorld,
    errands_among,
    refuse_as_over,
)
from errandbench.interfaces.console.watched_run import WatchedRun
from errandbench.interfaces.desktop import by_hand
from errandbench.interfaces.world_files import default_path, open_world
from errandbench.kinds import suites
from errandbench.kinds.errand.user.human import PERSON
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.errors import read_body

_WORLD = "world"
_EPISODES_LISTED = 50
_KEYS_KEPT = 200

_Handler = Callable[[Request], Awaitable[None]]


class _Start(BaseModel, extra="forbid"):
    task: str | None = None
    """Left out, the world's own task starts again."""
    seed: int = Field(default=0, ge=0, lt=2**63)


class _Answer(BaseModel, extra="forbid"):
    item: int
    answer: str = Field(min_length=1, max_length=200)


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
        self,
        episodes: Callable[[], Sequence[Episode]] = tuple,
        world_file: Path | None = None,
        run: WatchedRun | None = None,
    ) -> None:
        self._live = episodes
        self._ended: dict[str, EndedEpisode] = {}
        self._run = run
        self._path = world_file
        self._file: FileWorld | None = None
        self._keys_done: deque[str] = deque(maxlen=_KEYS_KEPT)
        self.mcp_url = self.user_mcp_url = ""
        """Each side's way into the world file, once that is open."""

    @classmethod
    def of_world(cls, path: Path | None, episodes: Callable[[], Sequence[Episode]] = tuple) -> "Console":
        return cls(episodes, path or default_path())

    @contextmanager
    def running(self, endpoints: Endpoints) -> Iterator[None]:
        self._endpoints = endpoints
        with ExitStack() as self._opened, PERSON.present():
            # A client from an earlier start may call before anyone opens the page, which reports a bad file itself.
            if self._path and self._path.exists() and secrets_file(self._path).exists():
                with suppress(BadInput):
                    self.world()
            yield

    def world(self) -> FileWorld:
        """Opened on first need, so that a server whose console nobody visits makes no file."""
        if self._path is None:
            raise HTTPException(404, "this console belongs to a run, and has no world file")
        if self._file is None:
            self._file = self._opened.enter_context(open_world(self._path))
            self.mcp_url, self.user_mcp_url = (
                self._endpoints.url(self._endpoints.open(WorldToolset(self._file, role), secret))
                for role, secret in secrets_of(self._path).items()
            )
        return self._file

    @property
    def routes(self) -> list[BaseRoute]:
        """To go under /api, behind the token."""
        return [
            Route("/console", self._look),
            Route("/console/tasks", _suites),
            Route("/console/tasks/{task}", _task),
            Route("/console/world/start", self._once(self._start), methods=["POST"]),
            Route("/console/world/answer", self._once(self._answer), methods=["POST"]),
            Route("/console/{id}/act", self._once(self._act), methods=["POST"]),
            Route("/console/{id}/decline", self._once(self._decline), methods=["POST"]),
            Route("/console/{id}/reply", self._once(self._reply), methods=["POST"]),
            Route("/console/{id}/score", self._score),
        ]

    def _once(self, handle: _Handler) -> Callable[[Request], Awaitable[Response]]:
        """The page sends a request again, with the same key, if it gets no answer. It must not be carried out twice."""

        async def endpoint(request: Request) -> Response:
            key = request.headers.get("idempotency-key")
            if key not in self._keys_done:
                await handle(request)
                if key:
                    self._keys_done.append(key)
            return _private(self._state(request.path_params.get("id", _WORLD)))

        return endpoint

    def _episodes(self) -> dict[str, WatchedEpisode | EndedEpisode]:
        if self._run:
            return self._run.episodes()
        live = errands_among(self._live())
        for name, one in live.items():
            kept = self._ended.get(name)
            if kept and kept.trace is not one.episode.trace:
                del self._ended[name]  # The episode has been reset.
            if one.human and one.episode.done and name not in self._ended:
                self._ended[name] = one.ended(one.episode.score())
        self._ended = dict(list(self._ended.items())[-_EPISODES_LISTED - len(live) :])
        return {**self._ended, **live, **self._ended}

    def _watched(self, request: Request) -> WatchedWorld | WatchedEpisode | EndedEpisode:
        name = request.path_params["id"]
        return WatchedWorld(self.world()) if name == _WORLD else self._episodes().get(name) or refuse_as_over()

    async def _look(self, request: Request) -> Response:
        return _private(self._state(request.query_params.get("id"), request.query_params.get("have")))

    def _state(self, wanted: str | None, have: str | None = None) -> dict[str, Any]:
        """What there is to watch, and a view of one of them, unless the page has this version of it already."""
        episodes = self._episodes()
        waiting = [name for name, one in episodes.items() if one.status == "waiting"]
        world = [_WORLD] if self._path else []
        choices = [wanted, *waiting, *world, *reversed(episodes)]
        name = next((name for name in choices if name in episodes or name in world), None)
        listed = episodes if self._run else {*waiting[:_EPISODES_LISTED], *list(episodes)[-_EPISODES_LISTED:], name}
        state: dict[str, Any] = {
            "id": name,
            "has_world": bool(world),
            "run": self._run and self._run.progress(),
            "episodes": [
                {"id": key, "task": one.task, "status": one.status, "turn": one.turn, "human": one.human}
                for key, one in episodes.items()
                if key in listed
            ],
        }
        try:
            if name:
                watched = WatchedWorld(self.world()) if name == _WORLD else episodes[name]
                state["version"] = f"{name} {watched.version()}"
                if state["version"] != have:
                    state["shown"] = watched.view()
        except BadInput as error:
            # The rest of the page must still work, as starting another task may be the cure.
            state |= {"trouble": str(error), "version": None}
        return state | {"mcp_url": self.mcp_url}

    async def _start(self, request: Request) -> None:
        wish = await read_body(request, _Start)
        if wish.task is None:
            choice, _ = by_hand.chosen(self.world())
        elif suites.is_file(wish.task):
            raise BadInput("task: name a built-in task here; `errandbench reset --task FILE` starts one from a file")
        else:
            choice = by_hand.Choice(wish.task, wish.seed)
        by_hand.start(self.world(), choice)

    async def _answer(self, request: Request) -> None:
        wish = await read_body(request, _Answer)
        by_hand.enter_answer(self.world(), by_hand.chosen(self.world())[1].task, wish.item, wish.answer)

    async def _act(self, request: Request) -> None:
        wish = await read_body(request, _Act)
        try:
            await self._watched(request).act(wish.tool, wish.arguments)
        except Refusal as refusal:
            raise BadInput(refusal.message) from None

    async def _decline(self, request: Request) -> None:
        wish = await read_body(request, _Decline)
        self._watched(request).decline(wish.gate)

    async def _reply(self, request: Request) -> None:
        wish = await read_body(request, _Reply)
        await self._watched(request).reply(wish.turn, wish.message, wish.done)

    async def _score(self, request: Request) -> Response:
        watched = self._watched(request)
        if not isinstance(watched, EndedEpisode):
            await watched.scenario.complete()
        # Looked up again, as the episode may have been freed meanwhile.
        return _private(self._watched(request).score())


async def _suites(_: Request) -> Response:
    return _private(picker.playable_suites())


async def _task(request: Request) -> Response:
    return _private(picker.described(request.path_params["task"]))


def _private(body: Any) -> Response:
    return JSONResponse(body, headers={"Cache-Control": "no-store"})
