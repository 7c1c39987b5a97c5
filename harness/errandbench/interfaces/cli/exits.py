"""How a command ends. Python, Typer and Rich all exit with 1 on a mishap, and to us 1 means a missed threshold."""

import io
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from errand_servers.errors import BadInput
from errandbench.core.exception_groups import first_of
from errandbench.interfaces.cli.terminal import NO_VERDICT, WRONG_USE, complain


def run_and_exit(command: Callable[[], object]) -> NoReturn:
    _prepare_streams()
    try:
        status = _status_of(command)
        if not sys.stdout.closed:
            sys.stdout.flush()
    except Exception as error:
        status = _reported(first_of(error))
    _drop_unwritable_output()
    sys.exit(status)


def _prepare_streams() -> None:
    if sys.stdin is None:
        sys.stdin = open(os.devnull, encoding="utf-8")  # noqa: SIM115, PTH123
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115, PTH123
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _status_of(command: Callable[[], object]) -> int | str | None:
    try:
        command()
    except SystemExit as end:
        if isinstance(end.__context__, BrokenPipeError):
            raise end.__context__ from None
        return end.code
    return 0


def _reported(error: BaseException) -> int:
    if isinstance(error, BadInput):
        complain(f"error: {error}")
    elif isinstance(error, OSError):
        # Whoever closed the pipe, such as `head`, has read all that they wanted.
        if not isinstance(error, BrokenPipeError):
            complain(f"error: {error.filename or 'input or output failed'}: {error.strerror or error}")
    else:
        complain("".join(traceback.format_exception(error)) + "This is a bug in errandbench or in a plugin.")
        return NO_VERDICT
    return WRONG_USE


def _drop_unwritable_output() -> None:
    """Or Python would try it again on its way out, print that error, and exit with 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            if not stream.closed:
                stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
