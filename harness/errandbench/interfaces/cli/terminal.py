"""What the commands share: exit statuses, common options, and printing other people's text safely."""

import json
import sys
from contextlib import redirect_stdout, suppress
from typing import Annotated, Any

import typer

from errandbench.core.text import plain

FAILED = 1
WRONG_USE = 2
NO_VERDICT = 3

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Plugins = Annotated[
    list[str] | None,
    typer.Option("--plugin", metavar="FILE_OR_MODULE", help="Python code that defines services. May be repeated."),
]
Tags = Annotated[
    list[str] | None, typer.Option("--tag", help="Only the tasks with this tag. If repeated, with any of them.")
]
Seed = Annotated[int, typer.Option(min=0, help="0 is the published set; any other gives fresh tasks.")]


def load_plugins(given: list[str] | None) -> None:
    from errand_servers import plugins

    # What a plugin prints must not end up in our output, which may be JSON or the MCP protocol.
    with redirect_stdout(sys.stderr):
        plugins.load(given or ())


def complain(message: str) -> None:
    # A log that can't be written, as after the terminal has closed, is no reason to stop a run.
    with suppress(OSError):
        print(plain(message), file=sys.stderr, flush=True)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=1))
