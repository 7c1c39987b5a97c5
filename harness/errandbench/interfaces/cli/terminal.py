"""What the commands share: exit statuses, common options, and printing other people's text safely."""

import json
import re
import sys
from typing import Annotated, Any

import typer

FAILED = 1
WRONG_USE = 2
NO_VERDICT = 3

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Seed = Annotated[int, typer.Option(min=0, help="0 is the published set; any other gives fresh tasks.")]

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Text that can't move the cursor, retitle the window or reverse the line."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def complain(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=1))
