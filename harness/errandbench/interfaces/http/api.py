"""The HTTP API: reset, step and reward, for any language."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, StrictInt
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from errand_fixtures.task.values import Message
from errandbench.core.episode import Episode
from errandbench.core.scenario import Scenario
from errandbench.core.settings import Settings
from errandbench.interfaces import direct
from errandbench.interfaces.http.episodes import Live, LiveEpisodes
from errandbench.kinds import suites
from errandbench.runs.hosting.errors import error_response, read_body


class NewEpisode(BaseModel, extra="forbid"):
    task: Any
    seed: StrictInt | None = Field(default=None, ge=0, lt=2**63)
    days: StrictInt | None = Field(default=None, ge=1)

    def scenario(self) -> Scenario:
        if not isinstance(self.task, str):
            return suites.from_data(self.task)
        try:
            return direct.built_in(self.task, self.seed or 0, self.days)
        except suites.UnknownTask as error:
            raise HTTPException(404, str(error)) from None


class _EndTurn(BaseModel, extra="forbid"):
    message: Message
    turn: StrictInt | None = Field(default=None, ge=0)


class _Fork(BaseModel, extra="forbid"):
    turn: StrictInt = Field(ge=0)


@dataclass
class TokenRequired:
    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, offered = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        app = self.app
        if scheme.lower() != b"bearer" or not secrets.compare_digest(offered.strip(), self.token.encode()):
            app = error_response(
                401, "send the server's token: Authorization: Bearer …", {"WWW-Authenticate": "Bearer"}
            )
        await app(scope, receive, send)


@dataclass
class Api:
    episodes: LiveEpisodes
    settings: Settings
    public_url: str | None = None

    def routes(self, token: str, *more: BaseRoute) -> list[BaseRoute]:
        """`more` are further routes to put under /api, behind the token."""
        one = "/episodes/{id}"
        routes = [
            Route("/episodes", self._create, methods=["POST"]),
            Route(one, self._on_episode(self._delete), methods=["DELETE"]),
            Route(one + "/turns", self._on_episode(self._end_turn), methods=["POST"]),
            Route(one + "/score", self._on_episode(self._score)),
            Route(one + "/snapshots/{turn}/{side}", self._on_episode(self._snapshot)),
            Route(one + "/reset", self._on_episode(self._reset), methods=["POST"]),
            Route(one + "/fork", self._on_episode(self._fork), methods=["POST"]),
            *more,
        ]
        return [Route("/healthz", _healthz), Mount("/api", TokenRequired(Router(routes), token))]

    def _on_episode(self, handle: Callable[[Request, Live], Awaitable[Response]]) -> Callable[..., Any]:
        async def endpoint(request: Request) -> Response:
            async with self.episodes.get(request.path_params["id"]).lock:
                # Looked up again: while this request waited, another may have reset or deleted the episode.
                return await handle(request, self.episodes.get(request.path_params["id"]))

        return endpoint

    async def _create(self, request: Request) -> Response:
        wish = await read_body(request, NewEpisode)
        self.episodes.make_room()
        episode = await Episode.start(wish.scenario(), self.settings)
        return self._opening(request, self.episodes.add(episode))

    def _opening(self, request: Request, live: Live) -> Response:
        # The Host has been checked, and it is how this client reaches us.
        base_url = self.public_url or f"http://{request.headers['host']}"
        turn = live.episode.turn_input("")
        body = {
            "id": live.episode.id,
            "mcp_url": self.episodes.endpoints.url(live.assistant, base_url),
            "user_mcp_url": self.episodes.endpoints.url(live.user, base_url),
            "system": turn["system"],
            "message": turn["messages"][-1]["content"],
            "turn": turn["turn"],
            "messages": turn["messages"],
            "traceparent": turn["traceparent"],
        }
        return JSONResponse(body, 201)

    async def _end_turn(self, request: Request, live: Live) -> Response:
        wish, episode = await read_body(request, _EndTurn), live.episode
        turn = episode.turn if wish.turn is None else wish.turn
        if turn > episode.turn and not episode.done:
            raise HTTPException(409, f"the episode is at turn {episode.turn}, not {turn}")
        repeated = wish.turn is not None and turn <= episode.turn and episode.trace.turns[turn].assistant is not None
        if not repeated:
            if episode.done:
                raise HTTPException(409, "the episode is over")
            await episode.end_turn(wish.message)
        reply = episode.reply_to(turn)
        reply["system"] = episode.trace.turns[min(turn + 1, episode.turn)].system
        return JSONResponse(reply | {"traceparent": episode.turn_input("")["traceparent"]})

    async def _score(self, _: Request, live: Live) -> Response:
        await live.episode.scenario.complete()
        return JSONResponse(live.episode.score().model_dump(mode="json") | {"done": live.episode.done})

    async def _snapshot(self, request: Request, live: Live) -> Response:
        turn, side = request.path_params["turn"], request.path_params["side"]
        well_formed = turn.isascii() and turn.isdigit() and len(turn) < 10 and side in ("before", "after")
        snapshot = live.episode.snapshot(int(turn), side) if well_formed else None
        if snapshot is None:
            raise HTTPException(404, "no such snapshot; a turn has `before` once it opens, and `after` once it ends")
        return Response(snapshot.image(), media_type="application/vnd.sqlite3")

    async def _reset(self, request: Request, live: Live) -> Response:
        return self._opening(request, self.episodes.reset(live))

    async def _fork(self, request: Request, live: Live) -> Response:
        wish = await read_body(request, _Fork)
        self.episodes.make_room()
        return self._opening(request, self.episodes.add(live.episode.fork(wish.turn)))

    async def _delete(self, _: Request, live: Live) -> Response:
        self.episodes.free(live)
        return Response(status_code=204)


async def _healthz(_: Request) -> Response:
    return JSONResponse({"status": "ok"})
