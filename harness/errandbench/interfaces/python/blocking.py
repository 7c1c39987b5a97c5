"""Running episodes' coroutines for callers who block: in the caller's thread, or in a background one when needed."""

import asyncio
import atexit
import os
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

if TYPE_CHECKING:
    from errandbench.runs.hosting.endpoints import Endpoints

T = TypeVar("T")


class _Loop:
    """Episodes of one task share data, so only one thread works on episodes at a time.

    That is the background thread while anyone holds it, and otherwise whichever caller has the lock.
    """

    def __init__(self) -> None:
        self._forget()
        # A script that leaves an episode open would otherwise wait for the thread for ever.
        atexit.register(self._shut_down)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_afresh)

    def _forget(self) -> None:
        self._lock = threading.RLock()
        self._own: asyncio.AbstractEventLoop | None = None
        self._holders = 0
        self._running = ExitStack()
        self._portal: BlockingPortal | None = None
        self._endpoints: Endpoints | None = None

    def _start_afresh(self) -> None:
        # The child has none of the parent's threads. What it inherited is kept, because freeing it would stop them.
        self._inherited = dict(vars(self))
        self._forget()

    def run(self, work: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        with self._lock:
            if self._portal is None and not _inside_a_loop():
                self._own = self._own or asyncio.new_event_loop()
                return self._own.run_until_complete(work(*arguments))
        with self.background() as portal:
            return portal.call(work, *arguments)

    @contextmanager
    def background(self) -> Iterator[BlockingPortal]:
        """Hold the thread. It stops, with the server, when the last holder lets go."""
        with self._lock:
            portal = self._portal = self._portal or self._running.enter_context(start_blocking_portal())
            self._holders += 1
        try:
            yield portal
        finally:
            with self._lock:
                if portal is self._portal:
                    self._holders -= 1
                    if not self._holders:
                        self._stop_thread()

    @contextmanager
    def server(self) -> Iterator["Endpoints"]:
        """Hold the one loopback server that all episodes share."""
        from errandbench.runs.hosting.server import Address, mcp_only

        with self.background() as portal:
            with self._lock:
                if self._endpoints is None:
                    serving = portal.wrap_async_context_manager(mcp_only(Address("127.0.0.1", 0)))
                    self._endpoints = self._running.enter_context(serving)
            yield self._endpoints

    def _stop_thread(self) -> None:
        self._portal, self._endpoints, self._holders = None, None, 0
        self._running.close()

    def _shut_down(self) -> None:
        self._stop_thread()
        if self._own:
            self._own.close()
            self._own = None


def _inside_a_loop() -> bool:
    """As in a notebook or an async trainer. A thread can't run a second loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


LOOP = _Loop()
