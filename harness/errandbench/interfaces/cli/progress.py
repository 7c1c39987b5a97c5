"""The progress bar, on standard error. In a log it is a plain line now and then."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from errandbench.core.results import Result
from errandbench.core.text import dollars
from errandbench.interfaces.cli.terminal import complain
from errandbench.runs.runner import Progress

_SECONDS_BETWEEN_LINES = 30


def status(progress: Progress) -> str:
    parts = [f"{progress.finished}/{progress.total} episodes", f"{progress.passed} passed"]
    if progress.errors:
        parts.append(f"{progress.errors} in error")
    if progress.tokens:
        parts.append(f"{progress.tokens:,} tokens")
    if progress.dollars:
        parts.append(dollars(progress.dollars))
    if progress.projected_dollars:
        parts.append(f"projected total {dollars(progress.projected_dollars)}")
    elif progress.projected_tokens:
        parts.append(f"projected total {progress.projected_tokens:,}")
    return ", ".join(parts)


@contextmanager
def progress_bar(agent_uses_url: bool = False) -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True)
    advised = False
    with _bar(console) if console.is_terminal else _log_lines() as show:

        def update(progress: Progress) -> None:
            nonlocal advised
            if progress.first and not advised:
                advised = True
                _advise(progress.first, agent_uses_url)
            show(progress)

        yield update


def _advise(first: Result, agent_uses_url: bool) -> None:
    """A wrong set-up shows in the first episode, and is better said then than after the whole run."""
    if first.status == "error":
        complain(f"The first episode ended in error: {first.reason}")
    elif agent_uses_url and not first.assistant_calls:
        complain(
            "No MCP call arrived in the first episode. Check that the agent connects to each turn's mcp_url and can "
            "reach it. From another container or machine it needs --host 0.0.0.0, --port and --public-url; if its MCP "
            "configuration is fixed, --fixed-url."
        )


@contextmanager
def _bar(console: Console) -> Iterator[Callable[[Progress], None]]:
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
