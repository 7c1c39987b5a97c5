"""Running a command's coroutine until it ends, or until Ctrl-C, SIGTERM or a closed terminal stops it cleanly."""

import asyncio
import signal
from collections.abc import Awaitable, Callable

import anyio

from errandbench.core.exception_groups import ungrouped

_HANG_UP = getattr(signal, "SIGHUP", None)


def run_until_stopped(work: Callable[[], Awaitable[object]]) -> bool:
    """Returns whether it was interrupted. A second Ctrl-C or SIGTERM kills the process as usual."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under `nohup` it is ignored, and must stay so.
    if _HANG_UP and signal.getsignal(_HANG_UP) != signal.SIG_IGN:
        numbers.append(_HANG_UP)
    before = {number: signal.getsignal(number) for number in numbers}

    async def main() -> bool:
        loop = asyncio.get_running_loop()
        with anyio.CancelScope() as scope:

            def stop(number: int, _: object) -> None:
                # A closing terminal and its shell each send a SIGHUP.
                signal.signal(number, signal.SIG_IGN if number == _HANG_UP else signal.SIG_DFL)
                loop.call_soon_threadsafe(scope.cancel)

            for number in numbers:
                signal.signal(number, stop)
            await work()
        return scope.cancel_called

    try:
        with ungrouped():
            return anyio.run(main)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
