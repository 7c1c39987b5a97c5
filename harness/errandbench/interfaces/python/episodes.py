"""Episodes for a caller who drives the agent itself. They are served from a background thread."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, ClassVar, Self

from anyio.from_thread import start_blocking_portal

from errand_servers.errors import BadInput
from errandbench.core import episode as core
from errandbench.core.results import Result
from errandbench.kinds import suites
from errandbench.runs.hosting.server import Address, mcp_only


class _Sandbox:
    """One loopback server for all open episodes, which stops when the last of them closes."""

    _lock: ClassVar[threading.Lock] = threading.Lock()
    _shared: ClassVar["_Sandbox | None"] = None

    def __init__(self) -> None:
        self._users = 0
        with ExitStack() as stack:
            self.portal = stack.enter_context(start_blocking_portal())
            self.endpoints = stack.enter_context(
                self.portal.wrap_async_context_manager(mcp_only(Address("127.0.0.1", 0)))
            )
            self._running = stack.pop_all()

    @classmethod
    def enter(cls) -> "_Sandbox":
        with cls._lock:
            sandbox = cls._shared = cls._shared or cls()
            sandbox._users += 1
            return sandbox

    def leave(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                _Sandbox._shared = None
                self._running.close()


class Episode:
    """A live episode. Get one from `open_episode`, and close it, or use it in a `with` block."""

    def __init__(self, episode: core.Episode) -> None:
        self._episode = episode
        self._sandbox = _Sandbox.enter()
        self._closed = False
        self._forks: list[Episode] = []
        self._open_endpoints()

    @property
    def mcp_url(self) -> str:
        """The assistant's tools."""
        return self._sandbox.endpoints.url(self._endpoints[0])

    @property
    def user_mcp_url(self) -> str:
        """The user's tools. Never give it to the agent."""
        return self._sandbox.endpoints.url(self._endpoints[1])

    @property
    def turn(self) -> dict[str, Any]:
        """The current turn, as `errandbench run` gives it to an agent."""
        return self._episode.turn_input(self.mcp_url)

    @property
    def done(self) -> bool:
        return self._episode.done

    def end_turn(self, message: str) -> dict[str, Any]:
        """Send the assistant's message. Returns the user's `message`, their `user_actions`, and `done`."""
        turn = self._episode.turn
        self._on_loop(lambda: self._episode.end_turn(message))
        return self._episode.reply_to(turn)

    def score(self) -> dict[str, Any]:
        """The verdict on the state now, as an entry of a run's `results`, with `done`."""
        self._on_loop(self._episode.scenario.complete)
        result: Result = self._on_loop(self._episode.score)
        return result.model_dump(mode="json") | {"done": self.done}

    def reset(self) -> None:
        """Go back to the start, with new URLs and a new episode id."""
        self._on_loop(self._episode.reset)
        self._close_doors()
        self._episode.id = core.new_id()
        self._open_endpoints()

    def fork(self, turn: int) -> "Episode":
        """A separate episode that stands just before that turn. It closes with this one, if not sooner."""
        fork = Episode(self._on_loop(lambda: self._episode.fork(turn)))
        self._forks = [*(other for other in self._forks if not other._closed), fork]
        return fork

    def close(self) -> None:
        if self._closed:
            return
        for fork in self._forks:
            fork.close()
        self._close_doors()
        self._on_loop(self._episode.close)
        self._closed = True
        self._sandbox.leave()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_endpoints(self) -> None:
        endpoints = self._sandbox.endpoints
        self._endpoints = (
            endpoints.open(self._episode.toolset("assistant")),
            endpoints.open(self._episode.toolset("user")),
        )

    def _close_doors(self) -> None:
        for endpoint in self._endpoints:
            self._sandbox.endpoints.close(endpoint)

    def _on_loop(self, work: Callable[[], Any]) -> Any:
        """The world is only ever touched by the thread that serves its tools."""
        if self._closed:
            raise BadInput("the episode is closed")
        return self._sandbox.portal.call(work)


def open_episode(task: str | os.PathLike[str] | dict[str, Any], *, seed: int = 0) -> Episode:
    """Start an episode of a built-in task, a task file, or a task from `load_task`."""
    scenario = suites.from_data(task) if isinstance(task, dict) else suites.find(os.fspath(task), seed)
    sandbox = _Sandbox.enter()
    try:
        return Episode(sandbox.portal.call(core.Episode.start, scenario))
    finally:
        sandbox.leave()
