"""The clock of a turn, which counts only the time that the assistant had."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TICK_SECONDS = 0.5


class TurnClock:
    """It counts ticks of the event loop, and not the time of day.

    While the process is suspended or busy no tick comes and no tool answers, so that time is not the assistant's.
    """

    def __init__(self) -> None:
        self._left = math.inf
        self._paused = False
        self.longest_gap = 0.0
        """The most seconds by which a tick of this turn was late."""

    @contextmanager
    def running(self, seconds: float, on_time_out: Callable[[], None]) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        self._left, self.longest_gap = seconds, 0.0
        timer: asyncio.TimerHandle

        def schedule() -> asyncio.TimerHandle:
            if self._paused:
                return loop.call_later(_TICK_SECONDS, tick, 0)
            step = min(self._left, _TICK_SECONDS)
            return loop.call_later(step, tick, step)

        def note_gap() -> None:
            self.longest_gap = max(self.longest_gap, loop.time() - timer.when())

        def tick(step: float) -> None:
            nonlocal timer
            note_gap()
            if not self._paused:
                self._left -= step
            if self._left > 0:
                timer = schedule()
            else:
                on_time_out()

        timer = schedule()
        try:
            yield
        finally:
            if self._left > 0:
                note_gap()
            timer.cancel()

    @contextmanager
    def paused(self, refund: float = 0) -> Iterator[None]:
        """For time that isn't the assistant's, such as waiting out a rate limit. `refund` is given back as well."""
        self._left += refund
        was_paused, self._paused = self._paused, True
        try:
            yield
        finally:
            self._paused = was_paused
