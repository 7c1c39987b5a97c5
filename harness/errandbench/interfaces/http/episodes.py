"""The episodes that a server holds, each behind its two MCP endpoints."""

import ctypes
import gc
import sys
import time
from dataclasses import dataclass, field

import anyio
from starlette.exceptions import HTTPException

from errandbench.core.episode import Episode
from errandbench.runs.hosting.endpoints import Endpoint, Endpoints
from errandbench.runs.telemetry import tracer

_WORTH_GIVING_BACK = 50


@dataclass
class Live:
    episode: Episode
    assistant: Endpoint
    user: Endpoint
    lock: anyio.Lock = field(default_factory=anyio.Lock)
    """Held by a request while it works on the episode."""

    @property
    def last_used(self) -> float:
        return max(self.assistant.last_used, self.user.last_used)


@dataclass
class LiveEpisodes:
    endpoints: Endpoints
    most: int
    idle_seconds: float
    _live: dict[str, Live] = field(default_factory=dict)

    def make_room(self) -> None:
        self.free_idle()
        if len(self._live) >= self.most:
            raise HTTPException(429, f"this server holds at most {self.most} episodes; delete some first")

    def add(self, episode: Episode) -> Live:
        live = Live(
            episode, self.endpoints.open(episode.toolset("assistant")), self.endpoints.open(episode.toolset("user"))
        )
        self._live[episode.id] = live
        episode.export_spans(tracer())
        return live

    def all(self) -> list[Episode]:
        return [live.episode for live in self._live.values()]

    def get(self, episode_id: str) -> Live:
        if episode_id not in self._live:
            raise HTTPException(404, f"no such episode; one that is idle for {self.idle_seconds:g} s is freed")
        live = self._live[episode_id]
        live.user.last_used = time.monotonic()
        return live

    def reset(self, live: Live) -> Live:
        """New endpoints too, so that a client of the old attempt can't touch the new one."""
        self._shut(live)
        live.episode.reset()
        return self.add(live.episode)

    def free(self, live: Live) -> None:
        self._shut(live)
        live.episode.close()

    def free_idle(self) -> None:
        cutoff = time.monotonic() - self.idle_seconds
        for live in [live for live in self._live.values() if live.last_used < cutoff and not live.lock.locked()]:
            self.free(live)

    async def keep_tidy(self) -> None:
        most_held = 0
        try:
            while True:
                await anyio.sleep(min(self.idle_seconds / 4, 1))
                self.free_idle()
                most_held = max(most_held, len(self._live))
                if most_held - len(self._live) >= (_WORTH_GIVING_BACK if self._live else 1):
                    most_held = len(self._live)
                    _give_memory_back()
        finally:
            for live in list(self._live.values()):
                self.free(live)

    def _shut(self, live: Live) -> None:
        del self._live[live.episode.id]
        self.endpoints.close(live.assistant)
        self.endpoints.close(live.user)


def _give_memory_back() -> None:
    """glibc keeps freed memory unless it is asked to return it. `make bench` has a bar for what comes back."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
