"""A command's workers."""

import os
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from errandbench.runs.workers import Workers


def workers_for(context: typer.Context, whole_suite: str | None, plugins: list[str] | None) -> "Workers":
    """They end with the command. For a large suite they start now, and import the harness while this process does."""
    from errandbench.runs.workers import Workers

    workers: Workers = context.with_resource(Workers())
    if whole_suite and whole_suite.lower() != "smoke" and not os.path.isdir(whole_suite):  # noqa: PTH112
        workers.start_ahead(plugins or [])
    return workers
