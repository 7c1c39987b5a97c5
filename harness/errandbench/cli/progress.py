"""The progress bar, on standard error. In a log it is a plain line now and then."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from errandbench.cli.terminal import complain
from errandbench.runs.runner import Progress

_SECONDS_BETWEEN_LINES = 30


def status(progress: Progress) -> str:
    parts = [f"{progress.finished}/{progress.total} episodes", f"{progress.passed} passed"]
    if progress.errors:
        parts.append(f"{progress.errors} in error")
    if progress.tokens:
        parts.append(f"{progress.tokens:,} tokens")
    if progress.projected_tokens:
        parts.append(f"projected total {progress.projected_tokens:,}")
    return ", ".join(parts)


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True)
    if not console.is_terminal:
        with _log_lines() as show:
            yield show
        return
    columns = (bars.BarColumn(), bars.TextColumn("{task.description}"), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda now: bar.update(task, description=status(now), completed=now.finished, total=now.total)


@contextmanager
def _log_lines() -> Iterator[Callable[[Progress], None]]:
    last_line = time.monotonic()
    latest: Progress | None = None

    def show(progress: Progress) -> None:
        nonlocal last_line, latest
        latest = progress
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            complain(status(progress))

    yield show
    if latest:
        complain(status(latest))
