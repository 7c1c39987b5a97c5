"""Running a command's coroutine until it ends, or until Ctrl-C or SIGTERM stops it cleanly."""

import asyncio
import signal
from collections.abc import Awaitable, Callable

import anyio

from errandbench.core.exception_groups import ungrouped


def run_until_stopped(work: Callable[[], Awaitable[object]]) -> bool:
    """Returns whether it was interrupted. A second signal kills the process as usual."""

    async def main() -> bool:
        loop = asyncio.get_running_loop()
        with anyio.CancelScope() as scope:

            def stop(number: int, _: object) -> None:
                signal.signal(number, signal.SIG_DFL)
                loop.call_soon_threadsafe(scope.cancel)

            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, stop)
            await work()
        return scope.cancel_called

    with ungrouped():
        return anyio.run(main)
