"""Running someone else's program for one turn, so that it can neither flood us nor outlive the turn."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import anyio
from anyio.abc import ByteReceiveStream, Process

from errandbench.agents.agent import AgentError, AgentFailed

_ERROR_TAIL = 2000
_GRACE_SECONDS = 1


@dataclass
class Finished:
    status: int
    output: str
    errors: str
    """The end of what it wrote to standard error."""


def agent_environment() -> dict[str, str]:
    """Ours, without the variables that hold errandbench's secrets."""
    return {name: value for name, value in os.environ.items() if not name.upper().startswith("ERRANDBENCH_")}


async def run_program(
    command: Sequence[str], given: bytes, limit: int, env: Mapping[str, str], folder: Path | None = None
) -> Finished:
    """Run it without a shell. More than `limit` bytes of output fails the episode."""
    try:
        process = await anyio.open_process(command, stderr=subprocess.PIPE, env=env, cwd=folder, start_new_session=True)
    except OSError as error:
        raise AgentError(f"can't start {command[0]}: {error.strerror}") from None
    output, errors = bytearray(), bytearray()

    async def feed() -> None:
        assert process.stdin
        with suppress(anyio.BrokenResourceError, ConnectionError):
            await process.stdin.send(given)
            await process.stdin.aclose()

    async def drain(stream: ByteReceiveStream | None, into: bytearray) -> None:
        assert stream
        async for chunk in stream:
            into += chunk
            del errors[:-_ERROR_TAIL]
            if len(output) > limit:
                group.cancel_scope.cancel()

    try:
        async with anyio.create_task_group() as group:
            group.start_soon(feed)
            group.start_soon(drain, process.stdout, output)
            group.start_soon(drain, process.stderr, errors)
            await _exit_of(process)
            # A child that it left behind would hold the pipes open.
            _end_group(process)
            group.cancel_scope.deadline = anyio.current_time() + _GRACE_SECONDS
    finally:
        _end_group(process)
        with anyio.move_on_after(_GRACE_SECONDS, shield=True):
            await process.aclose()
    if len(output) > limit:
        raise AgentFailed(f"the assistant wrote more than {limit:,} bytes in one turn")
    return Finished(process.returncode or 0, output.decode("utf-8-sig", "replace"), errors.decode(errors="replace"))


async def _exit_of(process: Process) -> None:
    # On some Pythons `wait` also waits for the pipes to close, which a leftover child can put off for ever.
    while process.returncode is None:
        with anyio.move_on_after(0.1):
            await process.wait()


def _end_group(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
