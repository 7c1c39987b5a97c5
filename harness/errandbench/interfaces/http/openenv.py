"""An OpenEnv environment: `reset`, `step` and `state` over a WebSocket, with one episode for each connection.

OpenEnv's own package pins an older mcp and can't be installed beside us, so this speaks its protocol.
"""

import json
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from errand_fixtures.task.values import Message
from errand_servers.errors import BadInput
from errandbench.core.episode import Episode
from errandbench.interfaces import direct
from errandbench.interfaces.http.api import Api, NewEpisode
from errandbench.interfaces.http.episodes import Live


class _Start(NewEpisode):
    task: Any = None
    episode_id: str | None = None
    """OpenEnv's clients may send one. Ours are always our own."""


class _Action(BaseModel, extra="forbid"):
    metadata: dict[str, Any] = {}


class _CallTool(_Action):
    type: Literal["call_tool"]
    tool_name: str
    arguments: dict[str, Any] = {}


class _ListTools(_Action):
    type: Literal["list_tools"]


class _Reply(_Action):
    type: Literal["reply"]
    message: Message


class _Reset(BaseModel):
    type: Literal["reset"]
    data: _Start = _Start()


class _Step(BaseModel):
    type: Literal["step"]
    data: _CallTool | _ListTools | _Reply = Field(discriminator="type")


class _Bare(BaseModel):
    type: Literal["state", "close"]


_REQUEST: TypeAdapter[_Reset | _Step | _Bare] = TypeAdapter(
    Annotated[_Reset | _Step | _Bare, Field(discriminator="type")]
)


def openenv_route(api: Api) -> WebSocketRoute:
    async def endpoint(socket: WebSocket) -> None:
        await _Session(api).serve(socket)

    return WebSocketRoute("/openenv/ws", endpoint)


@dataclass
class _Session:
    api: Api
    live: Live | None = None
    steps: int = 0

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        try:
            while (frame := await socket.receive())["type"] == "websocket.receive":
                answer = await self._answer(frame.get("text") or frame.get("bytes") or "")
                if answer is None:
                    await socket.close()
                    return
                await socket.send_text(json.dumps(answer))
        except WebSocketDisconnect:
            return
        finally:
            self._free()

    async def _answer(self, text: str | bytes) -> dict[str, Any] | None:
        try:
            request = _REQUEST.validate_json(text)
            if isinstance(request, _Reset):
                return {"type": "observation", "data": await self._reset(request.data)}
            if isinstance(request, _Step):
                return {"type": "observation", "data": await self._step(request.data)}
            return {"type": "state", "data": self._state()} if request.type == "state" else None
        except ValidationError as error:
            fault = error.errors()[0]
            return _error("VALIDATION_ERROR", f"{'.'.join(map(str, fault['loc']))[:100]}: {fault['msg'][:300]}")
        except BadInput as error:
            return _error("VALIDATION_ERROR", str(error))
        except HTTPException as error:
            return _error("CAPACITY_REACHED" if error.status_code == 429 else "EXECUTION_ERROR", error.detail)

    async def _reset(self, wish: _Start) -> dict[str, Any]:
        if wish.task is not None:
            scenario = wish.scenario()
        elif self.live and wish.seed is None and wish.days is None:
            scenario = self.live.episode.scenario
        else:
            raise BadInput("name a task, as in reset(task='everyday-001'). After that, reset() repeats it")
        self._free()
        self.api.episodes.make_room()
        self.live, self.steps = self.api.episodes.add(await Episode.start(scenario, self.api.settings)), 0
        return await _observed(self.live.episode, await _turn_of(self.live.episode))

    async def _step(self, action: _CallTool | _ListTools | _Reply) -> dict[str, Any]:
        if self.live is None:
            raise BadInput("reset comes before the first step")
        async with self.api.episodes.get(self.live.episode.id).lock:
            episode = self.live.episode
            if episode.done:
                raise BadInput("the episode is over; reset starts another")
            self.steps += 1
            if isinstance(action, _ListTools):
                return await _observed(episode, {"tools": await direct.list_tools(episode)})
            if isinstance(action, _CallTool):
                result = await direct.call_tool(episode, action.tool_name, action.arguments)
                return await _observed(episode, {"tool_name": action.tool_name, "result": result})
            turn = episode.turn
            await episode.end_turn(action.message)
            reply = episode.reply_to(turn)
            return await _observed(episode, await _turn_of(episode) | {"message": reply["message"]})

    def _state(self) -> dict[str, Any]:
        if self.live is None:
            return {"episode_id": None, "step_count": 0}
        episode = self.live.episode
        return {"episode_id": episode.id, "step_count": self.steps, "task": episode.scenario.id, "turn": episode.turn}

    def _free(self) -> None:
        # The server may have freed it already, for being idle.
        if self.live and self.live.episode in self.api.episodes.all():
            self.api.episodes.free(self.api.episodes.get(self.live.episode.id))


async def _turn_of(episode: Episode) -> dict[str, Any]:
    turn = episode.turn_input("")
    shown = {name: turn[name] for name in ("system", "messages", "traceparent")}
    return shown | {"message": turn["messages"][-1]["content"], "tools": await direct.list_tools(episode)}


async def _observed(episode: Episode, observation: dict[str, Any]) -> dict[str, Any]:
    """The reward comes once, at the end. An error has none, because it is no verdict."""
    if not episode.done:
        return {"observation": observation, "reward": 0.0, "done": False}
    result = await direct.score(episode)
    reward = None if result.status == "error" else direct.reward(episode.scenario.kind, result)
    return {"observation": observation | {"score": result.model_dump(mode="json")}, "reward": reward, "done": True}


def _error(code: str, message: str) -> dict[str, Any]:
    return {"type": "error", "data": {"code": code, "message": message}}
