"""Episodes for a caller who drives the agent itself, by direct calls or over MCP."""

import os
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from errand_servers.errors import BadInput
from errandbench.core import episode as core
from errandbench.core.scenario import Role
from errandbench.interfaces import direct
from errandbench.interfaces.python.blocking import LOOP
from errandbench.kinds import suites
from errandbench.runs.options import RunOptions
from errandbench.runs.telemetry import tracer

T = TypeVar("T")


class Episode:
    """A live episode. Get one from `open_episode`, and close it, or use it in a `with` block."""

    def __init__(self, episode: core.Episode) -> None:
        self._episode = episode
        self._closed = False
        self._forks: list[Episode] = []
        self._urls: dict[Role, str] = {}
        self._endpoints = ExitStack()
        self._held = ExitStack()
        episode.export_spans(tracer())
        if episode.settings.user != "scripted":
            # A model is slow to answer, and other threads' episodes shouldn't wait for it.
            self._held.enter_context(LOOP.background())

    @property
    def system(self) -> str:
        """The briefing for this turn."""
        return str(self._episode.turn_input("")["system"])

    @property
    def messages(self) -> list[dict[str, str]]:
        """The conversation's text so far, with the user's newest message last."""
        return list(self._episode.turn_input("")["messages"])

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The assistant's tools, each with `name`, `description` and `input_schema`."""
        return self._run(direct.list_tools, self._episode)

    def call(self, name: str, arguments: dict[str, Any] | None = None) -> dict[str, Any]:
        """Call a tool as the assistant. Returns its result or, if it refuses, `{"error": {"code", "message"}}`."""
        return self._run(direct.call_tool, self._episode, name, {} if arguments is None else arguments)

    @property
    def mcp_url(self) -> str:
        """The assistant's tools over MCP. Asking for it starts a server."""
        return self._url("assistant")

    @property
    def user_mcp_url(self) -> str:
        """The user's tools. Never give it to the agent."""
        return self._url("user")

    @property
    def turn(self) -> dict[str, Any]:
        """The current turn, as `errandbench run` gives it to an agent. It holds `mcp_url`, so it starts a server."""
        return self._episode.turn_input(self.mcp_url)

    @property
    def done(self) -> bool:
        return self._episode.done

    def end_turn(self, message: str) -> dict[str, Any]:
        """Send the assistant's message. Returns the user's `message`, their `user_actions`, and `done`."""
        if not isinstance(message, str):
            raise BadInput(f"the assistant's message must be a string, not {type(message).__name__}")
        turn = self._episode.turn
        self._run(self._episode.end_turn, message)
        return self._episode.reply_to(turn)

    def score(self) -> dict[str, Any]:
        """The verdict on the state now, as an entry of a run's `results`, with `done`."""
        return self._run(direct.score, self._episode).model_dump(mode="json") | {"done": self.done}

    def reset(self) -> None:
        """Go back to the start, with new URLs and a new episode id."""
        self._endpoints.close()
        self._run(_plainly, self._episode.reset)
        self._episode.id = core.new_id()
        self._episode.export_spans(tracer())
        self._urls.clear()

    def fork(self, turn: int) -> "Episode":
        """A separate episode that stands just before that turn. It closes with this one, if not sooner."""
        fork = Episode(self._run(_plainly, lambda: self._episode.fork(turn)))
        self._forks = [*(other for other in self._forks if not other._closed), fork]
        return fork

    def close(self) -> None:
        if self._closed:
            return
        for fork in self._forks:
            fork.close()
        self._endpoints.close()
        self._run(_plainly, self._episode.close)
        self._closed = True
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _url(self, role: Role) -> str:
        if not self._urls:
            self._check_open()
            earlier, self._held = self._held, ExitStack()
            with earlier:
                server = self._held.enter_context(LOOP.server())
            for side in ("assistant", "user"):
                endpoint = server.open(self._episode.toolset(side))
                self._endpoints.callback(server.close, endpoint)
                self._urls[side] = server.url(endpoint)
        return self._urls[role]

    def _run(self, work: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        self._check_open()
        return LOOP.run(work, *arguments)

    def _check_open(self) -> None:
        if self._closed:
            raise BadInput("the episode is closed")


async def _plainly(work: Callable[[], T]) -> T:
    return work()


def open_episode(
    task: str | os.PathLike[str] | dict[str, Any], *, seed: int = 0, days: int | None = None, **settings: Any
) -> Episode:
    """Start an episode of a built-in task, a task file, or a task from `load_task`.

    `settings` are those of `run` that shape an episode, such as `guidance="policy"` or `max_turns=10`.
    """
    options = direct.options_of(settings, seed=seed, days=days)
    return Episode(LOOP.run(_start, task, options))


async def _start(task: str | os.PathLike[str] | dict[str, Any], options: RunOptions) -> core.Episode:
    if isinstance(task, dict):
        scenario = suites.from_data(task)
    else:
        name = os.fspath(task)
        scenario = (suites.find if suites.is_file(name) else direct.built_in)(name, options.seed, options.days)
    direct.check_fit(scenario, options)
    return await core.Episode.start(scenario, options)
